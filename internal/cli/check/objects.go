package check

import (
	"cmp"
	"slices"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/cli/decode"
	"github.com/hostfence/hostfence/internal/cli/manifest"
	"github.com/hostfence/hostfence/internal/gateway/model"
	"github.com/hostfence/hostfence/internal/gateway/translate"
	"github.com/hostfence/hostfence/internal/hosts/claims"
)

// An object is one from a file that claims hosts, or that the gateway may refuse.
type object struct {
	*cluster.Written
	lines manifest.Lines
	// gateway is the whole object. It is kept only if it has a field that the gateway does not accept.
	gateway claims.Resource
	// notJudged says why a part of the object is not judged. It is nil if the whole object is judged.
	notJudged *Finding
}

func (o *object) finding(level Level, field, reason, message string) Finding {
	return finding(level, o.lines.At(field), o.Ref, field, reason, message)
}

// newObject counts it too.
func (in *input) newObject(d manifest.Document, claimed *claims.Object) *object {
	in.summary.Objects++
	in.addPlacement(d, true)
	return &object{Written: &cluster.Written{Object: claimed, Overlay: d.Overlay}, lines: d.Lines()}
}

// addObject does not keep an object that certainly claims nothing, such as most Services.
func (in *input) addObject(d manifest.Document, kind claims.Kind) (kept bool, err error) {
	r := kind.New()
	undecoded, err := decode.Partly(d, r)
	if err != nil {
		return false, err
	}
	r.SetNamespace(cmp.Or(r.GetNamespace(), in.namespace))
	if !isFragment(d) {
		generateHost(r, in.Extractor.GeneratedDomains)
	}
	claimed, fields := in.extract(kind, r), kind.DecidingFields(r)
	unresolved := slices.IndexFunc(fields, func(field string) bool { return decode.HasVariable(d, field) })
	if !kind.Keeps(claimed) && unresolved < 0 && undecoded != "metadata.annotations" {
		return false, nil
	}
	o := in.newObject(d, claimed)
	o.dropClaimsWithVariables(d)
	if unresolved >= 0 && !o.hasHostIn(fields[unresolved]) {
		o.markNotJudged(variableFinding(d, o.Ref, fields[unresolved]))
	}
	if o.Age.Created.IsZero() {
		o.Age = ageOfUnapplied(len(in.objects))
	}
	if whole := translate.NewHostless(kind.GroupKind); whole == nil {
		in.keepIfGatewayRefuses(d, o, r)
	} else if decode.Whole(d, whole) == nil {
		in.keepIfGatewayRefuses(d, o, whole)
	}
	if undecoded != "" {
		o.markNotJudged(variableFinding(d, o.Ref, undecoded))
		o.keepNamesOnly()
	} else if isFragment(d) {
		o.markNotJudged(o.finding(NotJudged, "", reasonIncomplete, fragmentMessage))
		o.keepNamesOnly()
	}
	in.objects, in.Written = append(in.objects, o), append(in.Written, o.Written)
	return true, nil
}

// namesReadFactor is how many times limits.namesPerObject are read of one object. The margin is for the names that
// are dropped later, and for the platform's objects, which have no limit.
const namesReadFactor = 10

// extract has no bound on names with --live, since the stored object may be past the limit too, and any one name may be new.
func (in *input) extract(kind claims.Kind, r claims.Resource) *claims.Object {
	e := in.Extractor
	if in.Client == nil {
		e.StopAfter = namesReadFactor * int(in.Limits.NamesPerObject)
	}
	return e.Extract(kind, r)
}

// keepIfGatewayRefuses keeps the whole object if the gateway might refuse one of its fields. The object's tenant and
// parents are not known yet, so it assumes that the object is a tenant's and attaches to our Gateway.
func (in *input) keepIfGatewayRefuses(d manifest.Document, o *object, r claims.Resource) {
	r.SetNamespace(o.Namespace)
	for _, f := range translate.Check(r, translate.Scope{GatewaySettings: in.Gateway, InTenant: true}, func(claims.Ref) bool { return true }) {
		o.gateway = r
		if decode.HasVariable(d, f.Field) {
			o.gateway = nil
			o.markNotJudged(variableFinding(d, o.Ref, f.Field))
			break
		}
	}
}

func (in *input) addHostless(d manifest.Document) error {
	r := translate.NewHostless(d.GVK.GroupKind())
	if _, err := decode.Partly(d, r); err != nil {
		return err
	}
	o := in.newObject(d, &claims.Object{Ref: in.namespacedRef(d)})
	in.keepIfGatewayRefuses(d, o, r)
	if o.gateway != nil {
		in.hostless = append(in.hostless, o)
	}
	return nil
}

func (in *input) namespacedRef(d manifest.Document) claims.Ref {
	return claims.Ref{Group: d.GVK.Group, Kind: d.GVK.Kind, Namespace: cmp.Or(d.Text("metadata.namespace"), in.namespace), Name: d.Text("metadata.name")}
}

func (in *input) addRouteService(d manifest.Document) error {
	var service v1alpha1.RouteService
	if err := decode.Strictly(d, &service); err != nil {
		return err
	}
	ref := in.newObject(d, &claims.Object{Ref: in.namespacedRef(d)}).Ref
	_, errs := model.ParseEndpoint(service.Spec)
	reportedVariable := false
	for _, e := range errs {
		if !decode.HasVariable(d, e.Field) {
			in.report(finding(Violation, d.At(e.Field), ref, e.Field, v1alpha1.ReasonSpecInvalid, e.ErrorBody()))
		} else if !reportedVariable {
			reportedVariable = true
			in.report(variableFinding(d, ref, e.Field))
		}
	}
	return nil
}

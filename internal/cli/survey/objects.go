package survey

import (
	"cmp"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/internal/cli/manifest"
	"github.com/hostfence/hostfence/internal/gateway/model"
	"github.com/hostfence/hostfence/internal/gateway/translate"
	"github.com/hostfence/hostfence/internal/hosts/claims"
)

// addObject does not keep an object that certainly claims nothing, such as most Services.
func (s *Survey) addObject(d manifest.Document, kind claims.Kind, namespace string) (kept bool, err error) {
	r := kind.New()
	err = cmp.Or(checkNamespaceKey(d), decode(d, r))
	// The decoder goes on after a value of the wrong type, so the other fields are there.
	undecoded, partly := errors.AsType[*variableError](err)
	if err != nil && !partly {
		return false, err
	}
	namesNamespace := r.GetNamespace() != "" || namespace != metav1.NamespaceDefault
	r.SetNamespace(cmp.Or(r.GetNamespace(), namespace))
	if !isFragment(d) {
		s.generateHost(r)
	}
	o := &object{Object: s.extract(kind, r), source: source{Position: d.Position}, namesNamespace: namesNamespace}
	fields := kind.DecidingFields(r)
	unresolved := slices.IndexFunc(fields, func(field string) bool { return hasVariable(d, field) })
	if !kind.Keeps(o.Object) && unresolved < 0 && (!partly || undecoded.field != "metadata.annotations") {
		return false, nil
	}
	o.dropClaimsWithVariables(d)
	if unresolved >= 0 && !o.hasHostIn(fields[unresolved]) {
		o.markNotJudged(variableFinding(d, o.Ref, fields[unresolved]))
	}
	o.source.keepLine(d, "metadata.namespace")
	if o.Age.Created.IsZero() {
		o.Age = ageOfUnapplied(len(s.objects))
	}
	for i, c := range o.Claims {
		if i == 0 || c.Field != o.Claims[i-1].Field {
			o.source.keepLine(d, c.Field)
		}
	}
	for _, p := range o.Parents {
		o.source.keepLine(d, p.Field)
	}
	if whole := translate.NewHostless(kind.GroupKind); whole != nil {
		if decode(d, whole) == nil {
			whole.SetNamespace(o.Namespace)
			s.keepIfGatewayRefuses(d, o, whole)
		}
	} else {
		s.keepIfGatewayRefuses(d, o, r)
	}
	if partly {
		o.markNotJudged(variableFinding(d, o.Ref, undecoded.field))
		o.keepNamesOnly()
	} else if isFragment(d) {
		o.markNotJudged(o.finding(NotJudged, "", reasonIncomplete, "this is only a part of an object, such as a patch; "+kustomizeHint))
		o.keepNamesOnly()
	}
	s.objects = append(s.objects, o)
	return true, nil
}

// namesReadFactor is how many times limits.namesPerObject are read of one object. The margin is for the names that
// are dropped later, and for the platform's objects, which have no limit.
const namesReadFactor = 10

// extract has no bound on names with --live, since the stored object may be past the limit too, and any one name may be new.
func (s *Survey) extract(kind claims.Kind, r claims.Resource) *claims.Object {
	e := s.Extractor
	if !s.live {
		e.StopAfter = namesReadFactor * int(s.Limits.NamesPerObject)
	}
	return e.Extract(kind, r)
}

// keepIfGatewayRefuses keeps the whole object if the gateway might refuse one of its fields. The object's tenant and
// parents are not known yet, so it assumes that the object is a tenant's and attaches to our Gateway.
func (s *Survey) keepIfGatewayRefuses(d manifest.Document, o *object, r claims.Resource) {
	for _, f := range translate.Check(r, translate.Scope{GatewaySettings: s.Gateway, InTenant: true}, func(claims.Ref) bool { return true }) {
		o.gateway = r
		o.source.keepLine(d, f.Field)
		if hasVariable(d, f.Field) {
			o.gateway = nil
			o.markNotJudged(variableFinding(d, o.Ref, f.Field))
			break
		}
	}
}

func (s *Survey) addHostless(d manifest.Document, namespace string) error {
	r := translate.NewHostless(d.GVK.GroupKind())
	err := decode(d, r)
	if _, partly := errors.AsType[*variableError](err); err != nil && !partly {
		return err
	}
	s.judgedOnRead++
	r.SetNamespace(cmp.Or(r.GetNamespace(), namespace))
	ref := claims.Ref{Group: d.GVK.Group, Kind: d.GVK.Kind, Namespace: r.GetNamespace(), Name: r.GetName()}
	o := &object{Object: &claims.Object{Ref: ref}, source: source{Position: d.Position}}
	s.keepIfGatewayRefuses(d, o, r)
	if o.gateway != nil {
		s.hostless = append(s.hostless, o)
	}
	return nil
}

func (s *Survey) addRouteService(d manifest.Document, namespace string) error {
	var service v1alpha1.RouteService
	if err := decodeStrictly(d, &service); err != nil {
		return err
	}
	s.judgedOnRead++
	ref := claims.Ref{Kind: d.GVK.Kind, Namespace: cmp.Or(service.Namespace, namespace), Name: service.Name}
	_, errs := model.ParseEndpoint(service.Spec)
	reportedVariable := false
	for _, e := range errs {
		if !hasVariable(d, e.Field) {
			s.report(finding(Violation, d.At(e.Field), ref, e.Field, v1alpha1.ReasonSpecInvalid, e.ErrorBody()))
		} else if !reportedVariable {
			reportedVariable = true
			s.report(variableFinding(d, ref, e.Field))
		}
	}
	return nil
}

package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	routev1 "github.com/openshift/api/route/v1"

	"github.com/hostfence/hostfence/internal/cli/decode"
	"github.com/hostfence/hostfence/internal/cli/manifest"
	"github.com/hostfence/hostfence/internal/cli/render"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
)

const fragmentMessage = "this is only a part of an object, such as a patch; " + render.KustomizeHint

// generateHost gives a Route without a host the one that OpenShift sets before any webhook sees it.
func generateHost(r claims.Resource, domains []hostname.Name) {
	route, ok := r.(*routev1.Route)
	if ok && route.Spec.Host+route.Spec.Subdomain == "" && route.Name != "" &&
		route.Spec.WildcardPolicy != routev1.WildcardPolicySubdomain && len(domains) > 0 {
		route.Spec.Host = strings.ReplaceAll(route.Name, ".", "-") + "-" + route.Namespace + "." + string(domains[0])
	}
}

// isFragment recognises a patch by itself: no API server would take it as a whole object.
func isFragment(d manifest.Document) bool {
	return !d.Has("spec") && !d.Has("roleRef") && !d.Has("target") || d.Has("$patch") ||
		d.GVK.Group == routev1.GroupName && !d.Has("spec.to") && !d.Has("spec.host") && !d.Has("spec.subdomain")
}

// keepNamesOnly is for a part of an object, where a missing host may be in another part.
func (o *object) keepNamesOnly() {
	o.Claims = slices.DeleteFunc(o.Claims, func(c claims.Claim) bool {
		return c.CatchAll && !slices.Contains([]claims.Source{claims.FromAnnotation, claims.FromSnippet, claims.FromPath}, c.Source)
	})
	o.Parents, o.gateway = nil, nil
}

// markNotJudged records why some of the object is not judged. The first cause is the one that is reported.
func (o *object) markNotJudged(f Finding) { o.notJudged = cmp.Or(o.notJudged, &f) }

// dropClaimsWithVariables removes the claims whose value is not known yet. The others are still judged.
func (o *object) dropClaimsWithVariables(d manifest.Document) {
	o.Claims = slices.DeleteFunc(o.Claims, func(c claims.Claim) bool {
		if c.Source == claims.FromSnippet { // $host there is the router's own variable.
			return false
		}
		fields := []string{c.Field}
		if c.Malformed() && decode.IsVariable(c.Raw) && !d.Has(c.Field) { // A generated host.
			fields = []string{"metadata.name", "metadata.namespace"}
		}
		for _, field := range fields {
			if (c.Malformed() || c.CatchAll) && decode.HasVariable(d, field) {
				o.markNotJudged(variableFinding(d, o.Ref, field))
				return true
			}
		}
		return false
	})
	o.Parents = slices.DeleteFunc(o.Parents, func(p claims.Parent) bool {
		unknown := p.Namespace != o.Namespace && decode.HasVariable(d, p.Field+".namespace")
		if unknown {
			o.markNotJudged(variableFinding(d, o.Ref, p.Field+".namespace"))
		}
		return unknown
	})
}

// hasHostIn is true for a Traefik rule whose variable is only in its path.
func (o *object) hasHostIn(field string) bool {
	return slices.ContainsFunc(o.Claims, func(c claims.Claim) bool { return c.Field == field && c.Host.Name != "" })
}

func variableFinding(d manifest.Document, ref claims.Ref, field string) Finding {
	return variableFindingAt(d.At(field), ref, field, d.Text(field))
}

func variableFindingAt(at manifest.Position, ref claims.Ref, field, value string) Finding {
	if strings.HasPrefix(value, "ENC[") {
		return finding(NotJudged, at, ref, field, reasonEncrypted, "it is encrypted; "+decryptHint)
	}
	return finding(NotJudged, at, ref, field, reasonVariable,
		fmt.Sprintf(`%.100q holds a variable; substitute variables first, as with "flux envsubst" or "oc process".`, value))
}

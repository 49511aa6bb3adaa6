package capsule

import (
	"regexp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func (r rule) allows() bool { return r.Enforce.Action == "allow" }

func (r rule) audits() bool { return r.Enforce.Action == "audit" }

// isPartial reports whether the rule holds only for some namespaces or users.
func (r rule) isPartial() bool { return bool(r.Audience) || selects(r.NamespaceSelector) }

func (r rule) enforcesWhatIsCarried() bool {
	e := r.Enforce
	return !r.audits() && (len(e.Services.Types)+len(e.Ingress.Hostnames)+len(e.Workloads.Registries) > 0 ||
		bool(e.Services.LoadBalancers || e.Services.ExternalNames || e.Services.NodePorts))
}

// selects is false for a selector that matches everything.
func selects(s *metav1.LabelSelector) bool {
	return s != nil && len(s.MatchLabels)+len(s.MatchExpressions) > 0
}

// A grant is a match of a rule that allows it everywhere.
type grant struct {
	match
	field string
}

// grantsOf returns what the rules allow in one of their lists, which is named by its path under enforce, and notes the rest.
// limited is true if some rule refuses all that none allows. superseded names an older field that is carried over in their place, or is empty.
func (c *converter) grantsOf(list, superseded string, matchesOf func(rule) []match) (grants []grant, limited bool) {
	for i, r := range c.from.Spec.Rules {
		if r.audits() {
			continue
		}
		for j, m := range matchesOf(r) {
			field := indexed(indexed("spec.rules", i)+".enforce."+list, j)
			limited = limited || r.allows()
			c.lost(m.Policy, Looser, field+".policy", notJudged)
			switch {
			case !r.allows():
				c.note(Looser, field, "hostfence lists only what is allowed, so this denial is lost. Allow less, so that it is not needed.")
			case superseded != "":
				c.note(Looser, field, "Capsule requires both this and %s, which alone is carried over. Remove what this does not allow.", superseded)
			case m.Negate || r.isPartial():
				c.note(Stricter, field, "left out, since it is negated or holds only for some. List what the whole tenant may use.")
			default:
				grants = append(grants, grant{m, field})
			}
		}
	}
	return grants, limited
}

var (
	tenantVariable    = regexp.MustCompile(`\{\{\s*(tenant\.name|\.tenant\.metadata\.name)\s*\}\}`)
	namespaceVariable = regexp.MustCompile(`\{\{\s*namespace\s*\}\}`)
)

// withTenant fills in the tenant's name.
func (c *converter) withTenant(text string) string {
	return tenantVariable.ReplaceAllLiteralString(text, c.Tenant.Name)
}

// filledIn is withTenant, but notes a text that has another variable, and then returns false.
func (c *converter) filledIn(field, text string) (string, bool) {
	filled := c.withTenant(text)
	if strings.Contains(filled, "{{") {
		c.note(Stricter, field, "%q is left out, since it is a template. Write out what it gives.", text)
		return "", false
	}
	return filled, true
}

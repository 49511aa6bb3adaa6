package tenancy

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/hostfence/hostfence/api/v1beta3"
)

const (
	// SandboxOf is the annotation that names the user of a sandbox. It outlasts their membership, so that a
	// private sandbox opens to nobody else, and passes to no later user with a similar name.
	SandboxOf = "hostfence.dev/sandbox-of"

	sandboxSuffix        = "-sandbox"
	serviceAccountPrefix = "system:serviceaccount:"
)

var (
	usernameVariable = regexp.MustCompile(`\{\{ *TENANT\.USERNAME *\}\}`)
	notInName        = regexp.MustCompile(`[^a-z0-9]+`)
)

// Sandbox is one user's namespace.
type Sandbox struct {
	User string
	Listed
}

func hasSandboxes(t *v1beta3.Tenant) bool {
	return t.Spec.Namespaces.Sandboxes != nil && ptr.Deref(t.Spec.Namespaces.Sandboxes.Enabled, false)
}

func hasPrivateSandboxes(t *v1beta3.Tenant) bool {
	return t.Spec.Namespaces.Sandboxes != nil && ptr.Deref(t.Spec.Namespaces.Sandboxes.Private, false)
}

// Sandboxes returns a namespace for each user among the owners and editors, sorted by user. A user who has one
// keeps it. A new one gets a hash if its plain name is invalid, taken, or the same as another user's.
// find returns the namespace of that name or nil, and whether a Tenant lists it.
func Sandboxes(t *v1beta3.Tenant, find func(name string) (ns *corev1.Namespace, listed bool)) (all []Sandbox) {
	if !hasSandboxes(t) {
		return nil
	}
	access := t.Spec.AccessControl
	users := slices.DeleteFunc(sets.List(sets.New(access.Owners.Users...).Insert(access.Editors.Users...)), func(user string) bool {
		return strings.TrimSpace(user) == "" || isServiceAccount(user)
	})
	wanting := map[string]int{}
	for _, user := range users {
		wanting[shortName(user)]++
	}
	for _, user := range users {
		plain, hashed := t.Name+"-"+shortName(user)+sandboxSuffix, hashedSandbox(t.Name, user)
		atPlain, listed := find(plain)
		atHashed, _ := find(hashed)
		name := hashed
		if !IsSandboxOf(atHashed, t, user) && !listed && len(validation.IsDNS1123Label(plain)) == 0 &&
			(IsSandboxOf(atPlain, t, user) || wanting[shortName(user)] == 1 && (atPlain == nil || mayBecomeSandbox(&atPlain.ObjectMeta, t.Name))) {
			name = plain
		}
		all = append(all, Sandbox{user, Listed{Name: name, Tenant: t.Name, Path: field.NewPath("spec", "namespaces", "sandboxes")}})
	}
	return all
}

// IsSandboxOf reports whether ns, which may be nil, is the user's sandbox in the tenant.
func IsSandboxOf(ns *corev1.Namespace, t *v1beta3.Tenant, user string) bool {
	return ns != nil && Of(ns.Labels) == t.Name && ns.Annotations[SandboxOf] == user
}

// mayBecomeSandbox reports whether ns is in the tenant and is nobody's own, as a sandbox that MTO made is.
// One from outside the tenant may not, since whoever made it may still have access.
func mayBecomeSandbox(ns *metav1.ObjectMeta, tenant string) bool {
	return Of(ns.Labels) == tenant && ns.Annotations[SandboxOf] == "" && !IsSelfService(ns)
}

// Adopt marks a namespace as this sandbox, if it may become one.
func (s Sandbox) Adopt(ns *metav1.ObjectMeta) {
	if mayBecomeSandbox(ns, s.Tenant) {
		metav1.SetMetaDataAnnotation(ns, SandboxOf, s.User)
	}
}

// Taken returns the error for a sandbox whose name something else has.
func (s Sandbox) Taken() *field.Error {
	return field.Invalid(s.Path, s.Name, fmt.Sprintf("this namespace exists and is not the sandbox of %q; delete it, or take the user off the Tenant", s.User))
}

// shortName turns lead@example.org into lead-example.
func shortName(user string) string {
	if at, dot := strings.LastIndex(user, "@"), strings.LastIndex(user, "."); at >= 0 && dot > at {
		user = user[:dot]
	}
	return cmp.Or(strings.Trim(notInName.ReplaceAllString(strings.ToLower(user), "-"), "-"), "user")
}

func hashedSandbox(tenant, user string) string {
	sum := sha256.Sum256([]byte(tenant + "/" + user))
	end := fmt.Sprintf("-%x%s", sum[:4], sandboxSuffix)
	return clipped(notInName.ReplaceAllString(tenant, "-")+"-"+shortName(user), validation.DNS1123LabelMaxLength-len(end)) + end
}

func clipped(name string, length int) string {
	return strings.TrimRight(name[:min(len(name), length)], "-")
}

func isServiceAccount(user string) bool { return strings.HasPrefix(user, serviceAccountPrefix) }

// sandboxMetadata returns metadata.sandbox for the user. A label gets the short form of a name that it cannot hold.
func sandboxMetadata(t *v1beta3.Tenant, user string) v1beta3.Metadata {
	if t.Spec.Namespaces.Metadata.Sandbox == nil || user == "" {
		return v1beta3.Metadata{}
	}
	m := *t.Spec.Namespaces.Metadata.Sandbox.DeepCopy()
	for key, value := range m.Labels {
		m.Labels[key] = usernameVariable.ReplaceAllLiteralString(value, user)
		if len(validation.IsValidLabelValue(m.Labels[key])) > 0 && m.Labels[key] != value {
			m.Labels[key] = strings.TrimRight(clipped(usernameVariable.ReplaceAllLiteralString(value, shortName(user)), validation.LabelValueMaxLength), "-_.")
		}
	}
	for key, value := range m.Annotations {
		m.Annotations[key] = usernameVariable.ReplaceAllLiteralString(value, user)
	}
	return m
}

func sandboxWarnings(t *v1beta3.Tenant) (all []Warning) {
	if !hasSandboxes(t) {
		return nil
	}
	for _, r := range roles(t)[:2] {
		path := accessPath(r.list())
		if len(r.members.Groups) > 0 {
			all = append(all, Warning{path.Child("groups").String(), "groups are not expanded, so their members get no sandbox. List them under users."})
		}
		if slices.ContainsFunc(r.members.Users, isServiceAccount) {
			all = append(all, Warning{path.Child("users").String(), "ServiceAccounts get no sandbox."})
		}
	}
	return all
}

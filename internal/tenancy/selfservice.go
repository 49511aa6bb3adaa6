package tenancy

import (
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/hostfence/hostfence/api/v1beta3"
)

const (
	// SelfServiceMark is the annotation that names the tenant whose owner created a namespace.
	SelfServiceMark = "hostfence.dev/self-service"
	// AllowedMetadata is the annotation from which the API server's policy reads, as a regex, the keys that
	// owners may change. It stays on a namespace that is no longer self-service, as an owner's own bindings may.
	AllowedMetadata = "hostfence.dev/allowed-metadata"
)

// The reasons for refusing a self-service namespace.
const (
	ReasonLimitReached       = "NamespaceLimitReached"
	ReasonNameNotAllowed     = "NamespaceNotAllowed"
	ReasonMetadataNotAllowed = "MetadataNotAllowed"
)

// config/policy/self-service.yaml has the same expression.
var ownKey = regexp.MustCompile(`^([^/]*[.])?hostfence[.]dev/`)

// Refusal is one reason why a request for a namespace is denied.
type Refusal struct {
	Field, Reason, Detail string
}

func (r Refusal) Error() string { return r.Field + ": " + r.Reason + ": " + r.Detail }

// IsSelfService reports whether an owner created the namespace. The mark alone is only a request: anybody could
// have set it outside a tenant. CreatedFor vouches for it, since no namespace joins a tenant with that.
func IsSelfService(ns metav1.Object) bool {
	tenant, annotations := Of(ns.GetLabels()), ns.GetAnnotations()
	return tenant != "" && annotations[SelfServiceMark] == tenant && annotations[CreatedFor] != ""
}

// Lists reports whether the Tenant lists the namespace.
func Lists(t *v1beta3.Tenant, namespace string) bool {
	entry, prefixed := strings.CutPrefix(namespace, t.Name+"-")
	return prefixed && slices.Contains(t.Spec.Namespaces.WithTenantPrefix, entry) || slices.Contains(t.Spec.Namespaces.WithoutTenantPrefix, namespace)
}

// MarkSelfService brings the self-service annotations of one of the tenant's namespaces up to date.
// A namespace that the Tenant lists, or that came from another tenant, stops being self-service.
func MarkSelfService(t *v1beta3.Tenant, ns *metav1.ObjectMeta) {
	// The webhook has checked that the name was free. It takes the UID on trust, from whoever has called it.
	admitted := slices.ContainsFunc(t.Status.NamespaceReservations, func(r v1beta3.NamespaceReservation) bool { return r.Name == ns.Name && r.UID == ns.UID })
	if admitted {
		metav1.SetMetaDataAnnotation(ns, SelfServiceMark, t.Name)
		metav1.SetMetaDataAnnotation(ns, CreatedFor, string(t.UID))
	}
	delete(ns.Annotations, MaxTTL)
	if s := t.Spec.Namespaces.SelfService; IsSelfService(ns) && !Lists(t, ns.Name) {
		if admitted && ns.Annotations[AllowedMetadata] == "" {
			giveDefaultTTL(s, ns)
		}
		if s != nil && s.MaxTTL != "" {
			ns.Annotations[MaxTTL] = s.MaxTTL
		}
		ns.Annotations[AllowedMetadata] = allowedKeys(s)
	} else if IsSelfService(ns) || ns.Annotations[AllowedMetadata] != "" {
		ns.Annotations[AllowedMetadata] = allowedKeys(nil)
		delete(ns.Annotations, SelfServiceMark)
	}
}

// allowedKeys returns allowedMetadata as one regex. For nil it matches no key.
func allowedKeys(s *v1beta3.SelfService) string {
	var patterns []string
	if s != nil {
		for _, pattern := range s.AllowedMetadata {
			patterns = append(patterns, strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*"))
		}
	}
	return "^(" + strings.Join(patterns, "|") + ")$"
}

func validateSelfService(t *v1beta3.Tenant) (errs field.ErrorList) {
	if s := t.Spec.Namespaces.SelfService; s != nil {
		path := field.NewPath("spec", "namespaces", "selfService")
		errs = validateTTLs(s, path)
		for i, pattern := range s.AllowedMetadata {
			if len(validation.IsQualifiedName(strings.ReplaceAll(pattern, "*", "a"))) > 0 {
				errs = append(errs, field.Invalid(path.Child("allowedMetadata").Index(i), pattern,
					"write the key of a label or annotation, in which * stands for any text, such as example.com/*"))
			}
		}
	}
	return errs
}

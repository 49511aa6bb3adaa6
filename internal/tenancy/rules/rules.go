// Package rules turns what a Tenant limits besides hosts, such as registries, classes and ports, into the labels and
// annotations of its namespaces. What those mean is stated in config/policy/rules.yaml alone.
package rules

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/hostfence/hostfence/api/v1beta3"
)

const (
	prefix    = "rules.hostfence.dev/"
	modeLabel = prefix + "mode"
	// anyClassLabel says that no rule limits a class, so that the API server need not run the policy on claims, Ingresses
	// and Gateways. It exempts, and does not select, because 0.2.0 stored such rules with no label.
	anyClassLabel = prefix + "anyClass"
	// fromDefaults lists the fields that the defaults set, such as "imageRegistries,network.isolate", for denials to name.
	fromDefaults = prefix + "fromDefaults"
	// requiredService is read by the gateway, not by the admission policy.
	requiredService = prefix + "requiredRouteService"
)

// Rules are one Tenant's.
type Rules struct {
	// Errors are the entries that were left out. Such an entry admits nothing, and the others still hold.
	Errors field.ErrorList
	// Mode is Enforce or Warn.
	Mode v1beta3.Mode

	tenant string
	// annotations has one entry for each rule that holds.
	annotations map[string]string
	required    types.NamespacedName
	// suspended is Tenant.WhySuspended.
	suspended string
	// fields are the paths under spec of the rules that are set.
	fields []string
}

// For reads the Tenant's rules, which are the fields of its spec that have the struct tag "rule", and those that hold unless it lifts them.
func For(t *v1beta3.Tenant) *Rules {
	r := &Rules{tenant: t.Name, Mode: v1beta3.ModeEnforce, annotations: map[string]string{}, required: types.NamespacedName(t.Spec.RouteServices.Required)}
	r.suspended = t.WhySuspended()
	if t.Spec.RulesMode == v1beta3.ModeWarn {
		r.Mode = v1beta3.ModeWarn
	}
	r.addTaggedFields(field.NewPath("spec"), reflect.ValueOf(t.Spec))
	if ptr.Deref(t.Spec.Network.DenyExternalIPs, true) {
		r.annotations[prefix+"denyExternalIPs"] = "true"
	}
	if t.Spec.PodSecurity.Level != v1beta3.PodSecurityPrivileged {
		r.annotations[prefix+"denyNodeAccess"] = "true"
	}
	untagged := []string{"namespaces.selfService.allowedMetadata", "namespaces.selfService.maxTTL", "network.denyExternalIPs", "network.isolate", "podSecurity.level", "quota"}
	if inherited := slices.DeleteFunc(append(untagged, r.fields...), func(f string) bool { return !t.Defaulted.Sets(f) }); len(inherited) > 0 {
		r.annotations[fromDefaults] = strings.Join(slices.Sorted(slices.Values(inherited)), ",")
	}
	r.Errors = append(r.Errors, validatePodSecurity(t.Spec.PodSecurity)...)
	return r
}

// AllowImages admits the setting rules.platformImages beside the Tenant's imageRegistries. It returns r.
func (r *Rules) AllowImages(platformImages []string) *Rules {
	if r.has("imageRegistries") && len(platformImages) > 0 {
		// The settings' own validation reports a malformed entry.
		r.annotations[prefix+"platformImages"], _ = (&Rules{}).formatList("imageRegistries", nil, platformImages)
	}
	return r
}

func (r *Rules) has(rule string) bool {
	_, found := r.annotations[prefix+rule]
	return found
}

// CheckImage says how to correct an entry of rules.platformImages.
func CheckImage(entry string) error {
	_, err := parseRegistry(entry)
	return err
}

// addTaggedFields searches a struct at any depth. A field that is unset or false sets no rule.
func (r *Rules) addTaggedFields(parent *field.Path, object reflect.Value) {
	for declared, value := range object.Fields() {
		if !declared.IsExported() || value.IsZero() {
			continue
		}
		path := parent
		if name, _, _ := strings.Cut(declared.Tag.Get("json"), ","); name != "" {
			path = parent.Child(name)
		}
		value = reflect.Indirect(value)
		if rule, tagged := declared.Tag.Lookup("rule"); tagged {
			r.add(rule, path, value)
			r.fields = append(r.fields, strings.TrimPrefix(path.String(), "spec."))
		} else if value.Kind() == reflect.Struct {
			r.addTaggedFields(path, value)
		}
	}
}

func (r *Rules) add(rule string, path *field.Path, value reflect.Value) {
	switch spec := value.Interface().(type) {
	case v1beta3.AllowList:
		r.addAllowed(rule, path.Child("allowed"), spec.Allowed)
	case v1beta3.DenyList:
		r.addDenied(rule, path.Child("denied"), spec.Denied)
	case bool:
		if spec {
			r.annotations[prefix+rule] = "true"
		}
	default:
		r.annotations[prefix+rule] = fmt.Sprint(spec)
	}
}

// Metadata returns the rules as each of the tenant's namespaces carries them.
func (r *Rules) Metadata() v1beta3.Metadata {
	m := v1beta3.Metadata{Labels: map[string]string{modeLabel: string(r.Mode)}, Annotations: maps.Clone(r.annotations)}
	if !r.has("storageClasses") && !r.has("ingressClasses") && !r.has("gatewayClasses") {
		m.Labels[anyClassLabel] = "true"
	}
	if r.suspended != "" {
		m.Labels[Suspended], m.Annotations[Suspended] = "true", r.suspended
	}
	if pool := r.OnlyPool(); pool != "" {
		m.Labels[onlyPoolLabel] = pool
	}
	if r.required.Name != "" {
		m.Annotations[requiredService] = r.required.String()
	}
	return m
}

// Namespace returns a namespace of the tenant, with all that the admission policy reads from it.
func (r *Rules) Namespace(name string) *corev1.Namespace {
	m := r.Metadata()
	ns := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name: name, Labels: labels.Merge(m.Labels, labels.Set{v1beta3.TenantLabel: r.tenant}), Annotations: m.Annotations,
	}}
	SetPlacement(&ns.ObjectMeta)
	return ns
}

// RequiredService reads from a namespace's annotations the route service that its Tenant last required. It is zero if there is none.
func RequiredService(annotations map[string]string) types.NamespacedName {
	namespace, name, _ := strings.Cut(annotations[requiredService], "/")
	return types.NamespacedName{Namespace: namespace, Name: name}
}

// Reserved reports whether the key of a namespace's label or annotation is for this package alone.
func Reserved(key string) bool { return strings.HasPrefix(key, prefix) }

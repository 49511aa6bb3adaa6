package survey

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/internal/cli/manifest"
	"github.com/hostfence/hostfence/internal/hosts/claims"
)

// checkNamespaceKey refuses a key such as "namepsace", which would put the object in another namespace.
func checkNamespaceKey(d manifest.Document) error {
	for _, key := range d.Keys("metadata") {
		if key != "namespace" && isNearMiss(key, "namespace") {
			return &manifest.Error{Position: d.At("metadata[" + key + "]"), Problem: fmt.Sprintf("metadata: there is no field %q; write namespace", key)}
		}
	}
	return nil
}

// wrongNamespace says why a namespace does not belong to the tenant named with --tenant. The reason is empty if it
// does, and also if no namespace of that tenant is known: a Tenant that lists none gets them all by label.
func (s *Survey) wrongNamespace(namespace string) (reason, message string) {
	switch owner := s.declared[namespace]; {
	case s.fallback == "" || owner == s.fallback || variable.MatchString(namespace):
		return "", ""
	case owner != "":
		return reasonOtherTenant, fmt.Sprintf("namespace %q belongs to tenant %q, not to %q; correct it, or leave out --tenant.", namespace, owner, s.fallback)
	case len(s.fallbackNamespaces) == 0:
		return "", ""
	}
	known := s.fallbackNamespaces
	if i := slices.IndexFunc(known, func(name string) bool { return isNearMiss(namespace, name) }); i >= 0 {
		known = known[i : i+1]
	}
	return reasonNoNamespace, fmt.Sprintf("tenant %q is not known to have namespace %q; write one of its own, such as %s, or add the labelled Namespace with -f.",
		s.fallback, namespace, strings.Join(known[:min(len(known), 3)], ", "))
}

// A placement is the namespace that a file or -n gives an object without hosts.
type placement struct {
	claims.Ref
	at manifest.Position
}

// addPlacement applies -n only if the kind is known to have a namespace.
func (s *Survey) addPlacement(d manifest.Document, namespace string, namespaced bool) {
	ref := refOf(d)
	if namespaced && namespace != metav1.NamespaceDefault {
		ref.Namespace = cmp.Or(ref.Namespace, namespace)
	}
	if ref.Namespace != "" {
		s.placements = append(s.placements, placement{ref, d.At("metadata.namespace")})
	}
}

// judgeDestinations finds the objects without hosts that are outside the tenant named with --tenant.
func (s *Survey) judgeDestinations() (all []Finding) {
	for _, p := range s.placements {
		if reason, message := s.wrongNamespace(p.Namespace); reason != "" {
			all = append(all, finding(Warning, p.at, p.Ref, "metadata.namespace", reason, message))
		}
	}
	return all
}

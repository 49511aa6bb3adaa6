package tenancy

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/wording"
)

// maxNamed is the most namespaces that one warning names.
const maxNamed = 20

// Purges reports whether deleting the Tenant also deletes ns, which is one of its namespaces.
func Purges(t *v1beta3.Tenant, ns *corev1.Namespace) bool {
	return ptr.Deref(t.Spec.Namespaces.OnDeletePurgeNamespaces, false) && ns.Annotations[CreatedFor] == string(t.UID)
}

// DeletionWarnings say what deleting the Tenant does to the namespaces with its label.
func DeletionWarnings(t *v1beta3.Tenant, namespaces []corev1.Namespace) (lines []string) {
	var purged, kept []string
	for i, ns := range namespaces {
		switch {
		case ns.DeletionTimestamp != nil:
		case Purges(t, &namespaces[i]):
			purged = append(purged, ns.Name)
		default:
			kept = append(kept, ns.Name)
		}
	}
	if purged != nil {
		lines = append(lines, fmt.Sprintf("These namespaces are deleted with Tenant %q, and all that is in them: %s.", t.Name, nameSome(purged)))
	}
	if kept != nil {
		lines = append(lines, fmt.Sprintf("These namespaces stay, and the names that they use stay held until their objects are deleted: %s.", nameSome(kept)))
	}
	if cfg := t.Spec.HostValidationConfig; cfg != nil && len(cfg.ExclusiveDomains) > 0 {
		lines = append(lines, "Its exclusive domains end: other tenants get the names there that their own policies admit, unless they stay held.")
	}
	return lines
}

func nameSome(names []string) string {
	slices.Sort(names)
	return strings.Join(names[:min(len(names), maxNamed)], ", ") + wording.AndMore(len(names)-maxNamed)
}

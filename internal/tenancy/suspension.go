package tenancy

import (
	"fmt"
	"time"
	"unicode/utf8"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/hostfence/hostfence/api/v1beta3"
)

const (
	// TTLStart is the annotation with the time from which a namespace's ttl counts, where that is not its creation.
	TTLStart = "hostfence.dev/ttl-start"
	// ttlHeld is its value during a suspension.
	ttlHeld = "suspended"
	// maxReason is the CRD's limit. Quoted, such a reason fits the 5 KiB of an admission policy's message.
	maxReason = 256
)

// validateSuspension repeats the CRD's schema, for files that are checked offline.
func validateSuspension(t *v1beta3.Tenant) field.ErrorList {
	switch s, path := t.Spec.Suspended, field.NewPath("spec", "suspended", "reason"); {
	case s == nil:
	case s.Reason == "":
		return field.ErrorList{field.Required(path, "say why, since members see it in each denial; to resume, remove suspended")}
	case utf8.RuneCountInString(s.Reason) > maxReason:
		return field.ErrorList{field.TooLongCharacters(path, "", maxReason)}
	}
	return nil
}

// HoldTTL keeps a self-service namespace from expiring while its tenant is suspended. Once the tenant has resumed,
// the ttl starts again from now, so that owners have time to extend it.
func HoldTTL(t *v1beta3.Tenant, ns *metav1.ObjectMeta, now time.Time) {
	switch {
	case !IsSelfService(ns):
		delete(ns.Annotations, TTLStart)
	case t.Spec.Suspended != nil:
		ns.Annotations[TTLStart] = ttlHeld
	case ns.Annotations[TTLStart] == ttlHeld:
		ns.Annotations[TTLStart] = now.UTC().Format(time.RFC3339)
	}
}

// ttlStart returns false while the ttl is held, and for an annotation that cannot be read: a deletion cannot be undone.
func ttlStart(ns metav1.Object) (start time.Time, running bool) {
	text, set := ns.GetAnnotations()[TTLStart]
	if !set {
		return ns.GetCreationTimestamp().Time, true
	}
	start, err := time.Parse(time.RFC3339, text)
	// One that is restored from a backup is newer than its annotation.
	if created := ns.GetCreationTimestamp().Time; created.After(start) {
		start = created
	}
	return start, err == nil
}

// whileSuspended lowers an owner's or editor's grant to a viewer's, whose rights are among theirs. A ClusterRole stays, since
// the viewer's role may read more than it does. So does any role in a terminating namespace, where no binding could be created again.
// config/policy/suspended-members.yaml refuses what those would write.
func whileSuspended(g Grant, ns metav1.Object) Grant {
	if g.Role != "" && ns.GetDeletionTimestamp() == nil {
		g.Role = v1beta3.RoleViewer
	}
	return g
}

// ReviewSuspension refuses an owner's request to create or delete a namespace while the tenant is suspended.
func ReviewSuspension(t *v1beta3.Tenant) []Refusal {
	if t.Spec.Suspended == nil {
		return nil
	}
	return []Refusal{{"metadata.name", string(v1beta3.TenantSuspended), fmt.Sprintf(
		"members of tenant %q can only read while it is suspended: %s Ask your platform team.", t.Name, t.WhySuspended())}}
}

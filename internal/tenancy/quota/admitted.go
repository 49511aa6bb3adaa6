package quota

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/resourceversion"
)

// AwaitedFor is how long room is kept for an object that was admitted. Another webhook may have refused it.
const AwaitedFor = 2 * time.Second

// headroomParts is into how many parts a namespace's unused share is divided, of which a replica hands out one
// without telling the others. The rest allows for them, and for a move, which seldom takes more than half.
const headroomParts = 4

// An Increase of a namespace's use: one that a manager has admitted, or one that an API server has booked.
type Increase struct {
	Namespace string              `json:"namespace"`
	Amounts   corev1.ResourceList `json:"amounts"`
	// Version is that of the ResourceQuota which the manager read, or which the booking made.
	Version string    `json:"resourceVersion"`
	At      time.Time `json:"at"`
	// Batch identifies the decision that admitted it, so that a repeated one can replace it.
	Batch string `json:"batch,omitempty"`
}

// Recent returns a new list without the increases that are older than AwaitedFor.
func Recent(all []Increase, now time.Time) []Increase {
	return slices.DeleteFunc(slices.Clone(all), func(i Increase) bool { return now.Sub(i.At).Abs() >= AwaitedFor })
}

// CompareVersions orders two versions of a ResourceQuota. It takes a malformed one for equal.
func CompareVersions(a, b string) int {
	order, _ := resourceversion.CompareResourceVersion(a, b)
	return order
}

// Unbooked returns what was admitted to the ResourceQuota's namespace and is not in its use yet.
// A booking does not name its object, so it is set against whatever was admitted before it.
func Unbooked(q *corev1.ResourceQuota, admitted, booked []Increase) corev1.ResourceList {
	elsewhere := func(i Increase) bool { return i.Namespace != q.Namespace }
	admitted = slices.DeleteFunc(slices.Clone(admitted), elsewhere)
	slices.SortStableFunc(admitted, func(a, b Increase) int { return CompareVersions(a.Version, b.Version) })
	var open corev1.ResourceList
	for _, booking := range booked {
		if elsewhere(booking) || CompareVersions(booking.Version, q.ResourceVersion) > 0 {
			continue
		}
		for len(admitted) > 0 && CompareVersions(admitted[0].Version, booking.Version) < 0 {
			open, admitted = sum(open, admitted[0].Amounts), admitted[1:]
		}
		open = Above(open, booking.Amounts)
	}
	for _, later := range admitted {
		open = sum(open, later.Amounts)
	}
	return open
}

// FitsEasily reports whether the growth is so far within the share that the other replicas need not know of it.
func FitsEasily(q *corev1.ResourceQuota, unbooked, growth corev1.ResourceList) bool {
	share := parse(q.Annotations[ShareAnnotation])
	for name, amount := range growth {
		if exceeds(plus(unbooked[name], amount), part(name, minus(share[name], q.Status.Used[name]), headroomParts)) {
			return false
		}
	}
	return true
}

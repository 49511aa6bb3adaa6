package tenancy

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
)

func TestASuspensionLowersRolesAndIsARevocation(t *testing.T) {
	const spec = `accessControl: {owners: {users: [amy]}, bindings: [{users: [bob], role: editor, namespaces: [red-dev]}, {users: [eve], clusterRole: debugger}]}`
	g, active, suspended := NewWithT(t), red(t, "{"+spec+"}"), red(t, "{suspended: {reason: unpaid}, "+spec+"}")
	rolesIn := func(ns metav1.Object) (all []string) {
		for _, grant := range GrantsIn(suspended, ns) {
			all = append(all, grant.Subjects[0].Name+" "+string(grant.Role)+grant.ClusterRole)
		}
		return all
	}
	g.Expect(rolesIn(inRed("red-dev", nil))).To(Equal([]string{"amy viewer", "bob viewer", "eve debugger"}))
	g.Expect(rolesIn(inRed("red-prod", nil))).To(Equal([]string{"amy viewer", "eve debugger"}))
	terminating := inRed("red-prod", nil)
	terminating.DeletionTimestamp = &metav1.Time{}
	g.Expect(rolesIn(terminating)).To(Equal([]string{"amy owner", "eve debugger"}))

	g.Expect([]bool{Revokes(active, suspended), Revokes(suspended, suspended), Revokes(suspended, active)}).To(Equal([]bool{true, false, false}))
	g.Expect(Removed(active, suspended)).To(BeEmpty())
}

func TestATTLStartsAgainAfterASuspension(t *testing.T) {
	g, ns, created := NewWithT(t), ownersOwn("red-pr"), time.Unix(1e9, 0)
	ns.CreationTimestamp.Time, ns.Annotations[TTL] = created, "1h"
	expiryAt := func(hour time.Duration, spec string) time.Time {
		HoldTTL(red(t, spec), &ns.ObjectMeta, created.Add(hour*time.Hour))
		return Expiry(ns)
	}
	g.Expect(expiryAt(0, "{}")).To(BeTemporally("==", created.Add(time.Hour)))
	g.Expect(expiryAt(2, "suspended: {reason: unpaid}")).To(BeZero())
	g.Expect(expiryAt(5, "{}")).To(BeTemporally("==", created.Add(6*time.Hour)))
	g.Expect(expiryAt(7, "{}")).To(BeTemporally("==", created.Add(6*time.Hour)))

	ns.CreationTimestamp.Time = created.Add(9 * time.Hour)
	g.Expect(Expiry(ns)).To(BeTemporally("==", created.Add(10*time.Hour)), "restored from a backup")
}

func TestASuspensionNeedsAShortReason(t *testing.T) {
	g := NewWithT(t)
	withReason := func(length int) *v1beta3.Tenant {
		return red(t, "suspended: {reason: '"+strings.Repeat("é", length)+"'}")
	}
	g.Expect(Validate(withReason(0)).ToAggregate()).To(MatchError(HavePrefix("spec.suspended.reason: Required value: say why")))
	g.Expect(Validate(withReason(256))).To(BeEmpty())
	g.Expect(Validate(withReason(257)).ToAggregate()).To(MatchError(HavePrefix("spec.suspended.reason: Too long")))
}

package issuance

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
)

// ConditionType is that of a route's condition on a parent whose listener has an issuer.
const ConditionType = "hostfence.dev/CertificateReady"

const (
	reasonReady       = "CertificateReady"
	reasonRenewal     = "RenewalPending"
	reasonPending     = "Pending"
	reasonFailed      = "IssuanceFailed"
	reasonLimit       = string(v1beta3.LimitExceeded)
	reasonMissing     = "CertManagerMissing"
	reasonExpired     = "CertificateExpired"
	reasonNoExactName = "NoExactName"

	// maxHosts bounds how many hosts a message lists.
	maxHosts = 10
)

// Use is how one host of a route is served on a listener with an issuer.
type Use struct {
	// Host is empty for a route that takes every name.
	Host hostname.Name
	// Name is that of its Need. It is empty if a given certificate covers the host, and for a host that is not exact.
	Name string
	// NotAfter is that of its certificate, or zero if it has none.
	NotAfter time.Time
	// Unusable says why its Secret exists and is not served.
	Unusable string
}

// Condition reports on the hosts of one route. It is True while each is served with a certificate that has not expired.
func Condition(uses []Use, obstacles map[string]Obstacle, now time.Time, generation int64) metav1.Condition {
	var all []Obstacle
	for _, use := range uses {
		if o := use.report(obstacles[use.Name], now); o.reason != "" {
			all = append(all, Obstacle{o.reason, fmt.Sprintf("%q: %s.", cmp.Or(use.Host, "*"), o.detail)})
		}
	}
	c := metav1.Condition{Type: ConditionType, Status: metav1.ConditionTrue, Reason: reasonReady, Message: "Every name has a certificate.", ObservedGeneration: generation}
	if len(all) == 0 {
		return c
	}
	// What somebody must act on comes first, and gives the reason.
	rank := map[string]int{reasonPending: 1, reasonRenewal: 2}
	slices.SortStableFunc(all, func(a, b Obstacle) int { return cmp.Compare(rank[a.reason], rank[b.reason]) })
	var parts []string
	for _, o := range all[:min(len(all), maxHosts)] {
		parts = append(parts, o.detail)
	}
	if more := len(all) - maxHosts; more > 0 {
		parts = append(parts, fmt.Sprintf("%d more are not shown.", more))
	}
	if c.Reason, c.Message = all[0].reason, strings.Join(parts, " "); c.Reason != reasonRenewal {
		c.Status = metav1.ConditionFalse
	}
	return c
}

// report returns what the route's condition says of the host, or zero if all is well.
func (u Use) report(o Obstacle, now time.Time) Obstacle {
	end := u.NotAfter.UTC().Format(time.RFC3339)
	switch {
	case u.NotAfter.IsZero() && u.Name == "":
		return Obstacle{reasonNoExactName, "certificates are issued for exact names only; list each in spec.hostnames"}
	case u.NotAfter.IsZero() && u.Unusable != "":
		return cmp.Or(o, Obstacle{reasonFailed, "the issued Secret cannot be served: " + u.Unusable})
	case u.NotAfter.IsZero():
		return cmp.Or(o, Obstacle{reasonPending, "the gateway has not loaded its certificate yet"})
	case now.After(u.NotAfter):
		return Obstacle{reasonExpired, "its certificate expired at " + end + ", and is still served; " + cmp.Or(o.detail, "ask your platform team to renew it")}
	case o.reason != "":
		return Obstacle{reasonRenewal, "its certificate is valid until " + end + ", and not renewed yet; " + o.detail}
	}
	return Obstacle{}
}

package tenancy

import (
	"fmt"
	"regexp"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/hostfence/hostfence/api/v1beta3"
)

const (
	// TTL is the annotation that says how long after its creation a self-service namespace is deleted.
	TTL = "hostfence.dev/ttl"
	// MaxTTL is the annotation from which the API server's policy reads selfService.maxTTL.
	MaxTTL = "hostfence.dev/max-ttl"
)

// config/policy/self-service.yaml has the same expression.
var ttlFormat = regexp.MustCompile(`^([0-9]{1,5}h)?([0-9]{1,5}m)?([0-9]{1,5}s)?$`)

// ParseTTL reads the value of the TTL annotation.
func ParseTTL(text string) (time.Duration, error) {
	ttl, err := time.ParseDuration(text)
	if err != nil || ttl == 0 || !ttlFormat.MatchString(text) {
		return 0, fmt.Errorf("%.40q is not a time to live; write hours, minutes and seconds, such as 72h or 1h30m", text)
	}
	return ttl, nil
}

// Expiry returns when hostfence deletes the namespace, or the zero time if it has no ttl that runs.
func Expiry(ns metav1.Object) time.Time {
	ttl, err := ParseTTL(ns.GetAnnotations()[TTL])
	start, running := ttlStart(ns)
	if err != nil || !running || !IsSelfService(ns) {
		return time.Time{}
	}
	return start.Add(ttl)
}

// ttlProblem says why an owner may not ask for the ttl, or returns "". A malformed maxTTL allows none.
func ttlProblem(s *v1beta3.SelfService, text string) string {
	ttl, err := ParseTTL(text)
	if err != nil {
		return err.Error()
	}
	if longest, _ := ParseTTL(s.MaxTTL); s.MaxTTL != "" && ttl > longest {
		return fmt.Sprintf("the ttl must be set, and at most %s. Shorten it, or ask your platform team to raise spec.namespaces.selfService.maxTTL", s.MaxTTL)
	}
	return ""
}

// giveDefaultTTL gives a new namespace without a ttl the default, or else the maximum. One that already
// exists is never given one: a ttl counts from the creation, so it could be deleted at once.
func giveDefaultTTL(s *v1beta3.SelfService, ns *metav1.ObjectMeta) {
	if s == nil || metav1.HasAnnotation(*ns, TTL) {
		return
	}
	for _, text := range []string{s.DefaultTTL, s.MaxTTL} {
		if ttlProblem(s, text) == "" {
			metav1.SetMetaDataAnnotation(ns, TTL, text)
			return
		}
	}
}

func validateTTLs(s *v1beta3.SelfService, path *field.Path) (errs field.ErrorList) {
	parse := func(name, text string) time.Duration {
		ttl, err := ParseTTL(text)
		if text != "" && err != nil {
			errs = append(errs, field.Invalid(path.Child(name), text, "write hours, minutes and seconds, such as 72h or 1h30m"))
		}
		return ttl
	}
	if usual, longest := parse("defaultTTL", s.DefaultTTL), parse("maxTTL", s.MaxTTL); longest > 0 && usual > longest {
		errs = append(errs, field.Invalid(path.Child("defaultTTL"), s.DefaultTTL, fmt.Sprintf("it is longer than maxTTL, %s; set a shorter one, or raise maxTTL", s.MaxTTL)))
	}
	return errs
}

package tenancy

import (
	"fmt"
	"maps"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
)

func TestMarkSelfService(t *testing.T) {
	tenant := red(t, `namespaces: {withTenantPrefix: [dev], selfService: {allowedMetadata: [example.com/*, team]}}`)
	tenant.Status.NamespaceReservations = []v1beta3.NamespaceReservation{{Name: "red-new", UID: "reserved"}}
	reserved, older := inRed("red-new", nil), inRed("red-prod", nil)
	reserved.UID, older.UID = "reserved", "reserved"
	marked := keys{SelfServiceMark: "red", CreatedFor: "uid", AllowedMetadata: `^(example\.com/.*|team)$`}
	for sentence, c := range map[string]struct {
		ns   *corev1.Namespace
		want keys
	}{
		"one that was just admitted is marked":    {reserved, marked},
		"another of the same name is not":         {inRed("red-new", nil), nil},
		"nor one whose UID a request repeated":    {older, nil},
		"a marked one gets the allowed keys":      {ownersOwn("red-pr"), marked},
		"the mark alone proves nothing":           {inRed("red-pr", keys{SelfServiceMark: "red"}), keys{SelfServiceMark: "red"}},
		"one that the Tenant lists is taken over": {ownersOwn("red-dev"), keys{CreatedFor: "uid", AllowedMetadata: "^()$"}},
		"so is one from another tenant":           {inRed("blue-pr", keys{SelfServiceMark: "blue", CreatedFor: "b", AllowedMetadata: ".*"}), keys{CreatedFor: "b", AllowedMetadata: "^()$"}},
	} {
		MarkSelfService(tenant, &c.ns.ObjectMeta)
		if !maps.Equal(c.ns.Annotations, c.want) {
			t.Errorf("%s: got %v", sentence, c.ns.Annotations)
		}
	}
}

func TestExpiry(t *testing.T) {
	created := time.Unix(1e9, 0)
	for ttl, want := range map[string]time.Time{"1h30m": created.Add(90 * time.Minute), "": {}, "0s": {}, "-1h": {}, "1.5h": {}, "3d": {}} {
		ns := ownersOwn("red-pr")
		ns.CreationTimestamp.Time, ns.Annotations[TTL] = created, ttl
		if got := Expiry(ns); !got.Equal(want) {
			t.Errorf("%q: got %v", ttl, got)
		}
	}
	if got := Expiry(inRed("red-dev", keys{TTL: "1h"})); !got.IsZero() {
		t.Errorf("a namespace that is not self-service expires at %v", got)
	}
}

func TestReviewRequest(t *testing.T) {
	tenant := red(t, `namespaces: {withTenantPrefix: [dev], sandboxes: {enabled: true}, metadata: {common: {labels: {cost: a}}}, selfService: {allowedMetadata: ["*"]}}`)
	const name = "metadata.name: NamespaceNotAllowed: "
	const key = `: MetadataNotAllowed: tenant "red" may not set this key. Allowed: ["*"], except what the Tenant or hostfence sets. ` +
		"For anything else, ask your platform team to extend spec.namespaces.selfService.allowedMetadata."
	for _, c := range []struct {
		ns       metav1.ObjectMeta
		listedBy []string
		want     string
	}{
		{ns: metav1.ObjectMeta{Name: "red-pr", Labels: keys{"cost": "a", "own": "b"}, Annotations: keys{TTL: "72h", SelfServiceMark: "red"}}},
		{ns: metav1.ObjectMeta{Name: "pr"}, want: name + `tenant "red" may not create "pr": the name must begin with "red-".`},
		{ns: metav1.ObjectMeta{Name: "red-dev"}, want: name + `tenant "red" may not create "red-dev": the Tenant lists it, so hostfence creates it.`},
		{ns: metav1.ObjectMeta{Name: "red-x"}, listedBy: []string{"blue"}, want: name + `tenant "red" may not create "red-x": another tenant lists it; choose another name.`},
		{ns: metav1.ObjectMeta{Name: "red-sandbox"}, want: name + `tenant "red" may not create "red-sandbox": names that end in "-sandbox" are kept for sandboxes; choose another name.`},
		{ns: metav1.ObjectMeta{Name: "red-pr", Labels: keys{"cost": "b"}}, want: "metadata.labels[cost]" + key},
		{ns: metav1.ObjectMeta{Name: "red-pr", Annotations: keys{CreatedFor: "uid"}}, want: "metadata.annotations[hostfence.dev/created-for]" + key},
		{
			ns:   metav1.ObjectMeta{Name: "red-pr", Annotations: keys{TTL: "3d"}},
			want: `metadata.annotations[hostfence.dev/ttl]: MetadataNotAllowed: "3d" is not a time to live; write hours, minutes and seconds, such as 72h or 1h30m.`,
		},
		{
			ns:   metav1.ObjectMeta{Name: "red-pr", Finalizers: []string{"example.com/keep"}},
			want: "metadata.finalizers: MetadataNotAllowed: a finalizer would keep the namespace after its owners have lost access. Remove it.",
		},
	} {
		if got := fmt.Sprint(ReviewRequest(tenant, &c.ns, "hostfence-system", c.listedBy)); got != "["+c.want+"]" {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestReviewCountCountsEachSelfServiceNameOnce(t *testing.T) {
	g, tenant := NewWithT(t), red(t, `namespaces: {selfService: {max: 2}}`)
	tenant.Status.NamespaceReservations = []v1beta3.NamespaceReservation{{Name: "red-a"}, {Name: "red-b"}}
	namespaces := []metav1.PartialObjectMetadata{{ObjectMeta: ownersOwn("red-a").ObjectMeta}, {ObjectMeta: inRed("red-dev", nil).ObjectMeta}}
	g.Expect(ReviewCount(tenant, "red-b", namespaces)).To(BeEmpty(), "a request that is sent again")
	g.Expect(ReviewCount(tenant, "red-c", namespaces)).To(ConsistOf(Refusal{"metadata.name", "NamespaceLimitReached",
		`tenant "red" may not create "red-c": the limit of self-service namespaces is 2, and it has 2. Delete one, or ask your platform team to raise spec.namespaces.selfService.max.`}))
}

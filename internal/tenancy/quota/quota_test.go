package quota

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/hostfence/hostfence/internal/testing/seeded"
)

// tenant makes the ResourceQuotas of the namespaces "0", "1" and so on. Each is given as its use and its share.
func tenant(hard string, namespaces ...[2]string) (all []corev1.ResourceQuota) {
	for i, n := range namespaces {
		all = append(all, corev1.ResourceQuota{
			ObjectMeta: metav1.ObjectMeta{Namespace: fmt.Sprint(i), Name: ObjectName, Annotations: map[string]string{ShareAnnotation: n[1]}},
			Spec:       corev1.ResourceQuotaSpec{Hard: parse(hard)}, Status: corev1.ResourceQuotaStatus{Used: parse(n[0])},
		})
	}
	return all
}

// store applies a plan, and calls check after each write.
func store(quotas []corev1.ResourceQuota, p Plan, check func()) (shares []string) {
	for _, c := range slices.Concat(p.Lower, p.Raise) {
		maps.Copy(quotas[slices.IndexFunc(quotas, func(q corev1.ResourceQuota) bool { return q.Namespace == c.Namespace })].Annotations, c.Annotations)
		check()
	}
	for _, q := range quotas {
		shares = append(shares, q.Annotations[ShareAnnotation])
	}
	return shares
}

func TestBalance(t *testing.T) {
	type n = [2]string
	for name, c := range map[string]struct {
		quotas []corev1.ResourceQuota
		want   []string
	}{
		"a sole namespace holds everything":       {tenant("pods=4", n{"pods=9", ""}), []string{"pods=4"}},
		"only CPU is divided into fractions":      {tenant("cpu=1,pods=3", n{}, n{}), []string{"cpu=500m,pods=1", "cpu=500m,pods=2"}},
		"an adopted namespace keeps what it uses": {tenant("pods=10", n{"pods=2", "pods=10"}, n{"pods=6", ""}), []string{"pods=3", "pods=7"}},
		"a tenant over its budget holds nothing":  {tenant("pods=4", n{"pods=3", "pods=5"}, n{"pods=3", "pods=5"}), []string{"pods=0", "pods=0"}},
		"a share outlasts the use":                {tenant("pods=10", n{"pods=0", "pods=9"}, n{"pods=1", "pods=1"}), []string{"pods=9", "pods=1"}},
		"a dropped resource leaves the share":     {tenant("pods=2", n{"", "cpu=1,pods=1"}, n{"", "pods=1"}), []string{"pods=1", "pods=1"}},
		"an unreadable share counts as none":      {tenant("pods=2", n{"", "pods=-3,="}, n{"", "pods=many"}), []string{"pods=1", "pods=1"}},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			g.Expect(store(c.quotas, Read(c.quotas).Balance(), func() {})).To(Equal(c.want))
			g.Expect(Read(c.quotas).Balance().Empty()).To(BeTrue())
		})
	}
}

func TestTake(t *testing.T) {
	type n = [2]string
	ask := func(namespace, growth string) Request { return Request{Namespace: namespace, Growth: parse(growth)} }
	for sentence, c := range map[string]struct {
		quotas           []corev1.ResourceQuota
		unbookedIn1      string
		requests         []Request
		verdicts, shares []string
	}{
		"what fits the share moves nothing": {tenant("pods=10", n{"", "pods=5"}, n{"", "pods=5"}), "",
			[]Request{ask("0", "pods=5")}, []string{"fits"}, []string{"pods=5", "pods=5"}},
		"a move takes half of what another can spare": {tenant("pods=10", n{"pods=2", "pods=2"}, n{"", "pods=8"}), "",
			[]Request{ask("0", "pods=1")}, []string{"fits"}, []string{"pods=6", "pods=4"}},
		"and half of what is free": {tenant("pods=10", n{}, n{}), "",
			[]Request{ask("0", "pods=1")}, []string{"fits"}, []string{"pods=5", ""}},
		"one move serves the whole batch": {tenant("pods=4", n{}, n{"", "pods=4"}, n{}), "",
			[]Request{ask("0", "pods=2"), ask("2", "pods=1"), ask("0", "pods=1"), ask("2", "pods=1")},
			[]string{"fits", "fits", "fits", "waits"}, []string{"pods=3", "pods=0", "pods=1"}},
		"a namespace's own share serves it first": {tenant("pods=1", n{}, n{"", "pods=1"}), "",
			[]Request{ask("0", "pods=1"), ask("1", "pods=1")}, []string{"waits", "fits"}, []string{"", "pods=1"}},
		"what is not booked yet is not taken": {tenant("pods=4", n{}, n{"pods=1", "pods=4"}), "pods=2",
			[]Request{ask("0", "pods=4"), ask("0", "pods=2"), ask("0", "pods=1")}, []string{"refused", "waits", "fits"}, []string{"pods=1", "pods=3"}},
		"shares above a lowered budget shrink with the move": {tenant("pods=4", n{}, n{"pods=1", "pods=10"}), "",
			[]Request{ask("0", "pods=3")}, []string{"fits"}, []string{"pods=3", "pods=1"}},
		"a resource that does not grow is not judged": {tenant("cpu=1,pods=4", n{"cpu=2", "pods=4"}), "",
			[]Request{ask("0", "pods=1")}, []string{"fits"}, []string{"pods=4"}},
	} {
		t.Run(sentence, func(t *testing.T) {
			g, d := NewWithT(t), Read(c.quotas).Take(c.requests, map[string]corev1.ResourceList{"1": parse(c.unbookedIn1)})
			var verdicts []string
			for _, v := range d.Verdicts {
				switch {
				case v.Wait:
					verdicts = append(verdicts, "waits")
				case len(v.Excesses) > 0:
					verdicts = append(verdicts, "refused")
				default:
					verdicts = append(verdicts, "fits")
				}
			}
			g.Expect(verdicts).To(Equal(c.verdicts))
			g.Expect(store(c.quotas, d.Plan, func() {})).To(Equal(c.shares))
		})
	}
}

// The model keeps plain integers: growth is admitted exactly if the sum fits, and no write lets the namespaces hold more than the budget.
func TestGrowthIsAdmittedExactlyIfTheSumFits(t *testing.T) {
	seeded.Check(t, 300, func(t *rapid.T) {
		name := rapid.SampledFrom([]corev1.ResourceName{"pods", "requests.cpu"}).Draw(t, "resource")
		hard, used := rapid.Int64Range(0, 30).Draw(t, "hard"), make([]int64, rapid.IntRange(1, 5).Draw(t, "namespaces"))
		quotas := tenant(fmt.Sprint(name, "=", hard), make([][2]string, len(used))...)
		share := func(i int) int64 { return new(parse(quotas[i].Annotations[ShareAnnotation])[name]).MilliValue() }
		check := func() {
			var held int64
			for i := range used {
				if held += share(i); share(i) < used[i]*1000 {
					t.Fatalf("namespace %d could not replace what it has", i)
				}
			}
			if held > hard*1000 {
				t.Fatalf("the shares add up to %dm", held)
			}
		}
		for range 40 {
			if rapid.IntRange(0, 5).Draw(t, "balance") == 0 {
				store(quotas, Read(quotas).Balance(), check)
			}
			i, next := rapid.IntRange(0, len(used)-1).Draw(t, "namespace"), rapid.Int64Range(0, hard+1).Draw(t, "use")
			sum := next - used[i]
			for _, each := range used {
				sum += each
			}
			wanted := corev1.ResourceList{name: *resource.NewQuantity(next, resource.DecimalSI)}
			d := Read(quotas).Take([]Request{{Namespace: fmt.Sprint(i), Growth: Above(wanted, quotas[i].Status.Used)}}, nil)
			if v := d.Verdicts[0]; v.Wait || (len(v.Excesses) == 0) != (sum <= hard) {
				t.Fatalf("a sum of %d got %+v", sum, d)
			}
			if store(quotas, d.Plan, check); sum <= hard {
				used[i], quotas[i].Status.Used = next, wanted
				check()
			}
		}
	})
}

package report

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/internal/cli/describe"
	"github.com/hostfence/hostfence/internal/tenancy/quota"
)

const (
	// nearlyFull is the percentage from which a bar warns.
	nearlyFull = 85
	// barsInRow is how many the overview has room for.
	barsInRow = 3
)

// Use is what the objects of each namespace add up to, as a ResourceQuota would count them.
type Use map[string]corev1.ResourceList

// Count adds a Pod or a PersistentVolumeClaim, and passes over anything else.
func (u Use) Count(o client.Object) {
	switch o := o.(type) {
	case *corev1.Pod:
		u[o.Namespace] = quota.PodUsage(o).AddTo(u[o.Namespace])
	case *corev1.PersistentVolumeClaim:
		u[o.Namespace] = quota.ClaimUsage(o).AddTo(u[o.Namespace])
	}
}

// measured is a resource that is shown whether or not a Quota limits it.
type measured struct {
	name  corev1.ResourceName
	label string
	// from is the kind that it is counted from.
	from string
}

func alwaysMeasured() []measured {
	return []measured{
		{corev1.ResourceRequestsCPU, "CPU", "pods"}, {corev1.ResourceRequestsMemory, "Memory", "pods"},
		{corev1.ResourcePods, "Pods", "pods"}, {corev1.ResourceRequestsStorage, "Storage", "persistentvolumeclaims"},
	}
}

// Budget is what a tenant uses, and what it may.
type Budget struct {
	// Quota is empty if the tenant has none. Problem says why it is not in force.
	Quota, Problem string
	// Headline has the fullest of Bars, in their order.
	Bars, Headline []Bar
	// Fullest is the highest Percent.
	Fullest int
}

// Bar is the use of one resource. Without a Limit it has only a Label and Used.
type Bar struct {
	Label, Used, Limit string
	// Percent is rounded down, so that 100 means that nothing is left. It may be more.
	Percent int
	Tone    Tone
}

// Width is how much of the bar is filled, in percent.
func (b Bar) Width() int { return min(b.Percent, 100) }

func (in Input) budget(tenant string) Budget {
	var figures describe.QuotaUse
	if t := in.Tenant(tenant); t != nil && t.Spec.Quota != "" {
		figures = *describe.Quota(t)
	}
	b, rest := Budget{Quota: figures.Name, Problem: figures.Problem}, maps.Clone(figures.Hard)
	limited := func(label string, name corev1.ResourceName) {
		b.Bars = append(b.Bars, barOf(label, name, figures.Used[name], figures.Hard[name]))
		delete(rest, name)
	}
	for _, m := range alwaysMeasured() {
		short := corev1.ResourceName(strings.TrimPrefix(string(m.name), "requests.")) // A limit on cpu is one on requests.cpu.
		if _, has := rest[m.name]; has {
			limited(m.label, m.name)
		} else if _, has := rest[short]; has {
			limited(m.label, short)
		} else {
			b.Bars = append(b.Bars, Bar{Label: m.label, Used: in.counted(tenant, m)})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(rest)) {
		limited(string(name), name)
	}

	byUse := slices.SortedStableFunc(slices.Values(b.Bars), func(x, y Bar) int {
		return cmp.Or(cmp.Compare(y.Percent, x.Percent), cmp.Compare(min(len(y.Limit), 1), min(len(x.Limit), 1)))
	})
	b.Fullest = byUse[0].Percent
	b.Headline = slices.DeleteFunc(slices.Clone(b.Bars), func(bar Bar) bool { return !slices.Contains(byUse[:barsInRow], bar) })
	return b
}

func (in Input) counted(tenant string, m measured) string {
	if slices.Contains(in.Unlisted, m.from) {
		return "not read"
	}
	var total resource.Quantity
	for _, namespace := range in.Inventory.Namespaces(tenant) {
		total.Add(in.Use[namespace][m.name])
	}
	return amount(m.name, total)
}

func barOf(label string, name corev1.ResourceName, used, limit resource.Quantity) Bar {
	b := Bar{Label: label, Used: amount(name, used), Limit: amount(name, limit), Tone: Good}
	switch {
	case used.IsZero(): // A limit of zero bans a resource. It is no budget that has run out.
	case used.Cmp(limit) == 0:
		b.Percent = 100
	default:
		const roundingError, most = 1e-9, 999
		b.Percent = int(min(100*used.AsApproximateFloat64()/limit.AsApproximateFloat64()+roundingError, most))
	}
	if b.Percent >= 100 {
		b.Tone = Bad
	} else if b.Percent >= nearlyFull {
		b.Tone = Warning
	}
	return b
}

// amount writes 1500m as 1.5, and 1536Mi as 1.5 GiB.
func amount(name corev1.ResourceName, q resource.Quantity) string {
	value, unit := q.AsApproximateFloat64(), ""
	if strings.HasSuffix(string(name), "memory") || strings.HasSuffix(string(name), "storage") || strings.Contains(string(name), "hugepages-") {
		for _, next := range []string{" KiB", " MiB", " GiB", " TiB", " PiB"} {
			if value >= 1024 {
				value, unit = value/1024, next
			}
		}
		value = math.Round(value*10) / 10
	}
	return strconv.FormatFloat(math.Round(value*1000)/1000, 'f', -1, 64) + unit
}

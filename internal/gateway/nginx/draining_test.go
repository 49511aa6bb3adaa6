package nginx

import (
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/internal/gateway/model"
)

func TestWhichWorkersAreEnded(t *testing.T) {
	var all []Generation
	for i, accepted := range []time.Duration{time.Hour, time.Second, time.Minute, time.Millisecond} {
		all = append(all, Generation{Workers: 2, Bytes: 10, pids: []int{10 * i, 10*i + 1}, acceptedFor: accepted})
	}
	for name, c := range map[string]struct {
		workers int
		bytes   int64
		ended   []int
	}{
		"none without limits":            {},
		"none at the limits":             {8, 40, nil},
		"the briefest of the older half": {8, 39, []int{10, 11}},
		"as many as the count asks for":  {4, 40, []int{10, 11, 20, 21}},
		"never the newest":               {1, 1, []int{10, 11, 20, 21, 0, 1}},
	} {
		kept, ended := withinLimits(all, c.workers, c.bytes)
		NewWithT(t).Expect(ended).To(Equal(c.ended), name)
		NewWithT(t).Expect(kept).To(HaveLen(len(all)-len(ended)/2), name)
	}
}

func TestDrainingWorkersAreBoundedByMemoryAndTheirClientsCounted(t *testing.T) {
	r := newRig(t, nil)
	r.load(0, model.Edge{})
	var streams []*atomic.Bool
	reload := func(edge model.Edge) {
		for range 3 {
			_, ended := r.open("calm", "/stream")
			streams = append(streams, ended)
		}
		r.load(len(streams), edge)
	}
	cut := func() (n int64) {
		for _, ended := range streams {
			if ended.Load() {
				n++
			}
		}
		return n
	}
	memory := func() (bytes int64) {
		for _, g := range r.Draining() {
			bytes += g.Bytes
		}
		return bytes
	}
	for range 4 {
		reload(model.Edge{DrainingBytes: 1 << 30})
	}
	r.Expect(r.Draining()).To(And(HaveLen(4), HaveEach(HaveField("Bytes", BeNumerically(">", 1<<20)))))
	r.Expect([]int64{cut(), r.cut.Load()}).To(HaveEach(BeZero()))

	limit := memory() * 7 / 8
	reload(model.Edge{DrainingBytes: limit})
	r.Expect(r.Draining()).To(HaveLen(3))
	r.Expect(memory()).To(BeNumerically("<=", limit))
	r.Expect([]int64{r.ended.Load(), r.cut.Load()}).To(Equal([]int64{2, 6}))
	r.Eventually(cut).Should(BeEquivalentTo(6))
}

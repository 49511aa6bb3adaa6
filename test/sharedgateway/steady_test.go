package sharedgateway

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// steadily asks for the host over HTTP and HTTPS in turn, until the function that it returns
// is called. That one expects every answer to have come from one of the backends.
func steadily(host string, backends ...string) (finish func()) {
	GinkgoHelper()
	running, stop := context.WithCancel(ctx)
	DeferCleanup(stop)
	var answered atomic.Int64
	failure := make(chan error, 1)
	go func() {
		defer close(failure)
		for pace := time.Tick(5 * time.Millisecond); running.Err() == nil; <-pace {
			url := []string{"http://", "https://"}[answered.Load()%2] + host
			// A POST, which the client does not repeat by itself.
			if answer, err := public.SendWithoutWaiting(ctx, "POST", url, "body"); err != nil || !slices.Contains(backends, answer.Seen.Backend) {
				failure <- fmt.Errorf("%s after %d answers: status %d from %q: %w", url, answered.Load(), answer.Status, answer.Seen.Backend, err)
				return
			}
			answered.Add(1)
		}
	}()
	awaitAnswers := func() {
		GinkgoHelper()
		wanted := answered.Load() + 2
		Eventually(func() bool { return answered.Load() >= wanted || len(failure) > 0 }).Should(BeTrue())
	}
	awaitAnswers()
	return func() {
		GinkgoHelper()
		awaitAnswers()
		stop()
		Expect(<-failure).To(Succeed())
	}
}

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"
)

const (
	profileSeconds = 5
	// replayed numbers the requests of a replay, past any that a measurement has used.
	replayed = 1_000_000
)

// profile starts CPU profiles of the API server and the manager, if -profiles is set. The returned function waits until they are written.
func (o options) profile(ctx context.Context, c *cluster, phase string) (wait func() error) {
	var group errgroup.Group
	if o.profiles != "" {
		path := fmt.Sprint("/debug/pprof/profile?seconds=", profileSeconds)
		group.Go(func() error { return o.save(ctx, http.DefaultClient, "http://"+c.pprof+path, phase+" manager cpu") })
		group.Go(func() error {
			admin, err := rest.HTTPClientFor(c.Config())
			if err != nil {
				return err
			}
			return o.save(ctx, admin, strings.TrimSuffix(c.Config().Host, "/")+path, phase+" apiserver cpu")
		})
	}
	return group.Wait
}

// replay profiles hostfence's request alone, after it was measured: a profile slows a process, and the rivals would be in it.
func (o options) replay(ctx context.Context, c *cluster, phase string, atOnce int, do request) error {
	if o.profiles == "" {
		return nil
	}
	profiled, end := o.profile(ctx, c, phase), time.Now().Add(profileSeconds*time.Second)
	var serial atomic.Int64
	err := parallel(ctx, atOnce, atOnce, func(ctx context.Context, _ int) (err error) {
		for err == nil && time.Now().Before(end) {
			err = do(ctx, replayed+int(serial.Add(1)))
		}
		return err
	})
	return errors.Join(err, profiled(), c.awaitQuiet(ctx, time.Second))
}

func (o options) profileHeap(ctx context.Context, c *cluster, phase string) error {
	if o.profiles == "" {
		return nil
	}
	return o.save(ctx, http.DefaultClient, "http://"+c.pprof+"/debug/pprof/heap?gc=1", phase+" manager heap")
}

func (o options) save(ctx context.Context, client *http.Client, url, title string) error {
	body, err := fetch(ctx, client, url)
	if err != nil {
		return err
	}
	name := regexp.MustCompile("[^a-z0-9]+").ReplaceAllString(strings.ToLower(title), "-") + ".pprof"
	return errors.Join(os.MkdirAll(o.profiles, 0o755), os.WriteFile(filepath.Join(o.profiles, name), body, 0o600))
}

// liveHeap is what a process keeps after a garbage collection, in MiB.
func liveHeap(ctx context.Context, pprof string) (size float64, err error) {
	var text []byte
	for range 2 { // A sync.Pool keeps its buffers through one collection.
		if text, err = fetch(ctx, http.DefaultClient, "http://"+pprof+"/debug/pprof/heap?gc=1&debug=1"); err != nil {
			return 0, err
		}
	}
	_, rest, _ := strings.Cut(string(text), "# HeapAlloc = ")
	_, err = fmt.Sscan(rest, &size)
	return size / (1 << 20), err
}

func fetch(ctx context.Context, client *http.Client, url string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("GET %s: %s", url, response.Status)
	}
	return io.ReadAll(response.Body)
}

package gateway

import (
	"context"
	"errors"
	"fmt"

	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/hostfence/hostfence/internal/gateway"
	"github.com/hostfence/hostfence/internal/nginx"
)

// isolate adds to snap.LeftOut those suspects that NGINX refuses, found by
// bisection. A fault that shows only in a reload has to be sought with reloads.
func (l *loader) isolate(ctx context.Context, snap gateway.Snapshot, suspects []string, reloading bool) error {
	try := func() error {
		rendered := nginx.Render(l.snapshots.translate(snap).Config, l.settings)
		if reloading {
			_, err := l.nginx.Load(ctx, rendered)
			return err
		}
		return l.nginx.Test(ctx, rendered)
	}
	leaveOut := func(group []string) {
		for _, namespace := range group {
			snap.LeftOut[namespace] = true
		}
	}
	var readmit func(group []string) error
	readmit = func(group []string) error {
		for _, namespace := range group {
			delete(snap.LeftOut, namespace)
		}
		err := try()
		if !errors.As(err, new(*nginx.Rejection)) || len(group) == 0 {
			return err
		}
		if leaveOut(group); len(group) == 1 {
			ctrl.LoggerFrom(ctx).Error(err, "Leaving a namespace out until its configuration changes", "leftOut", group[0])
			return nil
		}
		if err := readmit(group[:len(group)/2]); err != nil {
			return err
		}
		return readmit(group[len(group)/2:])
	}

	leaveOut(suspects)
	if err := try(); err != nil {
		return fmt.Errorf("no namespace's change is the cause: %w", err)
	}
	return readmit(suspects)
}

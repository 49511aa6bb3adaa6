package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
)

// bulky is an object of a built-in kind, whose Size is that of its protobuf.
type bulky interface {
	client.Object
	Size() int
}

// storedNoises store large objects that hostfence has no use for.
func storedNoises() []noise {
	filler := bytes.Repeat([]byte("x"), 900_000)
	return []noise{
		unused("120 unused TLS Secrets of 900 KB", 120, func(string) bulky {
			return &corev1.Secret{Type: corev1.SecretTypeTLS, Data: map[string][]byte{corev1.TLSCertKey: filler, corev1.TLSPrivateKeyKey: {}}}
		}),
		unused("120 unused ConfigMaps of 900 KB", 120, func(string) bulky {
			return &corev1.ConfigMap{Data: map[string]string{"ca.crt": string(filler)}}
		}),
		unused("120 unused Services of 1,000 ports", 120, func(string) bulky {
			service := &corev1.Service{Spec: corev1.ServiceSpec{ClusterIP: corev1.ClusterIPNone}}
			for port := range int32(1000) {
				service.Spec.Ports = append(service.Spec.Ports, corev1.ServicePort{
					Name: fmt.Sprintf("p%060d", port), Port: port + 1, AppProtocol: new(strings.Repeat("x", 250) + "/http"),
				})
			}
			return service
		}),
		unused("120 unused EndpointSlices of 1,000 endpoints", 120, func(string) bulky {
			slice := &discoveryv1.EndpointSlice{AddressType: discoveryv1.AddressTypeIPv4}
			slice.Labels = map[string]string{discoveryv1.LabelServiceName: "unused"}
			for n := range 1000 {
				slice.Endpoints = append(slice.Endpoints, discoveryv1.Endpoint{
					Addresses: []string{fmt.Sprint("192.0.2.", 1+n%250)}, TargetRef: &corev1.ObjectReference{Kind: "Pod", Name: string(filler[:800])},
				})
			}
			return slice
		}),
		// Only who may create RoleBindings in every namespace can set the label.
		unused("470 RoleBindings of 200 KB with our label", 470, func(tenant string) bulky {
			return &rbacv1.RoleBinding{
				ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{tenancy.OwnerLabel: tenant}},
				RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "view"},
				Subjects:   slices.Repeat([]rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: tenant, Name: string(filler[:250])}}, 730),
			}
		}),
	}
}

// unused stores the objects in the tenant's namespace. Neither process may keep a twentieth of their size.
func unused(name string, count int, object func(tenant string) bulky) noise {
	return noise{name: name, play: func(ctx context.Context, t *noisyTenant) error {
		manager, managerErr := liveHeap(ctx, t.pprof)
		gateway, gatewayErr := liveHeap(ctx, t.gatewayPprof)
		if err := errors.Join(managerErr, gatewayErr, parallel(ctx, 4, count, func(ctx context.Context, n int) error {
			o := object(t.name)
			o.SetNamespace(t.name)
			o.SetName(fmt.Sprint("unused-", n))
			err := t.Create(ctx, o)
			return errors.Join(err, t.note(err)) // After a refusal there would be nothing to measure.
		})); err != nil {
			return err
		}
		time.Sleep(time.Second) // The watches deliver the last ones.
		managerAfter, managerErr := liveHeap(ctx, t.pprof)
		gatewayAfter, gatewayErr := liveHeap(ctx, t.gatewayPprof)
		size := float64(count*object(t.name).Size()) / (1 << 20)
		t.figures = append(t.figures, figure{"Stored", size, -1, "%.0f MiB"},
			figure{"Kept by the manager", managerAfter - manager, size / 20, "%.1f MiB"}, figure{"Kept by the gateway", gatewayAfter - gateway, size / 20, "%.1f MiB"})
		return errors.Join(managerErr, gatewayErr)
	}}
}

// strayPolicy compares the manager's reads after it has seen the NetworkPolicy with those before.
func strayPolicy(ctx context.Context, t *noisyTenant) error {
	control, controlErr := t.steadyReads(ctx)
	err := t.note(t.Create(ctx, &networkingv1.NetworkPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: unjudged, Name: "hostfence-isolation"}}))
	ours, oursErr := t.steadyReads(ctx)
	t.figures = append(t.figures, figure{"Reads a second", ours, control, "%.0f"}, figure{"Without the NetworkPolicy", control, -1, "%.0f"})
	return errors.Join(controlErr, err, oursErr)
}

// steadyReads counts the manager's reads in the quietest of three seconds, which leaves out its self-check.
func (s *stage) steadyReads(ctx context.Context) (float64, error) {
	const requests = "rest_client_requests_total"
	fewest, reads := math.Inf(1), controlplane.Labels{"method": "GET"}
	for range 3 {
		before, beforeErr := s.manager.Metrics(ctx)
		time.Sleep(time.Second)
		after, afterErr := s.manager.Metrics(ctx)
		if err := errors.Join(beforeErr, afterErr); err != nil {
			return 0, err
		}
		fewest = min(fewest, after.Sum(requests, reads)-before.Sum(requests, reads))
	}
	return fewest, nil
}

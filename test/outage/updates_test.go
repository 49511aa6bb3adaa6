package outage

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

const (
	runTimeAnnotation = "example.org/names"
	builtInAnnotation = "external-dns.alpha.kubernetes.io/hostname"
	hostsUnreachable  = `failed calling webhook "changed-hosts.hostfence.dev"`
)

// A sample is an object to edit. Every valid edit at or below a path in free must go through.
type sample struct {
	kind, spec string
	free       []string
}

func samples() []sample {
	const (
		challenge = "/.well-known/acme-challenge/t"
		paths     = `http: {paths: [{path: /a, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}`
		parents   = `parentRefs: [{kind: Gateway, namespace: edge, name: public, sectionName: web}, {name: other}]`
		rules     = `rules: [{backendRefs: [{name: web, port: 80}]}]`
		binding   = `rules: [{filters: [{type: ExtensionRef, extensionRef: {group: hostfence.dev, kind: RouteService, name: waf}}]}]`
		listeners = `listeners: [{name: a, hostname: a.dev, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}, {name: b, port: 90, protocol: HTTP}]`
	)
	listenerFields := []string{"spec.listeners.0.port", "spec.listeners.0.allowedRoutes"}
	return []sample{
		{"Ingress", `{ingressClassName: a, defaultBackend: {service: {name: web, port: {number: 80}}}, rules: [{host: a.dev, ` + paths + `}, {host: b.dev}], tls: [{hosts: [a.dev, c.dev], secretName: a}]}`,
			[]string{"spec.ingressClassName", "spec.defaultBackend.service", "spec.rules.0.http", "spec.tls.0.secretName"}},
		{"Route", `{host: a.b.dev, path: /a, wildcardPolicy: None, to: {kind: Service, name: web}, tls: {termination: edge}}`, []string{"spec.path", "spec.to", "spec.tls"}},
		{"Route", `{subdomain: a, to: {kind: Service, name: web}}`, []string{"spec.to"}},
		{"HTTPRoute", `{hostnames: [a.dev, b.dev], ` + parents + `, ` + binding + `}`, []string{"spec.parentRefs", "spec.rules"}},
		{"HTTPRoute", `{` + parents + `, ` + rules + `}`, []string{"spec.rules"}},
		{"Ingress", `{rules: [{host: a.dev, ` + strings.Replace(paths, "/a", challenge, 1) + `}]}`, nil},
		{"Route", `{host: a.b.dev, path: ` + challenge + `, to: {kind: Service, name: web}}`, []string{"spec.to"}},
		{"HTTPRoute", `{hostnames: [a.dev], rules: [{matches: [{path: {value: ` + challenge + `}}]}]}`, nil},
		{"GRPCRoute", `{hostnames: [a.dev], ` + rules + `}`, []string{"spec.rules"}},
		{"GRPCRoute", `{` + parents + `}`, nil},
		{"TLSRoute", `{hostnames: [a.dev], ` + rules + `}`, []string{"spec.rules"}},
		{"Gateway", `{gatewayClassName: a, ` + listeners + `}`, listenerFields},
		{"ListenerSet", `{parentRef: {name: public}, ` + listeners + `}`, listenerFields},
	}
}

func (s sample) object(namespace string) *unstructured.Unstructured {
	GinkgoHelper()
	kinds := claims.Kinds()
	kind := kinds[slices.IndexFunc(kinds, func(k claims.Kind) bool { return k.Kind == s.kind })]
	object := &unstructured.Unstructured{}
	Expect(yaml.Unmarshal(fmt.Appendf(nil, `{apiVersion: %s/v1, kind: %s, spec: %s}`, kind.Group, kind.Kind, s.spec), object)).To(Succeed())
	object.SetNamespace(namespace)
	object.SetLabels(map[string]string{"tier": "a"})
	object.SetAnnotations(map[string]string{runTimeAnnotation: "d.dev", builtInAnnotation: "e", "revision": "1", corev1.LastAppliedConfigAnnotation: "{}"})
	return object
}

// An edit is a JSON value with one change, at path.
type edit struct {
	path    string
	removes bool
	value   any
}

// edits returns value with each of its parts in turn removed, and each string and number in turn changed.
func edits(value any) (all []edit) {
	descend := func(step string, child, without any, with func(any) any) {
		all = append(all, edit{"." + step, true, without})
		for _, e := range edits(child) {
			all = append(all, edit{"." + step + e.path, e.removes, with(e.value)})
		}
	}
	switch v := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			without := maps.Clone(v)
			delete(without, key)
			descend(key, v[key], without, func(child any) any {
				with := maps.Clone(v)
				with[key] = child
				return with
			})
		}
	case []any:
		for i := range v {
			descend(strconv.Itoa(i), v[i], slices.Delete(slices.Clone(v), i, i+1), func(child any) any { return slices.Replace(slices.Clone(v), i, i+1, child) })
		}
	case string:
		other, isEnum := map[string]string{"None": "Subdomain", "HTTP": "TCP", "All": "Same"}[v]
		if !isEnum {
			other = v + "x"
		}
		all = append(all, edit{value: other})
	case int64:
		all = append(all, edit{value: v + 1})
	}
	return all
}

// claimed is all that the extractors read from an object, whichever fields it is in.
type claimed struct {
	Keys      map[claims.Key]int
	Rules     int
	Parents   []claims.Parent
	Listeners map[string]hostname.Name
	Class     string
}

func claimsOf(object *unstructured.Unstructured) claimed {
	GinkgoHelper()
	kind := claims.KindsByName()[object.GroupVersionKind().GroupKind()]
	resource := kind.New()
	Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, resource)).To(Succeed())
	o := claims.Extractor{RouteDomains: []hostname.Name{"apps.dev"}, HostAnnotations: []string{runTimeAnnotation}}.Extract(kind, resource)
	c := claimed{Keys: map[claims.Key]int{}, Rules: o.Rules, Parents: o.Parents, Listeners: o.Listeners, Class: o.Class}
	for _, claim := range o.Claims {
		c.Keys[claim.Key()]++
	}
	return c
}

var _ = Describe("An update while no manager runs", Ordered, ContinueOnFailure, func() {
	type update struct {
		what         string
		free         bool
		stored, next *unstructured.Unstructured
	}
	var (
		updates             = map[string][]update{}
		small, huge, costly *networkingv1.Ingress
	)
	// prepare stores the sample, and each valid form of it that lacks one part, so that the part can be added.
	prepare := func(s sample, namespace string) {
		store := func(object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
			stored := object.DeepCopy()
			stored.SetName(UniqueName("app"))
			stored.SetNamespace(namespace)
			return stored, cluster.Create(ctx, stored)
		}
		whole := s.object("")
		storedWhole, err := store(whole)
		Expect(err).NotTo(HaveOccurred())
		free := append([]string{"metadata.labels", "metadata.annotations.revision", "metadata.annotations." + corev1.LastAppliedConfigAnnotation}, s.free...)
		for _, e := range edits(map[string]any{"metadata": whole.Object["metadata"], "spec": whole.Object["spec"]}) {
			edited := &unstructured.Unstructured{Object: runtime.DeepCopyJSON(e.value.(map[string]any))}
			edited.SetGroupVersionKind(whole.GroupVersionKind())
			isFree := slices.ContainsFunc(free, func(path string) bool { return strings.HasPrefix(e.path, "."+path) })
			updates[s.kind] = append(updates[s.kind], update{fmt.Sprintf("editing %s of %s", e.path, s.spec), isFree, storedWhole, edited})
			if !e.removes {
				continue
			}
			if lacking, err := store(edited); !apierrors.IsInvalid(err) {
				Expect(err).NotTo(HaveOccurred())
				updates[s.kind] = append(updates[s.kind], update{fmt.Sprintf("adding %s of %s", e.path, s.spec), isFree, lacking, whole})
			}
		}
	}

	BeforeAll(func() {
		// The objects are stored before their namespace joins a tenant, so no policy limits them.
		namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: cluster.NewNamespace(ctx, "")}}
		for _, s := range samples() {
			prepare(s, namespace.Name)
		}
		small, huge = Ingress(namespace.Name, "a.dev", "a.dev", "b.dev"), Ingress(namespace.Name)
		huge.Annotations = map[string]string{}
		for i := range 2000 {
			huge.Spec.Rules = append(huge.Spec.Rules, networkingv1.IngressRule{Host: fmt.Sprintf("h%d.dev", i%1000)})
			huge.Annotations["a"+strconv.Itoa(i)] = ""
		}
		// The most that the match condition still compares.
		costly = Ingress(namespace.Name, append(slices.Repeat([]string{strings.Repeat("long.", 49) + "dev"}, 63), "a.dev")...)
		for i := range costly.Spec.Rules {
			path := networkingv1.HTTPIngressPath{Path: "/" + strings.Repeat("p", 255), PathType: new(networkingv1.PathTypePrefix), Backend: *IngressBackend()}
			costly.Spec.Rules[i].HTTP = &networkingv1.HTTPIngressRuleValue{Paths: slices.Repeat([]networkingv1.HTTPIngressPath{path}, 4)}
		}
		costly.Spec.TLS, costly.Annotations = slices.Repeat([]networkingv1.IngressTLS{{Hosts: []string{"a.dev"}}}, 256), map[string]string{}
		for i := range 255 {
			costly.Annotations["a"+strconv.Itoa(i)] = strings.Repeat("x", 1000)
		}
		for _, ingress := range []client.Object{small, huge, costly} {
			Expect(cluster.Create(ctx, ingress)).To(Succeed())
		}
		Expect(cluster.Edit(ctx, namespace, func() { namespace.Labels = map[string]string{TenantLabel: UniqueName("team")} })).To(Succeed())

		Expect(manager.Stop()).To(Succeed())
		DeferCleanup(func() error { return manager.Restart(ctx) })
		Eventually(cluster.DryRun).WithArguments(ctx, Ingress(namespace.Name, "a.dev")).Should(MatchError(ContainSubstring(`failed calling webhook "hosts.hostfence.dev"`)))
	})

	for _, kind := range claims.Kinds() {
		if kind.Origin != claims.Core {
			continue // test/settings has their CRDs.
		}
		It("goes through only if the "+kind.Kind+" claims what it did", func() {
			var admitted, refused int
			for _, u := range updates[kind.Kind] {
				next := u.stored.DeepCopy()
				next.Object["spec"] = u.next.DeepCopy().Object["spec"]
				next.SetLabels(u.next.GetLabels())
				next.SetAnnotations(u.next.GetAnnotations())
				switch err := cluster.Update(ctx, next, client.DryRunAll); {
				case err == nil:
					admitted++
					before := u.stored.DeepCopy()
					if _, kept := next.GetAnnotations()[runTimeAnnotation]; !kept { // Giving its names up needs no verdict.
						unstructured.RemoveNestedField(before.Object, "metadata", "annotations", runTimeAnnotation)
					}
					Expect(claimsOf(next)).To(Equal(claimsOf(before)), u.what)
				case !apierrors.IsInvalid(err):
					refused++
					Expect(err).To(MatchError(ContainSubstring(hostsUnreachable)), u.what)
					Expect(u.free).To(BeFalse(), "%s was refused", u.what)
				}
			}
			Expect([]int{admitted, refused}).To(HaveEach(BeNumerically(">=", 5)), "the kind needs a sample")
		})
	}

	It("may reorder an Ingress's rules, but not repeat a host, which a limit may deny", func() {
		setHosts := func(hosts ...string) error {
			return cluster.Edit(ctx, small, func() { small.Spec.Rules = Ingress("", hosts...).Spec.Rules })
		}
		Expect(setHosts("b.dev", "a.dev", "a.dev")).To(Succeed())
		Expect(setHosts("b.dev", "b.dev", "a.dev")).To(MatchError(ContainSubstring(hostsUnreachable)))
		Expect(setHosts("b.dev", "a.dev", "a.dev", "a.dev")).To(MatchError(ContainSubstring(hostsUnreachable)))
	})

	It("may not set any annotation that claims hosts", func() {
		keys, families := claims.AnnotationsRead()
		for _, family := range families {
			keys = append(keys, family+"a", family[:len(family)-3]+strings.ToUpper(family[len(family)-3:])+"a")
		}
		for _, key := range append(keys, "nginx.org/server-snippets", "example.org/route-acl") {
			next := small.DeepCopy()
			Expect(cluster.Edit(ctx, next, func() { next.Annotations = map[string]string{key: "true"} })).To(MatchError(ContainSubstring(hostsUnreachable)), key)
		}
	})

	It("stays within the API server's cost limit", func() {
		Expect(cluster.Edit(ctx, costly, func() {
			slices.Reverse(costly.Spec.Rules)
			for key := range costly.Annotations {
				costly.Annotations[key] = strings.Repeat("y", 1000)
			}
			costly.Annotations[corev1.LastAppliedConfigAnnotation] = "{}"
		})).To(Succeed())
	})

	It("is left to the manager where comparing would cost too much", func() {
		Expect(cluster.Edit(ctx, huge, func() { huge.Labels = map[string]string{"tier": "a"} })).To(Succeed())
		Expect(cluster.Edit(ctx, huge, func() { huge.Spec.IngressClassName = new("a") })).To(MatchError(ContainSubstring(hostsUnreachable)))
		Expect(cluster.Edit(ctx, huge, func() { huge.Annotations[corev1.LastAppliedConfigAnnotation] = "{}" })).To(MatchError(ContainSubstring(hostsUnreachable)))
	})
})

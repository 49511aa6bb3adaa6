// Package invented makes up clusters for the report's tests, benchmark and picture. Only what is stored is
// invented: the verdicts are the product's.
package invented

import (
	"context"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	psa "k8s.io/pod-security-admission/api"
	"sigs.k8s.io/yaml"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/access"
	"github.com/hostfence/hostfence/internal/cli/check"
	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/cli/report"
	"github.com/hostfence/hostfence/internal/cli/suggest"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/settings"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/rulepolicy"
)

// Cluster is read at noon on 1 March 2027. Its methods panic on malformed input.
type Cluster struct {
	*cluster.Snapshot
	Access access.Listing
	pods   []*corev1.Pod
	kinds  map[schema.GroupKind]claims.Kind
}

// New has no tenant.
func New() *Cluster {
	s, err := cluster.New(context.Background(), settings.Flags{}, nil)
	utilruntime.Must(err)
	s.At, s.AllTenants = time.Date(2027, time.March, 1, 12, 0, 0, 0, time.UTC), true
	return &Cluster{Snapshot: s, kinds: claims.KindsByName()}
}

// AddTenant adds a Tenant that is ready, the namespaces that its spec lists, and its bindings. The spec is YAML.
func (c *Cluster) AddTenant(name, spec string) *v1beta3.Tenant {
	t := &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: name}}
	utilruntime.Must(yaml.UnmarshalStrict([]byte(spec), &t.Spec))
	t.Status.Conditions = []metav1.Condition{{Type: v1beta3.ConditionReady, Status: metav1.ConditionTrue}}
	c.Tenants[name] = &cluster.Tenant{Tenant: t, Written: t, Stored: t}
	for _, listed := range tenancy.Namespaces(t) {
		labels := map[string]string{v1beta3.TenantLabel: name, psa.EnforceLevelLabel: string(psa.LevelBaseline)}
		c.Namespaces[listed.Name] = cluster.Namespace{Tenant: name, Stored: true, Labels: labels}
		for _, g := range tenancy.GrantsIn(t, &metav1.ObjectMeta{Name: listed.Name, Labels: labels}) {
			for _, s := range g.Subjects {
				c.Access.Rows = append(c.Access.Rows, access.Row{Tenant: name, Namespace: listed.Name, Kind: s.Kind, Subject: s.Name, Role: string(g.Role), Source: access.FromTenant})
			}
		}
	}
	return t
}

// SetQuota takes figures such as "pods 3/10".
func SetQuota(t *v1beta3.Tenant, name string, figures ...string) {
	t.Spec.Quota, t.Status.Quota = name, &corev1.ResourceQuotaStatus{Hard: corev1.ResourceList{}, Used: corev1.ResourceList{}}
	t.Status.Conditions = append(t.Status.Conditions, metav1.Condition{Type: v1beta3.ConditionQuotaEnforced, Status: metav1.ConditionTrue})
	for _, figure := range figures {
		limited, amounts, _ := strings.Cut(figure, " ")
		used, hard, _ := strings.Cut(amounts, "/")
		t.Status.Quota.Used[corev1.ResourceName(limited)], t.Status.Quota.Hard[corev1.ResourceName(limited)] = resource.MustParse(used), resource.MustParse(hard)
	}
}

// AddIngress adds one that is younger than all others. A namespace that no Tenant lists is outside every tenant.
func (c *Cluster) AddIngress(namespace, name string, hosts ...string) {
	created := metav1.NewTime(c.At.AddDate(-1, 0, 0).Add(time.Duration(len(c.Stored)) * time.Second))
	ingress := &networkingv1.Ingress{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, CreationTimestamp: created}}
	for _, host := range hosts {
		ingress.Spec.Rules = append(ingress.Spec.Rules, networkingv1.IngressRule{Host: host})
	}
	if !c.HasNamespace(namespace) {
		c.Namespaces[namespace] = cluster.Namespace{Stored: true}
	}
	c.Stored = append(c.Stored, c.Extractor.Extract(c.kinds[schema.GroupKind{Group: networkingv1.GroupName, Kind: "Ingress"}], ingress))
}

// AddPod adds one that asks for a quarter of a CPU and 384 MiB.
func (c *Cluster) AddPod(namespace, name, image string) {
	requests := corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("250m"), corev1.ResourceMemory: resource.MustParse("384Mi")}
	c.pods = append(c.pods, &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: image, Resources: corev1.ResourceRequirements{Requests: requests}}}},
	})
}

// Input judges the cluster. only is as in report.Input.
func (c *Cluster) Input(only string) report.Input {
	ctx, s := context.Background(), c.Index("")
	hosts, err := check.Hosts(ctx, s)
	utilruntime.Must(err)
	groups, _ := suggest.Grouping{}.Groups(s)
	suggest.UsesOf(s, groups).MarkDisputed(hosts)
	in := report.Input{State: s, Cluster: "production", Only: only, Hosts: hosts, Access: c.Access, Use: report.Use{}}
	kind, _ := rulepolicy.Find(schema.GroupKind{Kind: "Pod"})
	for _, pod := range c.pods {
		in.Use.Count(pod)
		tenant := s.TenantOf[pod.Namespace]
		for _, v := range check.RulesOf(s, s.Tenant(tenant)).StoredViolations(ctx, kind, pod) {
			in.Breaches = append(in.Breaches, check.Breach{Tenant: tenant, Kind: kind.Kind, Namespace: pod.Namespace, Name: pod.Name, Field: v.Field, Reason: v.Reason, Message: v.String()})
		}
	}
	return in
}

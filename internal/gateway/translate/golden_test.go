package translate_test

import (
	"cmp"
	"flag"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	v1 "sigs.k8s.io/gateway-api/apis/v1"
	"sigs.k8s.io/yaml"

	"github.com/hostfence/hostfence/internal/gateway/nginx"
	"github.com/hostfence/hostfence/internal/gateway/translate"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func findNGINX(t testing.TB) string {
	binary, err := controlplane.FindNGINX(t.Context())
	must(t, err)
	return binary
}

func newWorkdir(t testing.TB) nginx.Workdir {
	// The name of t.TempDir can be too long for the path of a socket.
	dir, err := os.MkdirTemp("", "nginx")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	w, err := nginx.NewWorkdir(findNGINX(t), dir)
	must(t, err)
	return w
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func loopback(http, https uint16) nginx.Settings {
	ip := netip.MustParseAddr("127.0.0.1")
	return nginx.Settings{HTTP: nginx.Address{IP: ip, Port: http}, HTTPS: nginx.Address{IP: ip, Port: https}, Workers: 1}
}

// Each testdata/NAME.yaml is a scenario, with its statuses in NAME.status and its
// nginx.conf in NAME.conf. `go test ./internal/gateway/translate -update` rewrites those.
func TestGolden(t *testing.T) {
	inputs, _ := filepath.Glob("testdata/*.yaml")
	if len(inputs) == 0 {
		t.Fatal("testdata has no scenarios")
	}
	workdir, settings := newWorkdir(t), loopback(10080, 10443)
	empty := masked(nginx.Render(scenario{}.translate(scenario{}.snapshot(t)).Config, settings))
	compare(t, "testdata/empty.conf", empty)

	for _, input := range inputs {
		base := strings.TrimSuffix(input, ".yaml")
		t.Run(filepath.Base(base), func(t *testing.T) {
			text, err := os.ReadFile(input)
			must(t, err)
			var s scenario
			must(t, yaml.UnmarshalStrict(text, &s))
			snap := s.snapshot(t)
			result := s.translate(snap)
			compare(t, base+".status", statuses(t, s, result))

			rendered := nginx.Render(result.Config, settings)
			must(t, workdir.Test(t.Context(), rendered))
			conf := abridged(masked(rendered), empty)
			for _, o := range s.objects(t) {
				if secret, ok := o.(*corev1.Secret); ok && secret.Data != nil {
					conf = strings.ReplaceAll(conf, translate.ParseCertificate(secret).Loaded.ID, "<"+string(o.GetUID())+">")
				}
			}
			compare(t, base+".conf", conf)

			for _, namespace := range snap.Namespaces {
				slices.Reverse(namespace.Objects)
			}
			if again := s.translate(snap); nginx.Render(again.Config, settings).Version != rendered.Version || statuses(t, s, again) != statuses(t, s, result) {
				t.Error("the result depends on the order of the snapshot")
			}

			for _, namespace := range snap.Namespaces {
				for i, o := range namespace.Objects {
					namespace.Objects[i] = translate.Reduce(o, snap.Service.Namespace)
				}
			}
			if again := s.translate(snap); nginx.Render(again.Config, settings).Version != rendered.Version || statuses(t, s, again) != statuses(t, s, result) {
				t.Error("the result depends on a field that Reduce drops")
			}
		})
	}
}

func compare(t *testing.T, file, got string) {
	t.Helper()
	if *update {
		must(t, os.WriteFile(file, []byte(got), 0o644))
	}
	want, err := os.ReadFile(file)
	must(t, err)
	if diff := gocmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s differs (-want +got); if that is intended, run with -update:\n%s", file, diff)
	}
}

func masked(r nginx.Rendered) string {
	return strings.ReplaceAll(string(r.Text), r.Version, "<version>")
}

// abridged puts a name in the place of each part that is exactly as in empty.conf.
func abridged(conf, empty string) string {
	parts := strings.SplitAfter(empty, "\n\n")
	last := len(parts) - 3
	return strings.NewReplacer(
		strings.Join(parts[:last-1], ""), "<preamble>\n",
		parts[last-1], "<no HTTPS listeners>\n",
		parts[last], "<404 for other HTTP hosts>\n",
		parts[last+1], "<404 for other HTTPS hosts>\n",
		parts[last+2], "<version server>\n",
	).Replace(conf)
}

// statuses has a line for each object, with the conditions that are as they should
// be, and under it a line for each that is not.
func statuses(t *testing.T, s scenario, result translate.Result) string {
	var out strings.Builder
	write := func(indent, subject string, conditions []metav1.Condition) {
		var fine, faults string
		for _, c := range conditions {
			if c.ObservedGeneration != generation || c.Message == "" {
				t.Errorf("%s: %+v lacks its generation or its message", subject, c)
			}
			if (c.Status == metav1.ConditionTrue && c.Reason == c.Type) || (c.Status == metav1.ConditionFalse && c.Reason == "NoConflicts") {
				fine += " " + c.Reason
			} else {
				faults += fmt.Sprintf("%s  %s=%s/%s: %s\n", indent, c.Type, c.Status, c.Reason, c.Message)
			}
		}
		out.WriteString(indent + subject + ":" + fine + "\n" + faults)
	}
	listener := func(l v1.ListenerStatus) {
		var kinds []string
		for _, k := range l.SupportedKinds {
			kinds = append(kinds, string(k.Kind))
		}
		write("  ", fmt.Sprintf("listener %s, %d of %v", l.Name, l.AttachedRoutes, kinds), l.Conditions)
	}
	route := func(subject string, parents []v1.RouteParentStatus) {
		if len(parents) == 0 {
			fmt.Fprintf(&out, "%s has no status\n", subject)
		}
		for _, p := range parents {
			if p.ControllerName != translate.ControllerName {
				t.Errorf("%s: the status is signed %q", subject, p.ControllerName)
			}
			parent := strings.TrimSuffix(fmt.Sprintf("%s.%s", p.ParentRef.Name, ptr.Deref(p.ParentRef.SectionName, "")), ".")
			write("", subject+" on "+parent, p.Conditions)
		}
	}
	if result.Class != nil {
		write("", "GatewayClass", result.Class.Conditions)
	}
	for _, g := range s.Gateways {
		status, ours := result.Gateways[types.UID(g.ID)]
		if !ours {
			fmt.Fprintf(&out, "Gateway %s has no status\n", g.ID)
			continue
		}
		var addresses []string
		for _, a := range status.Addresses {
			addresses = append(addresses, a.Value)
		}
		write("", "Gateway "+g.ID+" at "+cmp.Or(strings.Join(addresses, ", "), "no address"), status.Conditions)
		if sets := status.AttachedListenerSets; sets != nil && *sets > 0 {
			fmt.Fprintf(&out, "  %d ListenerSets\n", *sets)
		}
		for _, l := range status.Listeners {
			listener(l)
		}
	}
	for _, r := range s.Routes {
		route("HTTPRoute "+r.ID, result.Routes[types.UID(r.ID)])
	}
	for _, o := range s.Objects {
		id := o.GetUID()
		if translate.RouteStatus(o.Object) != nil {
			route(string(id), result.Routes[id])
		}
		if status, ours := result.ListenerSets[id]; ours {
			write("", string(id), status.Conditions)
			for _, l := range status.Listeners {
				listener(v1.ListenerStatus(l))
			}
		}
		for _, a := range result.TLSPolicies[id] {
			write("", fmt.Sprintf("%s on %s", id, a.AncestorRef.Name), a.Conditions)
		}
	}
	for _, service := range result.Services {
		fmt.Fprintf(&out, "Service %+v %v %v %q %v\n", service.NamespacedName, service.Labels, service.Annotations, service.IP, service.Targets)
	}
	writeIssuance(&out, s, result)
	return out.String()
}

package suggest

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/check"
	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/settings"
)

// checked gives the verdicts on manifests, and the snapshot that they were read into.
func checked(t *testing.T, manifests ...string) (check.Report, *cluster.Snapshot) {
	g := NewWithT(t)
	s, err := cluster.New(t.Context(), settings.Flags{}, nil)
	g.Expect(err).NotTo(HaveOccurred())
	report, _, err := check.Files(t.Context(), s, check.Options{Paths: []string{"-"}, Stdin: strings.NewReader("---\n" + strings.Join(manifests, "\n---\n"))})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(report.Summary.Unreadable).To(BeZero(), "%v", report.Findings)
	return report, s
}

// stateOf reads manifests as if they were a cluster's objects, whose namespaces have these labels.
func stateOf(t *testing.T, labels map[string]map[string]string, manifests ...string) *cluster.State {
	_, s := checked(t, manifests...)
	for _, o := range s.Written {
		s.Stored, s.Namespaces[o.Namespace] = append(s.Stored, o.Object), cluster.Namespace{Stored: true}
	}
	for name := range labels {
		s.Namespaces[name] = cluster.Namespace{Stored: true, Labels: labels[name]}
	}
	s.Written = nil
	return s.Index("")
}

func ingressIn(namespace string, hosts ...string) string {
	return fmt.Sprintf("{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web, namespace: %s}, spec: {rules: [{host: '%s'}]}}",
		namespace, strings.Join(hosts, "'}, {host: '"))
}

func gatewayIn(namespace, host string) string {
	return fmt.Sprintf("{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: edge, namespace: %s}, "+
		"spec: {gatewayClassName: other, listeners: [{name: http, port: 80, protocol: HTTP, hostname: '%s'}]}}", namespace, host)
}

func tenantWith(name, policy string) string {
	return fmt.Sprintf("{apiVersion: tenantoperator.stakater.com/v1beta3, kind: Tenant, metadata: {name: %s}, "+
		"spec: {namespaces: {withoutTenantPrefix: [%[1]s]}, hostValidationConfig: {%s}}}", name, policy)
}

func TestDraftAmongAll(t *testing.T) {
	type config = v1beta3.HostValidationConfig
	fresh := func(allowed, domains string) config {
		list := func(text string) []string { return append([]string(nil), strings.Fields(text)...) }
		return config{Mode: v1beta3.ModeWarn, DenyWildcards: new(true), Allowed: list(allowed), AllowedDomains: list(domains)}
	}
	two := ingressIn("shop", "a.shop.dev", "b.shop.dev")
	const (
		certificate = "{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: web, namespace: shop}, spec: {issuerRef: {kind: ClusterIssuer}, dnsNames: ['*.shop.dev']}}"
		certified   = ` shop/web has "*.shop.dev" for a certificate only, so it gets no grant. Renewal needs none, but creating the object again under Enforce does: name the hosts there, or list the wildcard.`
	)
	for name, c := range map[string]struct {
		cluster []string
		want    config
		notes   []string
	}{
		"one name is listed":                      {[]string{ingressIn("shop", "a.shop.dev")}, fresh("a.shop.dev", ""), nil},
		"several names become the deepest domain": {[]string{ingressIn("shop", "a.eu.shop.dev", "b.eu.shop.dev", "www.shop.dev")}, fresh("www.shop.dev", "eu.shop.dev"), nil},
		"a domain absorbs those under it":         {[]string{ingressIn("shop", "a.eu.shop.dev", "b.eu.shop.dev", "www.shop.dev", "shop.dev")}, fresh("", "shop.dev"), nil},
		"no public suffix is proposed": {
			[]string{ingressIn("shop", "a.co.uk", "b.co.uk", "a.github.io", "b.github.io", "a.kawasaki.jp", "b.kawasaki.jp")},
			fresh("a.co.uk a.github.io a.kawasaki.jp b.co.uk b.github.io b.kawasaki.jp", ""), nil,
		},
		"nor a domain with another group's name": {[]string{two, ingressIn("labs", "x.y.shop.dev")}, fresh("a.shop.dev b.shop.dev", ""), nil},
		"nor one with the platform's listener":   {[]string{two, gatewayIn("edge", "*.shop.dev")}, fresh("a.shop.dev b.shop.dev", ""), nil},
		"nor one that another Tenant is granted": {[]string{two, tenantWith("labs", "allowedDomains: [shop.dev]")}, fresh("a.shop.dev b.shop.dev", ""), nil},
		"a disputed name is left out":            {[]string{two, ingressIn("labs", "a.shop.dev")}, fresh("b.shop.dev", ""), nil},
		"so is one that the platform serves":     {[]string{two, ingressIn("kube-system", "a.shop.dev")}, fresh("b.shop.dev", ""), nil},
		"but not one that it only listens for":   {[]string{two, gatewayIn("edge", "a.shop.dev")}, fresh("a.shop.dev b.shop.dev", ""), nil},
		"a reserved name is listed with a note": {
			[]string{two, tenantWith("labs", "allowed: [a.shop.dev]")}, fresh("a.shop.dev b.shop.dev", ""),
			[]string{`"a.shop.dev" is reserved for tenant "labs". Remove it here if it is theirs.`},
		},
		"a Tenant keeps its grants and its mode": {
			[]string{ingressIn("shop", "a.shop.dev", "new.example.org"), tenantWith("shop", "allowed: [z.dev], allowedDomains: [shop.dev], exclusiveDomains: [own.dev], allowedRegex: 'x[.]dev'")},
			config{Allowed: []string{"z.dev", "new.example.org"}, AllowedDomains: []string{"shop.dev"}, ExclusiveDomains: []string{"own.dev"}, AllowedRegex: "x[.]dev"}, nil,
		},
		"a Tenant that restricted nothing starts in Warn mode": {[]string{two, tenantWith("shop", "")}, fresh("", "shop.dev"), nil},
		"a granted name under another's wildcard is listed too": {
			[]string{ingressIn("shop", "a.shop.dev"), ingressIn("labs", "*.shop.dev"), tenantWith("shop", "allowedDomains: [shop.dev]")},
			config{Allowed: []string{"a.shop.dev"}, AllowedDomains: []string{"shop.dev"}}, nil,
		},
		"an exception that has ended is no grant": {
			[]string{ingressIn("shop", "old.dev"), tenantWith("shop", "allowed: [z.dev], exceptions: [{host: old.dev, until: '2020-01-01T00:00:00Z'}]")},
			config{Allowed: []string{"z.dev"}, Exceptions: []v1beta3.HostException{{Host: "old.dev", Until: "2020-01-01T00:00:00Z"}}},
			[]string{`Ingress shop/web uses "old.dev" by an exception, which is meant to end, so it gets no grant.`},
		},
		"a wildcard in tls alone is no grant": {
			[]string{strings.Replace(ingressIn("shop", "a.shop.dev"), "rules:", "tls: [{hosts: ['*.shop.dev']}], rules:", 1)},
			config{Mode: v1beta3.ModeWarn, Allowed: []string{"a.shop.dev"}},
			[]string{`Ingress shop/web has "*.shop.dev" in spec.tls only, which is no reason to grant it. Name the hosts there before you enforce.`},
		},
		"nor is one in a Certificate": {
			[]string{ingressIn("shop", "a.shop.dev"), certificate}, config{Mode: v1beta3.ModeWarn, Allowed: []string{"a.shop.dev"}}, []string{"Certificate" + certified},
		},
		"nor one in Traefik's tls.domains": {
			[]string{"{apiVersion: traefik.io/v1alpha1, kind: IngressRoute, metadata: {name: web, namespace: shop}, " +
				"spec: {routes: [{match: 'Host(`a.shop.dev`)'}], tls: {domains: [{main: '*.shop.dev'}]}}}"},
			config{Mode: v1beta3.ModeWarn, Allowed: []string{"a.shop.dev"}}, []string{"IngressRoute" + certified},
		},
		"a certified wildcard that takes traffic too is granted": {
			[]string{ingressIn("shop", "*.shop.dev"), certificate}, config{Mode: v1beta3.ModeWarn, Allowed: []string{"*.shop.dev"}}, nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, g := stateOf(t, nil, c.cluster...), NewWithT(t)
			groups, _ := Grouping{}.Groups(s)
			draft := UsesOf(s, groups).DraftAmongAll("shop")
			g.Expect(draft.HostValidationConfig).To(Equal(c.want))
			g.Expect(draft.Notes).To(Equal(c.notes))
		})
	}
}

func TestGroups(t *testing.T) {
	team := func(value string) map[string]string { return map[string]string{"team": value} }
	s := stateOf(t, map[string]map[string]string{
		"a": team("team-a"), "b": team("team-a"), "c": team("Team_A"), "d": team("shop"), "team-a": nil,
		"default": team("team-a"), "kube-public": nil, "ingress-nginx": team("team-a"),
	}, tenantWith("shop", ""), gatewayIn("edge", "a.dev"), gatewayIn("own", "b.dev"), ingressIn("own", "b.dev"))
	groups, notes := Grouping{Label: "team", Exclude: []string{"ingress-*"}}.Groups(s)
	g := NewWithT(t)
	g.Expect(groups).To(Equal(Groups{"a": "team-a", "b": "team-a", "c": "team-a-2", "team-a": "team-a-3", "d": "shop", "shop": "shop", "own": "own"}))
	g.Expect(notes).To(HaveExactElements(
		`Namespace "edge" has Gateways and no routes, so it is left to the platform.`,
		`Tenant "shop" exists, and its members get access to what its draft adds: d.`,
		`These namespaces have no label "team", so each is a group of its own: own, team-a.`))
}

func TestASharedNameIsNotDisputed(t *testing.T) {
	s := stateOf(t, nil, tenantWith("shop", "shared: [a.dev, b.dev]"), tenantWith("labs", "shared: [a.dev]"),
		ingressIn("shop", "a.dev", "b.dev"), ingressIn("labs", "a.dev", "b.dev"))
	NewWithT(t).Expect(UsesOf(s, s.TenantOf).Disputes()).To(ConsistOf(HaveField("Name", BeEquivalentTo("b.dev"))))
}

func TestAGatewaysDNSRecordsAreThePlatforms(t *testing.T) {
	for kind, record := range map[string]string{
		"Service":     "{apiVersion: v1, kind: Service, metadata: {name: lb, namespace: edge, annotations: {external-dns.kubernetes.io/hostname: 'a.shop.dev,*.shop.dev'}}, spec: {}}",
		"DNSEndpoint": "{apiVersion: externaldns.k8s.io/v1alpha1, kind: DNSEndpoint, metadata: {name: lb, namespace: edge}, spec: {endpoints: [{dnsName: a.shop.dev}]}}",
	} {
		t.Run(kind, func(t *testing.T) {
			g, site := NewWithT(t), ingressIn("shop", "a.shop.dev", "b.shop.dev")
			s := stateOf(t, nil, gatewayIn("edge", "*.shop.dev"), record, site, tenantWith("shop", "allowedDomains: [shop.dev]"))
			groups, _ := Grouping{}.Groups(s)
			g.Expect(groups).To(Equal(Groups{"shop": "shop"}))
			g.Expect(UsesOf(s, groups).Disputes()).To(BeEmpty())
			g.Expect(UsesOf(s, groups).DraftAmongAll("shop").Allowed).To(HaveExactElements("a.shop.dev"), "only a listed name wins over the platform's record")

			g.Expect(UsesOf(stateOf(t, nil, record, site), groups).Disputes()).To(ConsistOf(HaveField("Name", BeEquivalentTo("a.shop.dev"))), "without a Gateway, the record is a site")
		})
	}
}

func TestARouteWithoutHostnamesMakesAGatewaysNamespaceATenant(t *testing.T) {
	route := func(namespace, rule string) string {
		return fmt.Sprintf("{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: web, namespace: %s}, "+
			"spec: {parentRefs: [{name: edge}], rules: [%s]}}", namespace, rule)
	}
	s := stateOf(t, nil, strings.Replace(gatewayIn("shop", ""), ", hostname: ''", "", 1), route("shop", "{backendRefs: [{name: web, port: 80}]}"),
		gatewayIn("edge", "*.a.dev"), route("edge", "{filters: [{type: RequestRedirect, requestRedirect: {scheme: https}}]}"))
	groups, _ := Grouping{}.Groups(s)
	g := NewWithT(t)
	g.Expect(groups).To(Equal(Groups{"shop": "shop"}), "a redirect to HTTPS leaves a Gateway the platform's")
	g.Expect(UsesOf(s, groups).DraftAmongAll("shop").AllowCatchAll).To(HaveValue(BeTrue()))
}

func TestADraftAdmitsSnippetsAndPodNames(t *testing.T) {
	s := stateOf(t, nil, "{apiVersion: v1, kind: Service, metadata: {name: db, namespace: shop, annotations: "+
		"{external-dns.kubernetes.io/hostname: db.shop.dev, nginx.org/server-snippets: 'return 200 $host;'}}, spec: {clusterIP: None}}")
	groups, _ := Grouping{}.Groups(s)
	g, draft := NewWithT(t), UsesOf(s, groups).DraftAlone("shop")
	g.Expect(draft.HostValidationConfig).To(Equal(v1beta3.HostValidationConfig{Mode: v1beta3.ModeWarn, AllowCatchAll: new(true), Allowed: []string{"*.db.shop.dev", "db.shop.dev"}}))
	g.Expect(draft.Notes).To(HaveExactElements("Service shop/db can take every host through metadata.annotations[nginx.org/server-snippets]. Without that, allowCatchAll can go."))
}

func TestDraftsPassAStrictCheck(t *testing.T) {
	g := NewWithT(t)
	manifests := []string{ingressIn("shop", "a.shop.dev", "b.shop.dev"), ingressIn("labs", "*.labs.dev"), ingressIn("blog", "blog.labs.dev")}
	s := stateOf(t, map[string]map[string]string{"idle": nil, "spare": nil}, manifests...)
	groups, _ := Grouping{}.Groups(s)
	g.Expect(groups).To(HaveLen(5))
	for group := range groups.Members() {
		draft, err := json.Marshal(UsesOf(s, groups).DraftAmongAll(group).HostValidationConfig)
		g.Expect(err).NotTo(HaveOccurred())
		manifests = append(manifests, tenantWith(group, strings.Trim(string(draft), "{}")))
	}
	report, _ := checked(t, manifests...)
	g.Expect(report.Findings).NotTo(ContainElement(HaveField("Level", Not(Equal(check.Note)))))
}

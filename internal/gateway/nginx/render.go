// Package nginx renders the gateway's model as nginx.conf, and keeps a real NGINX
// running with it.
//
// A request picks a server by its host and a location by its path, which tests the other conditions
// and jumps to the named location of one rule. Every filter is rendered there, and only there.
package nginx

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"maps"
	"slices"
	"text/template"

	"github.com/hostfence/hostfence/internal/gateway/model"
)

//go:embed *.conf.tmpl
var templateFiles embed.FS

var templates = template.Must(template.ParseFS(templateFiles, "*.conf.tmpl"))

const (
	fallbackCertificate = "certs/fallback.pem"
	refusedSocket       = "refused.sock"
	unreadySocket       = "unready.sock"
	versionSocket       = "version.sock"
)

// Rendered is a Config as the text of nginx.conf, and the certificate files that the text names.
type Rendered struct {
	Text []byte
	// Version identifies the text. An NGINX that has loaded it reports it.
	Version string
	// Causes say who asked for it, and come back from Supervisor.Draining. The caller may set them.
	Causes []string

	certificates    map[string]*model.Certificate
	backends        map[routeAddress]string
	drainingWorkers int
	drainingBytes   int64
}

type renderer struct {
	writer
	settings     Settings
	edge         model.Edge
	upstreams    map[string][]string
	certificates map[string]*model.Certificate
}

// Render is deterministic.
func Render(c model.Config, s Settings) Rendered {
	r := &renderer{settings: s, edge: c.Edge, upstreams: map[string][]string{}, certificates: map[string]*model.Certificate{}}
	r.preamble(c)
	r.depth = 1
	r.misdirection(c.Listeners)
	for _, port := range portsWithoutDefault(c.Servers) {
		r.server(model.Server{Port: port})
	}
	for _, server := range c.Servers {
		r.server(server)
	}
	for _, id := range slices.Sorted(maps.Keys(c.Hairpins)) {
		r.hairpinServer(id, c.Hairpins[id])
	}
	for _, name := range slices.Sorted(maps.Keys(r.upstreams)) {
		r.section("upstream "+name, func() { r.lines(r.upstreams[name]...); r.keepAlive() })
	}
	version := fmt.Sprintf("%.8x", sha256.Sum256(r.out.Bytes()))
	r.section("server", func() { r.lines("listen unix:"+versionSocket, "access_log off", "return 200 "+model.Quote(version)) })
	r.out.WriteString("}\n")
	return Rendered{
		Text: r.out.Bytes(), Version: version, certificates: r.certificates, backends: backendsOf(c),
		drainingWorkers: int(c.DrainingWorkers), drainingBytes: c.DrainingBytes,
	}
}

func (r *renderer) preamble(c model.Config) {
	connections, files := r.settings.capacity(c.RequestsPerTenant)
	// The template is fixed and a buffer takes every write, so this cannot fail.
	_ = templates.ExecuteTemplate(&r.out, "main.conf.tmpl", struct {
		Settings
		model.Edge
		ServerNames, Maps                     hashSize
		Connections, Files, StatusUnreachable int
		DotSegment, LineFormat, Peer          string
		Variables, Headers                    []string
		Modules                               []module
		// Hops numbers the entries of X-Forwarded-For that are examined, from its end.
		Hops    []int
		Relayed map[string]string
	}{
		Settings: r.settings, Edge: c.Edge,
		ServerNames: hashSizeFor(serverNames(c)), Maps: hashSizeFor(r.settings.listenerNames(c)),
		Connections: connections, Files: files, StatusUnreachable: model.StatusUnreachable,
		DotSegment: model.DotSegment,
		LineFormat: lineFormat(r.settings.AccessLog, clientVariable(c.Edge)),
		Peer:       peerVariable(c.Edge),
		Variables:  []string{"to", "segments", "replaced", "listener_port", "tenant", "route", "returned", "rule", "resolution", "origin", "credentials", "exposed"},
		Headers:    defaultHeaders(clientHeaders(c.Edge)),
		Modules:    []module{http1, http2},
		Hops:       []int{1, 2, 3, 4},
		Relayed:    relayedVariables(),
	})
}

// certificate returns the file that c is written to.
func (r *renderer) certificate(c *model.Certificate) string {
	if c == nil {
		return fallbackCertificate
	}
	file := "certs/" + c.ID + ".pem"
	r.certificates[file] = c
	return file
}

package nginx

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/hostfence/hostfence/internal/gateway/model"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
)

// portsWithoutDefault returns the ports that have no catch-all server. NGINX would give their unknown hosts to the first server.
func portsWithoutDefault(servers []model.Server) []model.Port {
	ports := []model.Port{{Number: 80}, {Number: 443, TLS: true}}
	seen, hasDefault := map[model.Port]bool{ports[0]: true, ports[1]: true}, map[model.Port]bool{}
	for _, s := range servers {
		if !seen[s.Port] {
			seen[s.Port], ports = true, append(ports, s.Port)
		}
		hasDefault[s.Port] = hasDefault[s.Port] || len(s.Hosts) == 0
	}
	return slices.DeleteFunc(ports, func(p model.Port) bool { return hasDefault[p] })
}

func (r *renderer) server(s model.Server) {
	r.section("server", func() {
		options := ""
		if s.TLS {
			options = " ssl"
		}
		if len(s.Hosts) == 0 {
			options += " default_server backlog=4096"
			if r.edge.ProxyProtocol {
				options += " proxy_protocol"
			}
		}
		address := r.settings.address(s.Port)
		for _, listen := range address.listens(r.settings.IPv6) {
			r.lines("listen " + listen + options)
		}
		for _, host := range s.Hosts {
			r.lines("server_name " + model.Quote(string(host)))
		}
		if s.TLS {
			file := r.certificate(s.Certificate)
			r.lines("ssl_certificate "+file, "ssl_certificate_key "+file)
			r.when("$misdirected", "return 421")
		}
		for _, name := range s.Blocked {
			if name.IsWildcard() {
				r.when("$host ~ "+model.Quote(regexp.QuoteMeta(string(name[1:]))+"$"), "return 404")
			} else {
				r.when("$host = "+model.Quote(string(name)), "return 404")
			}
		}
		if len(s.Matches) == 0 {
			r.lines("return 404")
			return
		}
		r.lines(fmt.Sprint("set $listener_port ", s.Number))
		r.route(s.Port, clientHeaders(r.edge), s.Matches)
	})
}

// hairpinServer answers the proxy's calls to a route service that the gateway serves itself. It trusts their X-Forwarded headers.
func (r *renderer) hairpinServer(id string, matches []model.Match) {
	r.section("server", func() {
		r.lines("listen unix:"+model.HairpinSocket, "server_name "+id, "access_log off", "set $authority "+model.HeaderVariable(model.HostHeader))
		r.lines("set $id "+model.HeaderVariable(model.RequestIDHeader), "set $forwarded_proto $http_x_forwarded_proto")
		client := hairpinHeaders(r.edge)
		r.lines(defaultHeaders(client)...)
		r.lines("error_page 418 = $next", "error_page 500 502 503 504 = @unreachable")
		r.short("location @unreachable", fmt.Sprint("return ", model.StatusUnreachable))
		r.route(model.Port{Number: 443, TLS: true}, client, matches)
	})
}

// misdirection defines $misdirected, which is true if SNI and Host select different listeners.
// A request without SNI, or whose Host selects no listener, is not misdirected.
func (r *renderer) misdirection(listeners map[model.Port][]hostname.Name) {
	var entries []string
	for port, hosts := range listeners {
		for i, host := range hosts {
			entries = append(entries, fmt.Sprintf(`"%s.%d" %d`, cmp.Or(host, "*"), r.settings.address(port).Port, i))
		}
	}
	slices.Sort(entries)
	r.section("map $ssl_server_name.$server_port $by_sni", func() { r.lines("hostnames"); r.lines(entries...) })
	r.block("map $host.$server_port $by_host", func() { r.lines("hostnames"); r.lines(entries...) })
	r.short("map $by_sni:$by_host $other_listener", `"~^(.*):\1$|:$" 0`, "default 1")
	r.short("map $ssl_server_name/$host $misdirected", `"~*^(.*)/\1$|^/" 0`, "default $other_listener")
}

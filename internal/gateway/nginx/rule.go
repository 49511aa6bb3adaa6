package nginx

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"github.com/hostfence/hostfence/internal/gateway/model"
)

// rule renders a rule's named location. Route services and CORS each get a location before it, which jumps to the next.
func (s *locationWriter) rule(name string, rule *model.Rule) {
	first := true
	location := func(name string, body func()) {
		s.block("location "+name, func() {
			if first && rule.Tenant != "" {
				s.lines("set $tenant " + literal(rule.Tenant))
			}
			if first && rule.Route != "" {
				s.lines("set $route " + literal(rule.Route))
			}
			first = false
			body()
		})
	}
	if rule.Guard != nil && rule.CORS != nil {
		// The origin is tested first, so that a route service's refusal has the headers too.
		location(name, func() { s.origin(rule.CORS); s.lines(jump(name + ".guarded")...) })
		name += ".guarded"
	}
	if rule.Guard != nil {
		location(name, func() { s.guard(rule, name+".passed") })
		name += ".passed"
	}
	if rule.CORS != nil {
		location(name, func() {
			if rule.Guard == nil {
				s.origin(rule.CORS)
			}
			s.when("$preflight", jump(name+".preflight")...)
			s.lines(jump(name + ".actual")...)
		})
		location(name+".preflight", func() { s.preflight(rule.CORS) })
		name += ".actual"
	}
	groups := byForwarding(rule.Backends)
	switch {
	case rule.Redirect != nil:
		location(name, func() { s.redirect(rule) })
	case len(groups) <= 1:
		location(name, func() { s.pass(rule, rule.Backends) })
	default:
		location(name, func() { s.split(name, groups) })
		for i, group := range groups {
			location(fmt.Sprint(name, ".", i), func() { s.pass(rule, group) })
		}
	}
}

func (s *locationWriter) redirect(rule *model.Rule) {
	to := rule.Redirect
	scheme, port := to.Scheme, to.Port
	if scheme == "" {
		scheme, port = map[bool]string{false: "http", true: "https"}[s.port.TLS], cmp.Or(port, s.port.Number)
	}
	origin := cmp.Or(to.Scheme, "$forwarded_proto") + "://" + cmp.Or(string(to.Host), "$name")
	if port != 0 && port != map[string]int32{"http": 80, "https": 443}[scheme] {
		origin += fmt.Sprint(":", port)
	}
	s.lines(addHeaders(slices.Concat(guardCookies(rule.Guard), corsHeaders(rule.CORS), edited(nil, rule.Response)))...)
	target := cmp.Or(s.editedPath(rule.Path), "$request_uri")
	s.lines(fmt.Sprintf("return %d %s", to.Status, model.Quote(origin+target)))
}

// editedPath returns the expression for the edited path and the query, or "" if there is no edit. It may write a directive first.
func (s *locationWriter) editedPath(edit *model.PathEdit) string {
	switch {
	case edit == nil:
		return ""
	case !edit.Prefix:
		return model.Escape(edit.With) + "$is_args$args"
	case edit.Segments > 0:
		s.lines("set $replaced " + strings.Repeat("x", edit.Segments))
	}
	if edit.With == "" {
		return "$rooted_rest"
	}
	return model.Escape(edit.With) + "$rest"
}

// pass sends the request to backends that have the same Forwarding.
func (s *locationWriter) pass(rule *model.Rule, backends []model.Backend) {
	if status := failureStatus(rule, backends); status != 0 {
		s.lines(append(addHeaders(corsHeaders(rule.CORS)), fmt.Sprint("return ", status))...)
		return
	}
	t, m := backends[0].Forwarding, http1
	if t.HTTP2 {
		m = http2
	}
	if rule.Guard != nil || rule.CORS != nil || len(rule.Request)+len(rule.Response)+len(t.Request)+len(t.Response) > 0 {
		request := edited(guardedHeaders(s.client, rule.Guard), slices.Concat(rule.Request, t.Request))
		response := edited(corsHeaders(rule.CORS), slices.Concat(rule.Response, t.Response))
		s.lines(m.headers(request, append(response, guardCookies(rule.Guard)...))...)
	}
	s.timeouts(m, rule.Timeout)
	if t.TLS != nil {
		s.lines(m.directives("ssl_verify on", "ssl_verify_depth 5", "ssl_trusted_certificate "+s.certificate(t.TLS.Roots),
			"ssl_name "+model.Quote(string(t.TLS.Name)), "ssl_server_name on")...)
	}
	target := m.scheme(t.TLS != nil) + s.upstream(backends)
	if path := s.editedPath(rule.Path); path != "" {
		target = model.Quote(target + path)
	}
	s.lines(m.directives("pass " + target)...)
}

// failureStatus returns the status to answer with if none of the backends has an address, and otherwise 0.
func failureStatus(rule *model.Rule, backends []model.Backend) int {
	if slices.ContainsFunc(backends, func(b model.Backend) bool { return len(b.Addresses) > 0 }) {
		return 0
	}
	if rule.GRPC || slices.ContainsFunc(backends, func(b model.Backend) bool { return b.Unready }) {
		return http.StatusServiceUnavailable
	}
	return http.StatusInternalServerError
}

const (
	connectTimeout = 5 * time.Second
	// maxTimeout stands in for no limit. It is close to the most that NGINX's timers hold.
	maxTimeout = 24 * 24 * time.Hour
)

func (s *locationWriter) timeouts(m module, limit *time.Duration) {
	d := min(cmp.Or(ptr.Deref(limit, time.Hour), maxTimeout), maxTimeout)
	if m == http2 {
		// A gRPC client may keep its side of a stream open and silent, or leave the other side unread. Other clients get a minute.
		pause := max(d, time.Hour).Milliseconds()
		s.lines(fmt.Sprintf("client_body_timeout %dms", pause), fmt.Sprintf("send_timeout %dms", pause))
	}
	if limit == nil {
		return
	}
	s.lines(m.directives(
		fmt.Sprintf("connect_timeout %dms", min(d, connectTimeout).Milliseconds()),
		fmt.Sprintf("send_timeout %dms", d.Milliseconds()),
		fmt.Sprintf("read_timeout %dms", d.Milliseconds()),
	)...)
}

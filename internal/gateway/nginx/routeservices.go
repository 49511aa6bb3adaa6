package nginx

import (
	"fmt"
	"slices"

	"github.com/hostfence/hostfence/internal/gateway/model"
)

// guard asks the route-service proxy about the request, as model/binding.go describes, and goes on to the location
// passed if it approves. It jumps with try_files, because "return" would run before auth_request.
func (s *locationWriter) guard(rule *model.Rule, passed string) {
	g := rule.Guard
	fromAnswer := func(variable, name string) {
		s.lines("auth_request_set " + variable + " $upstream_" + model.HeaderVariable(name)[1:])
	}
	s.lines("set $rule "+g.Binding, "auth_request ask")
	fromAnswer("$token", model.TokenHeader)
	fromAnswer("$resolution", model.ResolutionHeader)
	if g.Signed {
		fromAnswer("$returned", model.ReturnedHeader)
		s.lines("auth_request_set $id $first_id")
		for i := range model.ClientHeaders() {
			fromAnswer(fmt.Sprint("$signed_client", i), fmt.Sprint(model.ClientHeader, i))
		}
	}
	for i := range g.Headers {
		fromAnswer(fmt.Sprint("$value", i), fmt.Sprint(model.ValueHeader, i))
	}
	for _, h := range guardCookies(g) {
		for i, variable := range h.values {
			fromAnswer(variable, fmt.Sprint(model.CookieHeader, i))
		}
	}
	proxy := "@proxy"
	if rule.CORS != nil {
		proxy = "@proxy.cors"
	}
	s.lines(addHeaders(corsHeaders(rule.CORS))...)
	s.lines("error_page 401 = "+proxy, "try_files /none "+passed)
}

// guardedHeaders are the request headers that the gateway sets or removes for a rule's backends. g may be nil.
func guardedHeaders(client []header, g *model.Guard) []header {
	headers := slices.Clone(client)
	if g == nil {
		return headers
	}
	if g.Signed {
		headers = append(headers, header{name: model.ForwardedURLHeader}, header{name: model.SignatureHeader}, header{name: model.MetadataHeader})
		for i, name := range model.ClientHeaders() {
			findOrAdd(&headers, name).values = []string{fmt.Sprint("$signed_client", i)}
		}
	}
	for i, name := range g.Headers {
		*findOrAdd(&headers, name) = header{name: name, values: []string{fmt.Sprint("$value", i)}}
	}
	return headers
}

// guardCookies are the cookies that route services add to the response. g may be nil. NGINX leaves out one whose variable is empty.
func guardCookies(g *model.Guard) []header {
	if g == nil || !g.Cookies {
		return nil
	}
	h := header{name: "Set-Cookie", kept: true}
	for i := range model.MaxCookies {
		h.values = append(h.values, fmt.Sprint("$set_cookie", i))
	}
	return []header{h}
}

// proxyLocations writes the locations through which a server's guarded rules reach the proxy. No client can request "ask": it lacks the slash.
func (s *locationWriter) proxyLocations() {
	forwarded := func(own ...string) {
		for _, h := range s.client {
			value := `""`
			if len(h.values) > 0 {
				value = h.values[0]
			}
			s.lines("proxy_set_header " + h.name + " " + value)
		}
		s.lines(http1.directives(own...)...)
		s.lines("proxy_next_upstream off")
	}
	s.block("location = ask", func() {
		s.lines("internal")
		forwarded("set_header "+model.RuleHeader+" $rule", "set_header "+model.TokenHeader+` ""`,
			"set_header "+model.MethodHeader+" $request_method", "set_header "+model.URIHeader+" $request_uri",
			`set_header Connection ""`, `set_header Content-Length ""`, "pass_request_body off", "pass http://route_services/")
	})
	relay := func(name string, cors *model.CORS) {
		s.block("location "+name, func() {
			forwarded("set_header "+model.RuleHeader+` ""`, "set_header "+model.TokenHeader+" $token",
				"set_header Connection $upgrading", "set_header Upgrade $upgrade", "pass http://route_services")
			s.lines(http1.responseHeaders(corsHeaders(cors))...)
		})
	}
	relay("@proxy", nil)
	if slices.ContainsFunc(s.rules, func(rule *model.Rule) bool { return rule.Guard != nil && rule.CORS != nil }) {
		relay("@proxy.cors", &model.CORS{})
	}
}

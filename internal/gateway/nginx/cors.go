package nginx

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/hostfence/hostfence/internal/gateway/model"
)

// originsPerTest is how many of the longest patterns fit into one token.
const originsPerTest = 6

// origin sets the variables of corsHeaders if the origin is allowed.
func (s *locationWriter) origin(c *model.CORS) {
	allowed := []string{"set $origin $http_origin"}
	if c.Credentials {
		allowed = append(allowed, "set $credentials true")
	}
	for patterns := range slices.Chunk(c.Origins, originsPerTest) {
		s.when("$http_origin ~* "+model.Quote("^(?:"+strings.Join(patterns, "|")+")$"), allowed...)
	}
	if c.Expose != "" {
		s.when(`$origin != ""`, "set $exposed "+literal(c.Expose))
	}
}

// ambiguous writes the location that refuses an ambiguous path. A request for a CORS rule first goes on as far as the rule's
// first location, which sets the variables of corsHeaders and serves nothing. Its next jump leads back here.
func (s *locationWriter) ambiguous() {
	if !slices.ContainsFunc(s.rules, func(rule *model.Rule) bool { return rule.CORS != nil }) {
		s.short("location @ambiguous", "return 400")
		return
	}
	s.block("location @ambiguous", func() {
		s.lines(addHeaders(corsHeaders(&model.CORS{}))...)
		s.lines("error_page 418 = $to")
		s.when(`$to ~ "^@(?:shorter|cors[0-9]+)$"`, "return 418")
		s.lines("return 400")
	})
}

// optionsTiers has the matches whose only condition beside the path is the method OPTIONS.
func optionsTiers(matches []model.Match) []tier {
	var options []model.Match
	for _, m := range matches {
		if m.Method == http.MethodOptions && m.Conditions() == 1 {
			options = append(options, m)
		}
	}
	return tiersOf(options)
}

// takesPreflights reports whether a preflight meets the match by the method and the headers that it asks for. A rule for
// OPTIONS that covers the path keeps its preflights, since that is how a tenant exempts them from a login.
func (s *locationWriter) takesPreflights(m model.Match) bool {
	return m.Rule.CORS != nil && !slices.ContainsFunc(s.options, func(t tier) bool { return t.first(location{m.Path, m.Exact}) != nil })
}

// corsHeaders replace a backend's own, and are the same variables for every rule. NGINX leaves out those whose variable is empty.
func corsHeaders(c *model.CORS) []header {
	if c == nil {
		return nil
	}
	return []header{
		{name: "Access-Control-Allow-Origin", values: []string{"$origin"}},
		{name: "Access-Control-Allow-Credentials", values: []string{"$credentials"}},
		{name: "Access-Control-Expose-Headers", values: []string{"$exposed"}},
		{name: "Vary", kept: true, values: []string{"Origin"}},
	}
}

func (s *locationWriter) preflight(c *model.CORS) {
	// With headers of its own, the block inherits none of those below.
	s.when(`$origin = ""`, "add_header Vary Origin always", "return 204")
	headers := corsHeaders(c)
	allow := func(name, list, asked string) {
		// A browser that sends credentials takes "*" literally.
		if list == "*" {
			headers = append(headers, header{name: name, values: []string{asked}})
		} else if list != "" {
			headers = append(headers, header{name: name, values: []string{literal(list)}})
		}
	}
	allow("Access-Control-Allow-Methods", c.Methods, "$http_access_control_request_method")
	allow("Access-Control-Allow-Headers", c.Headers, "$http_access_control_request_headers")
	allow("Access-Control-Max-Age", fmt.Sprint(c.MaxAge), "")
	s.lines(append(addHeaders(headers), "return 204")...)
}

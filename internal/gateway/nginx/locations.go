package nginx

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/hostfence/hostfence/internal/gateway/model"
)

// locationWriter renders the locations of one server.
//
// NGINX picks the longest location and never falls back to a shorter one. Repeating the matches of the shorter prefixes in each location
// would make the text grow quadratically. So a location that matches nothing jumps to @shorter, which has each of them once.
type locationWriter struct {
	*renderer
	port model.Port
	// client has the server's clientHeaders.
	client []header
	tiers  []tier
	// options has the matches for OPTIONS alone.
	options []tier
	// numbers has the path groups that @shorter needs. $turnN holds the number of the group to try next in tier N.
	numbers map[*pathGroup]int
	rules   []*model.Rule
	names   map[*model.Rule]string
}

// route renders the matches, which are in order of precedence, and their rules.
func (r *renderer) route(port model.Port, client []header, matches []model.Match) {
	s := &locationWriter{
		renderer: r, port: port, client: client, tiers: tiersOf(matches), options: optionsTiers(matches),
		numbers: map[*pathGroup]int{}, names: map[*model.Rule]string{},
	}
	for _, l := range locationsOf(s.tiers) {
		s.block("location "+l.modifier()+model.Quote(l.path), func() { s.location(l) })
	}
	s.shorter()
	s.ambiguous()
	for _, rule := range s.rules {
		s.rule(s.names[rule], rule)
	}
	if slices.ContainsFunc(s.rules, func(rule *model.Rule) bool { return rule.Guard != nil }) {
		s.proxyLocations()
	}
}

// location tests the matches for the location's own path, and leaves those for shorter prefixes to @shorter.
func (s *locationWriter) location(l location) {
	path := strings.TrimSuffix(l.path, "/")
	if segments := strings.Count(path, "/"); segments > 0 {
		s.lines("set $segments " + strings.Repeat("x", segments))
	}
	var continued []string
	for _, t := range s.tiers {
		c := t.first(l)
		for ; c != nil && continued == nil && (len(c.conditional) == 0 || c.exact || c.path == path); c = t.after(c) {
			s.test(c.conditional, "")
			if c.otherwise != nil {
				s.lines(s.answer(c.otherwise)...)
				return
			}
		}
		if c != nil {
			continued = append(continued, s.continueAt(c))
		}
	}
	if continued == nil {
		s.lines(s.answer(nil)...)
	} else {
		s.lines(append(continued, jump("@shorter")...)...)
	}
}

// continueAt returns the directive that makes @shorter try the group next within its tier.
func (s *locationWriter) continueAt(c *pathGroup) string {
	if s.numbers[c] == 0 {
		s.numbers[c] = len(s.numbers) + 1
	}
	return fmt.Sprintf("set $turn%d %d", c.tier, s.numbers[c])
}

// shorter writes @shorter. The longest prefix comes first, so that a group that matches nothing can select one further down.
func (s *locationWriter) shorter() {
	if len(s.numbers) == 0 {
		return
	}
	s.block("location @shorter", func() {
		for _, t := range s.tiers {
			for _, c := range t.longestFirst() {
				if s.numbers[c] == 0 {
					continue
				}
				s.test(c.conditional, fmt.Sprintf("$turn%d != %d", c.tier, s.numbers[c]))
				if selected := fmt.Sprintf("$turn%d = %d", c.tier, s.numbers[c]); c.otherwise != nil {
					s.when(selected, s.answer(c.otherwise)...)
				} else if next := t.after(c); next != nil {
					s.when(selected, s.continueAt(next))
				}
			}
		}
		s.lines(s.answer(nil)...)
	})
}

// test jumps to the rule of the first match whose conditions hold. All are skipped if the condition skipIf, which may be empty, holds.
func (s *locationWriter) test(matches []model.Match, skipIf string) {
	for _, m := range matches {
		s.lines("set $match 1")
		s.conditions(m)
		if skipIf != "" {
			s.mismatch(skipIf)
		}
		s.when("$match", s.answer(m.Rule)...)
	}
}

func (s *locationWriter) mismatch(condition string) { s.when(condition, "set $match 0") }

// conditions sets $match to 0 if the request does not meet the match.
func (s *locationWriter) conditions(m model.Match) {
	preflights := s.takesPreflights(m)
	if m.Method != "" {
		variable := "$request_method"
		if preflights && m.Method != http.MethodOptions {
			variable = "$asked_method"
		}
		s.mismatch(variable + " != " + model.Quote(m.Method))
	}
	if m.GRPCMethod != "" {
		s.mismatch("$uri !~ " + model.Quote(model.GRPCMethodPattern(m.GRPCMethod)))
	}
	for _, h := range m.Headers {
		variable := model.HeaderVariable(h.Name)
		if variable == "$http_host" {
			variable = "$authority"
		}
		if preflights {
			// A preflight has the header's name and not its value.
			s.lines("set $header " + variable)
			s.when("$asked_headers ~* "+model.Quote("(?:^|[, ])"+h.Name+"(?:[, ]|$)"), "set $header "+literal(h.Value))
			variable = "$header"
		}
		s.mismatch(variable + " != " + model.Quote(h.Value))
	}
	for _, q := range m.Query {
		s.mismatch("$args !~ " + model.Quote(model.QueryPattern(q)))
	}
}

// answer returns the directives that jump to the rule, or that answer 404 if it is nil.
func (s *locationWriter) answer(rule *model.Rule) []string {
	if rule == nil {
		return []string{"return 404"}
	}
	if s.names[rule] == "" {
		s.rules = append(s.rules, rule)
		s.names[rule] = fmt.Sprint("@rule", len(s.rules))
		if rule.CORS != nil { // @ambiguous tells these by their name.
			s.names[rule] = fmt.Sprint("@cors", len(s.rules))
		}
	}
	return jump(s.names[rule])
}

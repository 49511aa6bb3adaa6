package translate

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"k8s.io/utils/ptr"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/internal/gateway/model"
)

// applyFilters translates a rule's filters and timeouts, which have passed the support table.
func applyFilters(rule *model.Rule, spec v1.HTTPRouteRule) {
	rule.Request, rule.Response = headerEdits(spec.Filters)
	for _, f := range spec.Filters {
		switch f.Type {
		case redirect:
			to := f.RequestRedirect
			rule.Redirect = &model.Redirect{
				Status: ptr.Deref(to.StatusCode, 302), Scheme: ptr.Deref(to.Scheme, ""),
				Host: nameOf(ptr.Deref(to.Hostname, "")), Port: ptr.Deref(to.Port, 0),
			}
			rule.Path = pathEdit(to.Path, spec.Matches)
		case rewrite:
			if host := f.URLRewrite.Hostname; host != nil {
				rule.Request = append(rule.Request, model.HeaderEdit{Pair: model.Pair{Name: "Host", Value: string(nameOf(*host))}})
			}
			rule.Path = pathEdit(f.URLRewrite.Path, spec.Matches)
		case cors:
			rule.CORS = corsOf(*f.CORS)
		}
	}
	rule.Timeout = timeoutOf(ptr.Deref(spec.Timeouts, v1.HTTPRouteTimeouts{}))
}

func headerEdits(filters []v1.HTTPRouteFilter) (request, response []model.HeaderEdit) {
	for _, f := range filters {
		switch f.Type {
		case requestHeaders:
			request = editsOf(f.RequestHeaderModifier)
		case responseHeaders:
			response = editsOf(f.ResponseHeaderModifier)
		}
	}
	return request, response
}

func editsOf(f *v1.HTTPHeaderFilter) (all []model.HeaderEdit) {
	if f == nil {
		return nil
	}
	for _, name := range f.Remove {
		all = append(all, model.HeaderEdit{Pair: model.Pair{Name: name}})
	}
	// Of several entries for one name, Gateway API counts the first.
	for _, h := range slices.Backward(f.Set) {
		all = append(all, model.HeaderEdit{Pair: model.Pair{Name: string(h.Name), Value: h.Value}})
	}
	for _, h := range f.Add {
		all = append(all, model.HeaderEdit{Pair: model.Pair{Name: string(h.Name), Value: h.Value}, Add: true})
	}
	return all
}

func pathEdit(spec *v1.HTTPPathModifier, matches []v1.HTTPRouteMatch) *model.PathEdit {
	switch {
	case spec == nil:
		return nil
	case spec.Type == v1.FullPathHTTPPathModifier:
		return &model.PathEdit{With: cmp.Or(*spec.ReplaceFullPath, "/")}
	}
	edit := &model.PathEdit{Prefix: true, With: strings.TrimRight(*spec.ReplacePrefixMatch, "/")}
	for _, m := range matches { // There is at most one.
		prefix, _ := model.CheckPath(pathValue(m))
		edit.Segments = strings.Count(strings.TrimSuffix(prefix, "/"), "/")
	}
	return edit
}

// validCORS returns the CORS filter of a rule that answers 500, so that a page can read that answer. It is nil unless that filter is valid.
func (r *route) validCORS(spec v1.HTTPRouteRule) *model.CORS {
	filters := filter(spec.Filters, func(f v1.HTTPRouteFilter) bool { return f.Type == cors })
	if len(filters) == 0 || len(r.support.checkFilters("", v1.HTTPRouteRule{Filters: filters})) > 0 {
		return nil
	}
	return corsOf(*filters[0].CORS)
}

// defaultMaxAge is Gateway API's, in seconds.
const defaultMaxAge = 5

func corsOf(spec v1.HTTPCORSFilter) *model.CORS {
	c := &model.CORS{
		Credentials: ptr.Deref(spec.AllowCredentials, false), MaxAge: cmp.Or(spec.MaxAge, defaultMaxAge),
		Methods: tokenList(spec.AllowMethods), Headers: tokenList(spec.AllowHeaders), Expose: tokenList(spec.ExposeHeaders),
	}
	for _, origin := range spec.AllowOrigins {
		pattern, _ := model.OriginPattern(string(origin))
		c.Origins = append(c.Origins, pattern)
	}
	return c
}

func tokenList[S ~string](tokens []S) string {
	if slices.Contains(tokens, "*") {
		return "*"
	}
	return strings.Join(toStrings(tokens), ", ")
}

func toStrings[S ~string](typed []S) (all []string) {
	for _, s := range typed {
		all = append(all, string(s))
	}
	return all
}

// timeoutOf returns the shorter of the request and backendRequest timeouts, or nil if neither is set. Zero is no limit.
func timeoutOf(spec v1.HTTPRouteTimeouts) (shortest *time.Duration) {
	for _, text := range []*v1.Duration{spec.Request, spec.BackendRequest} {
		if text == nil {
			continue
		}
		if d, _ := time.ParseDuration(string(*text)); shortest == nil || *shortest == 0 || (d > 0 && d < *shortest) {
			shortest = &d
		}
	}
	return shortest
}

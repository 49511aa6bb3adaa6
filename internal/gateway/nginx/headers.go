package nginx

import (
	"slices"
	"strings"
	"sync"

	"github.com/hostfence/hostfence/internal/gateway/model"
)

// module is the NGINX module that talks to a backend. Their directives differ only in the prefix.
type module string

const (
	http1 module = "proxy"
	http2 module = "grpc"
)

func (m module) directives(names ...string) (all []string) {
	for _, name := range names {
		all = append(all, string(m)+"_"+name)
	}
	return all
}

func (m module) scheme(tls bool) string {
	scheme := map[module]string{http1: "http", http2: "grpc"}[m]
	if tls {
		scheme += "s"
	}
	return scheme + "://"
}

// header says what is sent under one name.
type header struct {
	name string
	// kept is true if the values that arrived are sent too, before the others.
	kept bool
	// values are tokens of nginx.conf: variables, or quoted text.
	values []string
}

// findOrAdd returns the header of that name. If there is none, it adds one that keeps the values that arrived.
func findOrAdd(headers *[]header, name string) *header {
	i := slices.IndexFunc(*headers, func(h header) bool { return strings.EqualFold(h.name, name) })
	if i < 0 {
		// NGINX has one variable for X-User and X_User, so keeping one would bring back what arrived as the other.
		replaced := slices.ContainsFunc(*headers, func(h header) bool { return !h.kept && model.HeaderVariable(h.name) == model.HeaderVariable(name) })
		i, *headers = len(*headers), append(*headers, header{name: name, kept: !replaced})
	}
	return &(*headers)[i]
}

func edited(headers []header, edits []model.HeaderEdit) []header {
	for _, edit := range edits {
		h := findOrAdd(&headers, edit.Name)
		if !edit.Add {
			h.kept, h.values = false, nil
		}
		if edit.Value != "" {
			h.values = append(slices.Clip(h.values), literal(edit.Value))
		}
	}
	return headers
}

// headers returns the directives for a location's headers. NGINX drops all inherited header directives in a
// location that has one of its own, so they begin with the include of the fixed ones.
func (m module) headers(request, response []header) []string {
	all, dropped := []string{"include " + m.include()}, droppedHeaders()
	for _, h := range request {
		values := h.values
		if h.kept {
			values = append([]string{model.HeaderVariable(h.name)}, values...)
		} else if len(values) == 0 {
			values = []string{`""`}
		}
		for _, value := range values {
			all = append(all, m.directives("set_header "+model.Quote(h.name)+" "+value)...)
		}
		// Some servers treat X_User as X-User, so remove that spelling too. The include may have done so.
		spelled := strings.ReplaceAll(h.name, "-", "_")
		if spelled != h.name && !slices.Contains(dropped, spelled) {
			all = append(all, m.directives("set_header "+model.Quote(spelled)+` ""`)...)
		}
	}
	return append(all, m.responseHeaders(response)...)
}

// responseHeaders returns the directives that change an upstream's answer.
func (m module) responseHeaders(response []header) (all []string) {
	for _, h := range response {
		if !h.kept {
			all = append(all, m.directives("hide_header "+model.Quote(h.name))...)
		}
	}
	return append(all, addHeaders(response)...)
}

func addHeaders(response []header) (all []string) {
	for _, h := range response {
		for _, value := range h.values {
			all = append(all, "add_header "+model.Quote(h.name)+" "+value+" always")
		}
	}
	return all
}

// include is the file in the Workdir that has the fixed headers.
func (m module) include() string { return string(m) + "-headers.conf" }

// fixedHeaders is the content of the include: what no filter can change.
func (m module) fixedHeaders() []byte {
	var w writer
	if m == http1 {
		w.lines(m.directives("set_header Connection $upgrading", "set_header Upgrade $upgrade")...)
	}
	for _, name := range droppedHeaders() {
		w.lines(m.directives("set_header " + name + ` ""`)...)
	}
	for _, name := range []string{model.ResolutionHeader, model.SignatureHeader, model.MetadataHeader} {
		w.lines(m.directives("hide_header " + name)...)
	}
	return w.out.Bytes()
}

// droppedHeaders are the names that no backend gets from a client. The result is shared, so it must not be changed.
//
// NGINX keeps these and clientHeaders in a table whose size cannot be set for gRPC, and warns unless their hashes happen to fit.
// They do, but one more or another name may not: TestNGINXWarnsOfNothing tells.
var droppedHeaders = sync.OnceValue(func() []string {
	dropped := []string{"Content_Length", "Transfer_Encoding"}
	for _, h := range clientHeaders(model.Edge{}) {
		dropped = append(dropped, spellings(h.name)[1:]...)
	}
	for _, name := range []string{model.ForwardedURLHeader, model.SignatureHeader, model.MetadataHeader} {
		dropped = append(dropped, strings.ReplaceAll(name, "-", "_"))
	}
	for _, name := range []string{model.RuleHeader, model.MethodHeader, model.URIHeader, model.TokenHeader, model.HostHeader} {
		dropped = append(dropped, spellings(name)...)
	}
	return dropped
})

// spellings returns the name, and then every way to write it with underscores for hyphens.
func spellings(name string) []string {
	head, tail, found := strings.Cut(name, "-")
	if !found {
		return []string{name}
	}
	var all []string
	for _, rest := range spellings(tail) {
		all = append(all, head+"-"+rest, head+"_"+rest)
	}
	return all
}

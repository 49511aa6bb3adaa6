package nginx

import (
	"bytes"
	"strconv"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/hostfence/hostfence/internal/gateway/model"
)

// appendJSON appends the access log's line. backend is a model.Backend's Name, which needs no escaping.
func (l *requestLine) appendJSON(b []byte, backend string) []byte {
	field := func(before string, n int) { b = append(append(b, before...), l[n]...) }
	number := func(before string, n int) { b = strconv.AppendInt(append(b, before...), digits(l[n]), 10) }
	field(`{"time":"`, fieldTime)
	field(`","client":"`, fieldClient)
	field(`","host":"`, fieldHost)
	field(`","method":"`, fieldMethod)
	field(`","path":"`, fieldPath)
	number(`","status":`, fieldStatus)
	number(`,"bytes":`, fieldBodyBytes)
	field(`,"seconds":`, fieldSeconds)
	field(`,"upstream":"`, fieldUpstream)
	field(`","routeService":"`, fieldResolution)
	field(`","tenant":"`, fieldTenant)
	field(`","route":"`, fieldRoute)
	b = append(append(b, `","backend":"`...), backend...)
	field(`","userAgent":"`, fieldUserAgent)
	field(`","requestId":"`, fieldRequestID)
	if len(l[fieldGRPCStatus]) > 0 {
		field(`","grpcStatus":"`, fieldGRPCStatus)
	}
	b = append(b, "\"}\n"...)
	// NGINX passes on bytes that are not UTF-8, for which a strict reader would refuse the line.
	if !utf8.Valid(b) {
		return bytes.ToValidUTF8(b, []byte(string(utf8.RuneError)))
	}
	return b
}

// backendRetention is how long a backend's name is kept after it has left the configuration, for the requests that old workers finish.
const backendRetention = time.Minute

// routeAddress is an address that a route sends requests to. Headless Services can share an address, so it alone names no backend.
type routeAddress struct{ route, address string }

func backendsOf(c model.Config) map[routeAddress]string {
	names := map[routeAddress]string{}
	for rule := range c.Rules() {
		for _, b := range rule.Backends {
			for _, address := range b.Addresses {
				names[routeAddress{rule.Route, address.String()}] = b.Name
			}
		}
	}
	return names
}

// backendNames tells which backend a request went to. NGINX knows only the address.
type backendNames struct {
	mu    sync.Mutex
	names map[routeAddress]backendName
}

type backendName struct {
	name    string
	retired time.Time
}

// update adds the names that NGINX is about to load, and forgets those that have been unused for longer than backendRetention.
func (b *backendNames) update(loading map[routeAddress]string, now time.Time) {
	names := make(map[routeAddress]backendName, len(loading))
	for key, name := range loading {
		names[key] = backendName{name: name}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for key, old := range b.names {
		if old.retired.IsZero() {
			old.retired = now
		}
		if _, current := names[key]; !current && now.Sub(old.retired) <= backendRetention {
			names[key] = old
		}
	}
	b.names = names
}

// name is empty if no backend was called.
func (b *backendNames) name(route, address []byte) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.names[routeAddress{string(route), string(address)}].name
}

// Package routeservice is the proxy behind NGINX that sends requests through route
// services. It passes no request to an application: NGINX does, once the proxy lets it.
package routeservice

import (
	"context"
	"fmt"
	"maps"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/internal/gateway/model"
)

// Proxy answers NGINX for guarded rules, as model/binding.go describes. It trusts what NGINX says of the rule, the host and the client.
type Proxy struct {
	options Options
	keyring *Keyring
	hairpin *http.Transport
	// solvers dials the backends of ACME challenges, whose addresses the translation has checked.
	solvers *http.Transport
	buffers buffers
	log     logr.Logger
	pending pendingAnswers

	callCount, failureCount *prometheus.CounterVec

	mu       sync.RWMutex
	bindings map[string]activeBinding
}

// NewProxy returns a proxy without bindings.
func NewProxy(o Options, keys *Keyring, log logr.Logger, registry prometheus.Registerer) *Proxy {
	factory := promauto.With(registry)
	return &Proxy{
		options: o, keyring: keys, hairpin: o.hairpinTransport(), solvers: o.transport(&net.Dialer{}), log: log, bindings: map[string]activeBinding{},
		pending: pendingAnswers{waiting: map[string]*pendingAnswer{}},
		callCount: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "hostfence_route_service_calls_total",
			Help: "Calls to route services, by the calling tenant and the way they went (Internal or External).",
		}, []string{"tenant", "resolution"}),
		failureCount: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "hostfence_route_service_failures_total",
			Help: "Requests for bound rules that the gateway had to answer itself, by reason.",
		}, []string{"reason"}),
	}
}

// Listen serves the proxy on a Unix socket until stop is called. Call that only
// once NGINX has gone: requests that it is finishing still need the proxy.
func (p *Proxy) Listen(ctx context.Context, socket string) (stop func(), err error) {
	_ = os.Remove(socket) // A process that was killed leaves it behind.
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", socket)
	if err != nil {
		return nil, fmt.Errorf("listening for NGINX (is the path of --nginx-dir too long?): %w", err)
	}
	server := &http.Server{Handler: p, ReadHeaderTimeout: time.Minute, IdleTimeout: 2 * time.Minute}
	go func() { _ = server.Serve(listener) }()
	return func() { _ = server.Close() }, nil
}

// exchange is one request on its way through the proxy.
type exchange struct {
	*Proxy
	activeBinding
	// r is NGINX's subrequest, which has the client's headers. method and uri are those of the client's request.
	r           *http.Request
	method, uri string
	// client is who made the request, before it passed any service.
	client client
	// reply has the headers of the answer to NGINX.
	reply http.Header
	// approved has the headers that ForwardAuth services have given so far, and cookies the cookies that they have set.
	approved http.Header
	cookies  []string
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	token, id := r.Header.Get(model.TokenHeader), r.Header.Get(model.RuleHeader)
	x := &exchange{Proxy: p, r: r, method: r.Header.Get(model.MethodHeader), uri: r.Header.Get(model.URIHeader), reply: w.Header(), approved: http.Header{}}
	maps.DeleteFunc(r.Header, func(name string, _ []string) bool { return isInternal(name) })
	if token != "" {
		known := p.pending.serve(token, w, r)
		if !known {
			p.fail(w, failureUnknownRule)
		}
		return
	}
	if instead := x.decide(id); instead != nil {
		instead.cookies = x.cookies
		w.Header().Set(model.TokenHeader, p.pending.add(instead))
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	x.replyApproved()
	if x.Guard.Signed {
		x.replyClient()
	}
	w.WriteHeader(http.StatusNoContent)
}

// decide returns nil if the request may go on to the rule, and otherwise the answer to send instead. A ForwardAuth
// service is asked again when a request returns from a later service, which may have changed it.
func (x *exchange) decide(id string) *pendingAnswer {
	binding, found := x.binding(id)
	if !found {
		return x.failed(failureUnknownRule)
	}
	x.activeBinding, x.client = binding, clientIn(x.r.Header)
	if answer := x.answerChallenge(); answer != nil {
		return answer
	}
	steps := x.steps(hostOf(x.r))
	passed, f := x.returnedFrom(steps)
	if f != "" {
		return x.failed(f)
	}
	for i, s := range steps {
		// The tenant's service is told the client that the required one has signed. The required one
		// always sees the real peer, since the tenant's could give its signature to anybody.
		if passed == 0 && i == 1 {
			x.client.setIn(x.r.Header)
		}
		switch {
		case !s.ForwardAuth && i <= passed:
		case s.Chained():
			return x.failed(failureChained)
		case !s.ForwardAuth:
			return x.sendThrough(s)
		default:
			if refusal := x.authorize(s.Service); refusal != nil {
				return refusal
			}
		}
	}
	return nil
}

// reserveCall counts a call as in flight until endCall. It returns false if the tenant has too many.
func (x *exchange) reserveCall() bool {
	inFlight := x.calls.Add(1)
	if inFlight > x.MaxCalls {
		x.endCall()
		return false
	}
	return true
}

// beginCall reserves a call to the service, and reports it in the metrics and to NGINX.
func (x *exchange) beginCall(s *model.Service) failure {
	if !x.reserveCall() {
		return failureTooManyCalls
	}
	x.callCount.WithLabelValues(x.Tenant, string(s.Resolution)).Inc()
	x.reply.Set(model.ResolutionHeader, string(s.Resolution))
	return ""
}

func (x *exchange) endCall() { x.calls.Add(-1) }

// addressCall points the call at the service, and returns the external or the hairpin transport.
// If the call fails, neither the other transport nor the application is tried.
func (x *exchange) addressCall(call *http.Request, s *model.Service) http.RoundTripper {
	call.URL, call.Host = new(*s.URL), s.URL.Host
	if s.Resolution == v1alpha1.ResolutionExternal {
		return x.external[s.UID]
	}
	call.Header.Set(model.HostHeader, call.Host)
	call.URL.Scheme, call.URL.Host, call.Host = "http", s.Hairpin, s.Hairpin
	return hairpinned{x.hairpin}
}

// isInternal reports whether the header is one between NGINX and the proxy, or an underscored spelling of one that the gateway sets.
func isInternal(name string) bool {
	plain := http.CanonicalHeaderKey(strings.ReplaceAll(name, "_", "-"))
	return strings.HasPrefix(plain, model.InternalPrefix) ||
		(plain != name && (strings.HasPrefix(plain, "X-Forwarded-") || strings.HasPrefix(plain, "X-Cf-") || plain == "X-Real-Ip" || plain == model.RequestIDHeader || isRelayed(plain)))
}

func isRelayed(name string) bool {
	return slices.ContainsFunc(model.RelayedHeaders(), func(relayed string) bool { return strings.EqualFold(relayed, name) })
}

// hostOf returns the Host without its port. NGINX has normalised the rest.
func hostOf(r *http.Request) string {
	if colon := strings.LastIndexByte(r.Host, ':'); colon > strings.LastIndexByte(r.Host, ']') {
		return r.Host[:colon]
	}
	return r.Host
}

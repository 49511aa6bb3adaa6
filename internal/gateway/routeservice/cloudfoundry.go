package routeservice

import (
	"cmp"
	"net/http"
	"time"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/internal/gateway/model"
)

// maxURL keeps the signature within the header size that NGINX accepts on the way back.
const maxURL = 8 << 10

// returnedFrom returns the index of the step that the request is coming back from, by its signature, or -1 if it has no signature.
// It takes the client and the request's ID from the signature.
func (x *exchange) returnedFrom(steps []step) (int, failure) {
	signature, meta := x.r.Header.Get(model.SignatureHeader), x.r.Header.Get(model.MetadataHeader)
	switch {
	case !x.Guard.Signed:
		return -1, ""
	case x.keyring.Ready(x.r) != nil:
		return -1, failureNoKey
	case signature == "":
		return -1, ""
	}
	var identities []string
	for _, s := range steps {
		identities = append(identities, s.identity)
	}
	t, i, err := x.keyring.open(x.r.Context(), signature, meta, identities)
	switch {
	case err != nil:
		return -1, failureSignatureInvalid
	case time.Since(t.issued).Abs() > x.options.Timeout:
		return -1, failureSignatureExpired
	case t.client != client{}:
		x.client = t.client
	}
	id := cmp.Or(t.requestID, x.r.Header.Get(model.RequestIDHeader))
	x.r.Header.Set(model.RequestIDHeader, id)
	x.reply.Set(model.ReturnedHeader, id)
	return i, ""
}

// sendThrough returns an answer that streams the whole request to a Cloud Foundry service, and its response back. It follows no redirect.
func (x *exchange) sendThrough(s step) *pendingAnswer {
	original := x.r.Header.Get("X-Forwarded-Proto") + "://" + x.r.Host + x.uri
	if len(original) > maxURL {
		return x.failed(failureURLTooLong)
	}
	if f := x.beginCall(s.Service); f != "" {
		return x.failed(f)
	}
	signed := signedRequest{url: original, issued: time.Now(), client: x.client, requestID: x.r.Header.Get(model.RequestIDHeader)}
	signature, meta := x.keyring.keys.Load().seal(signed, s.identity)
	shown := clientIn(x.r.Header)
	return &pendingAnswer{release: x.endCall, serve: func(w http.ResponseWriter, r *http.Request) {
		// A service may answer while it is still reading the body.
		_ = http.NewResponseController(w).EnableFullDuplex()
		r = r.Clone(r.Context())
		// The client's credentials stay, since the service that approved them is asked again on the way back.
		x.applyApproved(r.Header, "Authorization", "Cookie")
		shown.setIn(r.Header)
		r.Header.Set(model.ForwardedURLHeader, original)
		r.Header.Set(model.SignatureHeader, signature)
		r.Header.Set(model.MetadataHeader, meta)
		if s.Resolution == v1alpha1.ResolutionInternal {
			// The service sees what it would have seen had the call come from outside.
			r.Header.Set("X-Forwarded-Host", s.URL.Host)
			r.Header.Set("X-Forwarded-Proto", "https")
			r.Header.Set("X-Forwarded-Port", "443")
		}
		x.relay(w, r, s.Service, x.addressCall(r, s.Service))
	}}
}

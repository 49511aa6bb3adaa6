package routeservice

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"
)

// maxChallengeAnswer is more than any key authorization, which is a token and 44 characters.
const maxChallengeAnswer = 2 << 10

// keyAuthorization is the answer to an HTTP-01 challenge: the token, and the SHA-256 thumbprint of the account's key (RFC 8555, 8.1).
var keyAuthorization = regexp.MustCompile(`^([\w-]+)\.[\w-]{43}$`)

// answerChallenge returns the answer to a request for the binding's ACME challenge, or nil if the request must pass the services.
//
// A tenant can write a route that looks like a solver's. So the solver gets nothing of the client's request, and the client nothing
// of the solver's answer but a key authorization for the token.
func (x *exchange) answerChallenge() *pendingAnswer {
	if x.Challenge.Path == "" || x.uri != x.Challenge.Path || (x.method != http.MethodGet && x.method != http.MethodHead) || !x.reserveCall() {
		return nil
	}
	defer x.endCall()
	answer := x.askSolver()
	if found := keyAuthorization.FindStringSubmatch(answer); found == nil || found[1] != path.Base(x.Challenge.Path) {
		return nil
	}
	return &pendingAnswer{release: func() {}, serve: func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain")
		w.Header().Set("Cache-Control", "no-store")
		_, _ = io.WriteString(w, answer) // It fails only if the client has gone.
	}}
}

// askSolver returns the body of the solver's answer, or "" unless that is a 200.
func (x *exchange) askSolver() string {
	ctx, cancel := context.WithTimeout(x.r.Context(), connectTimeout)
	defer cancel()
	call := &http.Request{
		Method: http.MethodGet, Host: hostOf(x.r), Header: http.Header{}, Close: true,
		URL: &url.URL{Scheme: "http", Host: x.Challenge.Solver.String(), Path: x.Challenge.Path},
	}
	answer, err := x.solvers.RoundTrip(call.WithContext(ctx))
	if err != nil {
		return ""
	}
	defer answer.Body.Close()
	body, err := io.ReadAll(io.LimitReader(answer.Body, maxChallengeAnswer))
	if err != nil || answer.StatusCode != http.StatusOK {
		return ""
	}
	return strings.TrimSpace(string(body))
}

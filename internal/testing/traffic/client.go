package traffic

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/hostfence/hostfence/internal/testing/controlplane"
)

// Client sends every request to one gateway, whatever its host, and follows no redirect.
type Client struct {
	*http.Client
	// Transport may be changed before the first request. It keeps no connection alive to begin with,
	// so that each request meets the latest configuration.
	Transport *http.Transport

	gateway *controlplane.Gateway
}

// NewClient trusts only ca. With nil it takes any certificate, such as the one for unknown hosts.
func NewClient(gateway *controlplane.Gateway, ca *CA) *Client {
	config := &tls.Config{RootCAs: x509.NewCertPool(), InsecureSkipVerify: ca == nil}
	if ca != nil {
		config.RootCAs.AddCert(ca.Certificate)
	}
	transport := &http.Transport{
		TLSClientConfig: config, DisableKeepAlives: true, MaxIdleConnsPerHost: 256,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			if strings.HasSuffix(address, ":443") {
				return new(net.Dialer).DialContext(ctx, network, gateway.HTTPSAddress)
			}
			return new(net.Dialer).DialContext(ctx, network, gateway.HTTPAddress)
		},
	}
	return &Client{Transport: transport, gateway: gateway, Client: &http.Client{
		Transport: transport, Timeout: 30 * time.Second,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Answer is a response, read to its end.
type Answer struct {
	Status int
	Header http.Header
	Body   string
	// Seen is zero unless an Echo answered.
	Seen Seen
}

// Send makes one request, and then waits for a reload that is under way, so that no later connection meets an older
// configuration than this one did. Each header is written "Name: value".
func (c *Client) Send(ctx context.Context, method, url, body string, headers ...string) (Answer, error) {
	answer, err := c.SendWithoutWaiting(ctx, method, url, body, headers...)
	if waitErr := c.gateway.AwaitReload(ctx); waitErr != nil && err == nil {
		return answer, fmt.Errorf("waiting for NGINX's old workers to stop accepting: %w", waitErr)
	}
	return answer, err
}

// SendWithoutWaiting is Send for traffic that is meant to run into reloads, or that goes to no gateway.
func (c *Client) SendWithoutWaiting(ctx context.Context, method, url, body string, headers ...string) (Answer, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return Answer{}, err
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		if name == "Host" {
			request.Host = value
		}
		request.Header.Add(name, value)
	}
	response, err := c.Do(request)
	if err != nil {
		return Answer{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	answer := Answer{Status: response.StatusCode, Header: response.Header, Body: string(text)}
	if json.Unmarshal(text, &answer.Seen) != nil {
		answer.Seen = Seen{}
	}
	return answer, err
}

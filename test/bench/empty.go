package main

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"time"

	"github.com/go-logr/logr"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

const (
	emptyWebhookFlag = "empty-webhook"
	// probeName is the one name that the empty webhook denies, to show that it is called.
	probeName = "is-anybody-there"
)

// serveEmptyWebhook is what hostfence would be if it judged nothing: a process of
// its own with controller-runtime's handler. It prints where it listens, and ends
// when its standard input does.
func serveEmptyWebhook(context.Context) error {
	log.SetLogger(logr.Discard())
	chain, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	if err != nil {
		return err
	}
	pair, err := tls.X509KeyPair(chain, key)
	if err != nil {
		return err
	}
	listener, err := tls.Listen("tcp", "127.0.0.1:0", &tls.Config{Certificates: []tls.Certificate{pair}})
	if err != nil {
		return err
	}
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: &admission.Webhook{
		Handler: admission.HandlerFunc(func(_ context.Context, req admission.Request) admission.Response {
			return admission.ValidationResponse(req.Name != probeName, req.Name)
		}),
	}}
	go func() { _ = server.Serve(listener) }()
	if err := json.NewEncoder(os.Stdout).Encode(admissionv1.WebhookClientConfig{URL: new("https://" + listener.Addr().String()), CABundle: chain}); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}

type emptyProcess struct {
	*exec.Cmd
	config admissionv1.WebhookClientConfig
	stdin  io.Closer
}

func startEmptyWebhook(ctx context.Context) (*emptyProcess, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &emptyProcess{Cmd: exec.CommandContext(ctx, self, "-"+emptyWebhookFlag)}
	stdin, inErr := p.StdinPipe()
	stdout, outErr := p.StdoutPipe()
	if err := errors.Join(inErr, outErr, p.Start()); err != nil {
		return nil, err
	}
	p.stdin = stdin
	return p, json.NewDecoder(bufio.NewReader(stdout)).Decode(&p.config)
}

func (p *emptyProcess) stop() error { return errors.Join(p.stdin.Close(), p.Wait()) }

// emptyWebhookOn has the empty webhook judge the creates and updates of a resource in one namespace.
func emptyWebhookOn(config admissionv1.WebhookClientConfig, namespace string, rule admissionv1.Rule) *admissionv1.ValidatingWebhookConfiguration {
	return &admissionv1.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: namespace}, Webhooks: []admissionv1.ValidatingWebhook{{
		Name: "empty.example.com", ClientConfig: config,
		Rules:             []admissionv1.RuleWithOperations{{Operations: []admissionv1.OperationType{admissionv1.Create, admissionv1.Update}, Rule: rule}},
		NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"kubernetes.io/metadata.name": namespace}},
		SideEffects:       new(admissionv1.SideEffectClassNone), AdmissionReviewVersions: []string{"v1"},
	}}}
}

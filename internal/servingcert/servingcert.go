// Package servingcert gives the webhooks a certificate on a cluster that has
// nothing else to issue one. cert-controller issues and renews it.
package servingcert

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/open-policy-agent/cert-controller/pkg/rotator"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// The installers use the same names.
const (
	secretName        = "hostfence-webhook-cert"
	serviceName       = "hostfence-webhook"
	configurationName = "hostfence"
)

var errNotIssued = errors.New("the webhooks' certificate has not been issued yet")

// Keeper serves the certificate straight from its Secret. A mounted Secret would
// lag by a minute or more, on the first start too.
type Keeper struct {
	Namespace string
	// Dir must be writable.
	Dir string

	secrets  cache.ListerWatcher
	current  atomic.Pointer[tls.Certificate]
	injected chan struct{}
}

// Setup adds the keeper and the rotator to the manager. Both run on every replica.
func (k *Keeper) Setup(mgr manager.Manager) error {
	core, err := corev1client.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return err
	}
	k.secrets = cache.NewListWatchFromClient(core.RESTClient(), "secrets", k.Namespace, fields.OneTermEqualSelector("metadata.name", secretName))
	k.injected = make(chan struct{})
	return errors.Join(
		os.MkdirAll(k.Dir, 0o700),
		mgr.Add(k),
		mgr.AddReadyzCheck("certificate", k.ready),
		rotator.AddRotator(narrowed{mgr}, &rotator.CertRotator{
			SecretKey:      types.NamespacedName{Namespace: k.Namespace, Name: secretName},
			CertDir:        k.Dir,
			CAName:         "hostfence-ca",
			CAOrganization: "hostfence",
			DNSName:        serviceName + "." + k.Namespace + ".svc",
			Webhooks:       []rotator.WebhookInfo{{Name: configurationName, Type: rotator.Validating}},
			FieldOwner:     "hostfence",
			IsReady:        k.injected,
		}),
	)
}

// GetCertificate is for tls.Config.
func (k *Keeper) GetCertificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	if c := k.current.Load(); c != nil {
		return c, nil
	}
	return nil, errNotIssued
}

// NeedLeaderElection implements manager.LeaderElectionRunnable.
func (*Keeper) NeedLeaderElection() bool { return false }

// Start implements manager.Runnable.
func (k *Keeper) Start(ctx context.Context) error {
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: k.secrets,
		ObjectType:    &corev1.Secret{},
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc:    func(o any) { k.load(ctx, o.(*corev1.Secret)) },
			UpdateFunc: func(_, o any) { k.load(ctx, o.(*corev1.Secret)) },
		},
	})
	informer.RunWithContext(ctx)
	return nil
}

// load keeps the previous certificate while the Secret has none: the rotator is about to issue one.
func (k *Keeper) load(ctx context.Context, secret *corev1.Secret) {
	pair, err := tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
	if err != nil {
		return
	}
	k.current.Store(&pair)
	// The rotator takes this file as the sign that the certificate has arrived.
	if err := os.WriteFile(filepath.Join(k.Dir, corev1.TLSCertKey), secret.Data[corev1.TLSCertKey], 0o600); err != nil {
		log.FromContext(ctx).Error(err, "--webhook-cert-dir must be writable")
	}
}

func (k *Keeper) ready(*http.Request) error {
	select {
	case <-k.injected:
		return nil
	default:
		return errNotIssued
	}
}

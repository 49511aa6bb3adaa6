package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/hostfence/hostfence/internal/gateway/nginx"
)

// controlNGINX is a hand-written proxy for the bystander's site, with NGINX's default timeouts.
type controlNGINX struct {
	*bareNGINX
	plain, secure, config string
}

// startControl returns once it serves. It listens for TLS only if there is a Secret.
func (s *stage) startControl(ctx context.Context, secret *corev1.Secret) (c controlNGINX, err error) {
	var secureErr error
	c.plain, err = orFreeAddress("")
	c.secure, secureErr = orFreeAddress("")
	if err := errors.Join(err, secureErr); err != nil {
		return c, err
	}
	var files fs.FS
	var tls string
	if secret != nil {
		files = fstest.MapFS{"certs/site.pem": {Data: slices.Concat(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])}}
		tls = "listen " + c.secure + " ssl backlog=4096; ssl_certificate certs/site.pem; ssl_certificate_key certs/site.pem;"
	}
	c.config = nginxConfig(nginx.DefaultWorkers, fmt.Sprintf(`access_log off;
  server {
    listen %s backlog=4096; %s
    location / {
      proxy_pass http://%s;
      proxy_http_version 1.1;
      proxy_read_timeout 1h;
      proxy_set_header Upgrade $http_upgrade;
      proxy_set_header Connection $http_connection;
    }
  }`, c.plain, tls, s.backend))
	// Under a flood it would log each connection.
	c.config = strings.Replace(c.config, "error_log stderr warn;", "error_log stderr emerg;", 1)
	if c.bareNGINX, err = startNGINX(ctx, c.config, files); err != nil {
		return c, err
	}
	if err := wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, patience, true, func(ctx context.Context) (bool, error) {
		return visitBystander(ctx, c.plain) == nil, nil
	}); err != nil {
		return c, errors.Join(fmt.Errorf("waiting for the hand-written NGINX: %w", err), c.stop())
	}
	return c, nil
}

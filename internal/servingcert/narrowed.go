package servingcert

import (
	"net/http"
	"path"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// narrowed is the manager as the rotator sees it. The rotator lists every Secret
// of the namespace and every webhook configuration, and has no option to ask for
// less. Selecting by name lets RBAC limit it to its own two objects.
type narrowed struct{ manager.Manager }

func (n narrowed) GetConfig() *rest.Config {
	cfg := rest.CopyConfig(n.Manager.GetConfig())
	cfg.Wrap(func(next http.RoundTripper) http.RoundTripper { return selectByName{next} })
	return cfg
}

type selectByName struct{ next http.RoundTripper }

func (s selectByName) RoundTrip(req *http.Request) (*http.Response, error) {
	names := map[string]string{"secrets": secretName, "validatingwebhookconfigurations": configurationName}
	if name, isList := names[path.Base(req.URL.Path)]; isList {
		req = req.Clone(req.Context())
		query := req.URL.Query()
		query.Set("fieldSelector", "metadata.name="+name)
		req.URL.RawQuery = query.Encode()
	}
	return s.next.RoundTrip(req)
}

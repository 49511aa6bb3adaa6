package tenancy

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/hostfence/hostfence/api/v1beta3"
)

func TestSandboxNamesAreValidAndDistinct(t *testing.T) {
	for _, name := range []string{"red", "red.eu", strings.Repeat("r", 63)} {
		tenant := &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: name}}
		tenant.Spec.Namespaces.Sandboxes = &v1beta3.Sandboxes{Enabled: new(true)}
		users := []string{"lead@example.org", "Lead@example.com", "oidc:Zoë", "名前", "@", strings.Repeat("a", 99), strings.Repeat("a", 100)}
		tenant.Spec.AccessControl.Owners.Users, tenant.Spec.AccessControl.Editors.Users = users, users[:1]
		names := sets.New[string]()
		for _, s := range Sandboxes(tenant, func(string) (*corev1.Namespace, bool) { return nil, false }) {
			if names.Insert(s.Name); s.Check("hostfence-system") != nil {
				t.Errorf("%q gets the malformed name %q", s.User, s.Name)
			}
		}
		if names.Len() != len(users) {
			t.Errorf("%d users get %q", len(users), sets.List(names))
		}
	}
}

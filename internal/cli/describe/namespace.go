package describe

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// NamespaceKind says how the tenant came by the namespace: self-service, sandbox, listed or labelled.
func NamespaceKind(t *v1beta3.Tenant, ns metav1.Object) string {
	switch {
	case tenancy.IsSelfService(ns):
		return "self-service"
	case ns.GetAnnotations()[tenancy.SandboxOf] != "":
		return "sandbox"
	case tenancy.Lists(t, ns.GetName()):
		return "listed"
	}
	return "labelled"
}

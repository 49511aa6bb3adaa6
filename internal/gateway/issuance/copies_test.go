package issuance

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/internal/tenancy"
)

// Package tenancy may not import this one, and so has the form of the name again.
func TestAnIssuedKeyIsNeverCopied(t *testing.T) {
	name := Need{Tenant: "red", Host: "shop.example.com"}.Name()
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{tenancy.CopyableLabel: "true"}}}
	NewWithT(t).Expect(tenancy.Copyable(secret)).To(BeFalse())
}

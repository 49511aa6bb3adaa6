package tenancy

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// DefaultAccount is the ServiceAccount that gets the pull secrets.
	DefaultAccount = "default"
	// pullSecretsAnnotation lists, with commas, the pull secrets that hostfence has added to it.
	pullSecretsAnnotation = "hostfence.dev/pull-secrets"
)

// SetPullSecrets adds the names to the account's pull secrets, and takes out the others that hostfence has added.
// A name that somebody else had put there first stays theirs.
func SetPullSecrets(account *corev1.ServiceAccount, names []string) {
	added := strings.FieldsFunc(account.Annotations[pullSecretsAnnotation], func(r rune) bool { return r == ',' })
	account.ImagePullSecrets = slices.DeleteFunc(account.ImagePullSecrets, func(s corev1.LocalObjectReference) bool {
		return slices.Contains(added, s.Name) && !slices.Contains(names, s.Name)
	})
	var ours []string
	for _, name := range names {
		if secret := (corev1.LocalObjectReference{Name: name}); !slices.Contains(account.ImagePullSecrets, secret) {
			account.ImagePullSecrets = append(account.ImagePullSecrets, secret)
		} else if !slices.Contains(added, name) {
			continue
		}
		ours = append(ours, name)
	}
	delete(account.Annotations, pullSecretsAnnotation)
	if ours != nil {
		metav1.SetMetaDataAnnotation(&account.ObjectMeta, pullSecretsAnnotation, strings.Join(ours, ","))
	}
}

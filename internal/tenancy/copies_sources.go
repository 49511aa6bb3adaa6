package tenancy

import (
	"fmt"
	"reflect"

	corev1 "k8s.io/api/core/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
)

// CopyableLabel, with the value "true", offers an object in hostfence's namespace to spec.copies.
const CopyableLabel = "hostfence.dev/copyable"

// SourceKey names a Secret or a ConfigMap in hostfence's namespace.
type SourceKey struct{ Kind, Name string }

// KeyOf returns the key of a Secret or a ConfigMap.
func KeyOf(source Object) SourceKey {
	return SourceKey{reflect.TypeOf(source).Elem().Name(), source.GetName()}
}

// kind is nil unless it is one of CopyKinds.
func (key SourceKey) kind() *Kind {
	for _, kind := range CopyKinds() {
		if kind.String() == key.Kind {
			return kind
		}
	}
	return nil
}

// Empty returns a new object of the key's kind, which must be one of CopyKinds.
func (key SourceKey) Empty() Object { return key.kind().Empty.DeepCopyObject().(Object) }

// Sources are objects of hostfence's namespace. They must not be changed.
type Sources map[SourceKey]Object

// find returns nil unless the source exists and is Copyable.
func (s Sources) find(key SourceKey) Object {
	if source := s[key]; source != nil && Copyable(source) {
		return source
	}
	return nil
}

// Copyable reports whether an object in hostfence's namespace may be copied.
func Copyable(o Object) bool {
	return o.GetLabels()[CopyableLabel] == "true" && !ownKeyName.MatchString(o.GetName()) && !holdsAccountToken(o)
}

// holdsAccountToken also knows the pull secrets that OpenShift makes for a ServiceAccount, whose password is its token.
func holdsAccountToken(o Object) bool {
	secret, isSecret := o.(*corev1.Secret)
	return isSecret && (secret.Type == corev1.SecretTypeServiceAccountToken ||
		secret.Annotations[corev1.ServiceAccountNameKey] != "" || secret.Annotations["openshift.io/internal-registry-auth-token.service-account"] != "")
}

// SourceProblems has a sentence for each of the Tenant's entries whose source is missing, or unfit for a pull secret. own is hostfence's namespace.
func SourceProblems(t *v1beta3.Tenant, sources Sources, own string) (missing, unfit []string) {
	for _, entry := range CopyEntries(t) {
		source := sources.find(entry.SourceKey)
		switch secret, _ := source.(*corev1.Secret); {
		case source == nil:
			exception := ""
			if entry.kind() == secretCopies {
				exception = ", or it holds a ServiceAccount's token"
			}
			missing = append(missing, fmt.Sprintf("Namespace %s has no %s %q with the label %s=true%s. Existing copies stay as they are.", own, entry.Kind, entry.Name, CopyableLabel, exception))
		case entry.PullSecret && secret.Type != corev1.SecretTypeDockerConfigJson && secret.Type != corev1.SecretTypeDockercfg:
			unfit = append(unfit, fmt.Sprintf("Secret %q in %s has the type %.100q, which pulls no image. Create it with kubectl create secret docker-registry.", entry.Name, own, secret.Type))
		}
	}
	return missing, unfit
}

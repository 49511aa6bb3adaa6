package tenancy

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func offered(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: "platform", Name: name, Labels: keys{CopyableLabel: "true", "app": "argo"}, Annotations: keys{"note": "theirs"}}
}

func TestACopyHasOnlyTheContentOfItsSource(t *testing.T) {
	g, content := NewWithT(t), map[string][]byte{"key": []byte("value")}
	secret := &corev1.Secret{ObjectMeta: offered("registry"), Type: corev1.SecretTypeDockerConfigJson, Data: content, Immutable: new(true)}
	configMap := &corev1.ConfigMap{ObjectMeta: offered("registry"), Data: keys{"a": "b"}, BinaryData: content, Immutable: new(true)}
	unlabelled := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "private"}, Data: content}
	in := Inputs{OwnNamespace: "platform", Sources: Sources{KeyOf(secret): secret, KeyOf(configMap): configMap, KeyOf(unlabelled): unlabelled}, Tenant: red(t, `copies: [
		{kind: Secret, name: registry}, {kind: ConfigMap, name: registry}, {kind: Secret, name: private},
		{kind: Secret, name: registry, imagePullSecret: true}, {kind: Secret, name: registry}, {kind: Secret, name: hostfence-ca}]`)}
	named := func(name string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: "red-dev", Name: name, Labels: keys{OwnerLabel: "red", CopyLabel: "true"}}
	}
	given := Desired(in, inRed("red-dev", nil))
	g.Expect(given.Copies).To(Equal([]Copy{
		{Item{secretCopies, &corev1.Secret{ObjectMeta: named("registry"), Type: secret.Type, Data: content}}, secret, true},
		{Item{configMapCopies, &corev1.ConfigMap{ObjectMeta: named("registry"), Data: configMap.Data, BinaryData: content}}, configMap, false},
		{Item{secretCopies, &corev1.Secret{ObjectMeta: named("private")}}, nil, false},
	}))
	g.Expect(given.Copier.Subjects).To(ConsistOf(rbacv1.Subject{Kind: "ServiceAccount", Namespace: "platform", Name: "hostfence-manager"}))
	g.Expect(IsOwnBinding(given.Copier)).To(BeTrue())
	g.Expect(Desired(in, nil).Copier).To(BeNil())
	g.Expect(Desired(Inputs{Tenant: red(t, "")}, inRed("red-dev", nil)).Copier).To(BeNil())

	secret.Type = corev1.SecretTypeOpaque
	missing, unfit := SourceProblems(in.Tenant, in.Sources, "platform")
	g.Expect(unfit).To(ConsistOf(`Secret "registry" in platform has the type "Opaque", which pulls no image. Create it with kubectl create secret docker-registry.`))
	g.Expect(missing).To(ConsistOf(`Namespace platform has no Secret "private" with the label hostfence.dev/copyable=true, or it holds a ServiceAccount's token. Existing copies stay as they are.`))
}

func TestWhatIsNeverCopyable(t *testing.T) {
	g := NewWithT(t)
	g.Expect(Copyable(&corev1.Secret{ObjectMeta: offered("route-planner")})).To(BeTrue())
	for sentence, change := range map[string]func(*corev1.Secret){
		"without the label":          func(s *corev1.Secret) { s.Labels = nil },
		"with another value":         func(s *corev1.Secret) { s.Labels[CopyableLabel] = "false" },
		"the webhooks' key":          func(s *corev1.Secret) { s.Name = "hostfence-webhook-cert" },
		"the route services' key":    func(s *corev1.Secret) { s.Name = "hostfence-route-service-key" },
		"a route's certificate":      func(s *corev1.Secret) { s.Name = "route-0123456789abcdef0123-89abcdef" },
		"a token":                    func(s *corev1.Secret) { s.Type = corev1.SecretTypeServiceAccountToken },
		"an older OpenShift's token": func(s *corev1.Secret) { s.Annotations[corev1.ServiceAccountNameKey] = "hostfence-manager" },
		"OpenShift's token": func(s *corev1.Secret) {
			s.Annotations["openshift.io/internal-registry-auth-token.service-account"] = "default"
		},
	} {
		secret := &corev1.Secret{ObjectMeta: offered("registry")}
		change(secret)
		g.Expect(Copyable(secret)).To(BeFalse(), sentence)
	}
}

func TestAMalformedCopyIsRefusedAndGivesNothing(t *testing.T) {
	for entry, want := range map[string]string{
		`{kind: Pod, name: web}`:                             `spec.copies[0].kind: Unsupported value: "Pod": supported values: "Secret", "ConfigMap"`,
		`{kind: Secret, name: ci/registry}`:                  `spec.copies[0].name: Invalid value: "ci/registry": write the name of one Secret in hostfence's namespace, without the namespace`,
		`{kind: Secret, name: hostfence-ca}`:                 `spec.copies[0].name: Invalid value: "hostfence-ca": such names are kept for hostfence's own keys, which are never copied; give your source another name`,
		`{kind: ConfigMap, name: ca, imagePullSecret: true}`: `spec.copies[0].imagePullSecret: Invalid value: true: only a Secret can be one; remove this field`,
	} {
		g, tenant := NewWithT(t), red(t, "copies: ["+entry+"]")
		g.Expect(Validate(tenant).ToAggregate()).To(MatchError(want))
		g.Expect(CopyEntries(tenant)).To(BeEmpty())
	}
}

func TestSetPullSecrets(t *testing.T) {
	for sentence, c := range map[string]struct{ has, added, want, hasAfter, addedAfter string }{
		"ours go beside the others":           {has: "x", want: "a b", hasAfter: "x a b", addedAfter: "a,b"},
		"their order stays":                   {has: "a x", added: "a", want: "a", hasAfter: "a x", addedAfter: "a"},
		"only ours are taken out":             {has: "a x b", added: "a,b", want: "b", hasAfter: "x b", addedAfter: "b"},
		"the last takes the annotation along": {has: "a x", added: "a", hasAfter: "x"},
		"one that was removed comes back":     {has: "x", added: "a", want: "a", hasAfter: "x a", addedAfter: "a"},
		"one that was there first is theirs":  {has: "a", want: "a", hasAfter: "a"},
	} {
		account := func(names, added string) *corev1.ServiceAccount {
			a := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Annotations: keys{"note": "theirs"}}}
			for name := range strings.FieldsSeq(names) {
				a.ImagePullSecrets = append(a.ImagePullSecrets, corev1.LocalObjectReference{Name: name})
			}
			if added != "" {
				a.Annotations["hostfence.dev/pull-secrets"] = added
			}
			return a
		}
		got := account(c.has, c.added)
		SetPullSecrets(got, strings.Fields(c.want))
		NewWithT(t).Expect(got).To(Equal(account(c.hasAfter, c.addedAfter)), sentence)
	}
}

package install

import (
	"os"
	"path/filepath"
	"strconv"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	olmv1alpha1 "github.com/operator-framework/api/pkg/operators/v1alpha1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/test/traffic"
)

// olm does with bundle/ what the Operator Lifecycle Manager does in AllNamespaces mode.
type olm struct {
	*site
	csv     olmv1alpha1.ClusterServiceVersion
	ca      *traffic.CA
	service string
	// made is what OLM deletes with the CSV: all but the CRDs.
	made []client.Object
}

func (o *olm) install() {
	GinkgoHelper()
	o.kubectl("create", "namespace", o.namespace)
	files, err := filepath.Glob(filepath.Join(o.Root, "bundle", "manifests", "*.yaml"))
	Expect(err).NotTo(HaveOccurred())
	for _, file := range files {
		text, err := os.ReadFile(file)
		Expect(err).NotTo(HaveOccurred())
		switch object := decode(string(text))[0]; object.GetKind() {
		case olmv1alpha1.ClusterServiceVersionKind:
			Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &o.csv)).To(Succeed())
		case "CustomResourceDefinition":
			Expect(o.Create(ctx, object)).To(Succeed())
		default:
			object.SetNamespace(o.namespace)
			o.create(object)
		}
	}
	Expect(o.csv.Spec.InstallStrategy.StrategySpec.DeploymentSpecs).To(HaveLen(1))
	o.ca, err = traffic.NewCA()
	Expect(err).NotTo(HaveOccurred())
	o.createRBAC()
	o.createDeployment()
	for _, description := range o.csv.Spec.WebhookDefinitions {
		o.register(description)
	}
}

func (o *olm) create(object client.Object) {
	GinkgoHelper()
	Expect(o.Create(ctx, object)).To(Succeed())
	o.made = append(o.made, object)
}

func (o *olm) createRBAC() {
	strategy := o.csv.Spec.InstallStrategy.StrategySpec
	account := strategy.DeploymentSpecs[0].Spec.Template.Spec.ServiceAccountName
	o.create(&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: o.namespace, Name: account}})
	// In this mode OLM grants the namespaced permissions everywhere too.
	for i, permission := range append(strategy.ClusterPermissions, strategy.Permissions...) {
		name := metav1.ObjectMeta{Name: o.csv.Name + "-" + strconv.Itoa(i)}
		o.create(&rbacv1.ClusterRole{ObjectMeta: name, Rules: permission.Rules})
		o.create(&rbacv1.ClusterRoleBinding{
			ObjectMeta: name,
			RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: name.Name},
			Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: o.namespace, Name: permission.ServiceAccountName}},
		})
	}
	for _, owned := range o.csv.Spec.CustomResourceDefinitions.Owned {
		resource := schema.ParseGroupResource(owned.Name)
		o.create(&rbacv1.ClusterRole{
			ObjectMeta: metav1.ObjectMeta{
				Name: owned.Name + "-" + owned.Version + "-admin", Labels: map[string]string{"rbac.authorization.k8s.io/aggregate-to-admin": "true"},
			},
			Rules: []rbacv1.PolicyRule{{APIGroups: []string{resource.Group}, Resources: []string{resource.Resource}, Verbs: []string{"*"}}},
		})
	}
}

func (o *olm) createDeployment() {
	spec, webhook := o.csv.Spec.InstallStrategy.StrategySpec.DeploymentSpecs[0], o.csv.Spec.WebhookDefinitions[0]
	o.service = webhook.DomainName() + "-service"
	o.secret = o.service + "-cert"
	o.create(o.issue())
	o.create(&corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: o.namespace, Name: o.service},
		Spec: corev1.ServiceSpec{
			Selector: spec.Spec.Selector.MatchLabels,
			Ports:    []corev1.ServicePort{{Name: strconv.Itoa(int(webhook.ContainerPort)), Port: webhook.ContainerPort, TargetPort: *webhook.TargetPort}},
		},
	})
	pod := &spec.Spec.Template.Spec
	pod.Volumes = append(pod.Volumes, corev1.Volume{
		Name: "webhook-cert", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: o.secret}},
	})
	pod.Containers[0].VolumeMounts = append(pod.Containers[0].VolumeMounts,
		corev1.VolumeMount{Name: "webhook-cert", MountPath: "/tmp/k8s-webhook-server/serving-certs"})
	o.create(&appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: o.namespace, Name: spec.Name, Labels: spec.Label}, Spec: spec.Spec})
}

func (o *olm) issue() *corev1.Secret {
	GinkgoHelper()
	secret, err := o.ca.Secret(o.namespace, o.secret, o.service+"."+o.namespace+".svc")
	Expect(err).NotTo(HaveOccurred())
	return secret
}

func (o *olm) register(description olmv1alpha1.WebhookDescription) {
	GinkgoHelper()
	bundle, err := cert.EncodeCertificates(o.ca.Certificate)
	Expect(err).NotTo(HaveOccurred())
	o.create(&admissionv1.ValidatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{GenerateName: description.GenerateName + "-", Labels: map[string]string{
			"olm.owner": o.csv.Name, "olm.owner.kind": olmv1alpha1.ClusterServiceVersionKind, "olm.owner.namespace": o.namespace,
			"olm.webhook-description-generate-name": description.GenerateName,
		}},
		Webhooks: []admissionv1.ValidatingWebhook{description.GetValidatingWebhook(o.namespace, nil, bundle)},
	})
}

func (o *olm) uninstall() {
	GinkgoHelper()
	for _, object := range o.made {
		Expect(client.IgnoreNotFound(o.Delete(ctx, object))).To(Succeed())
	}
}

package translate_test

import (
	"cmp"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/gateway/issuance"
	"github.com/hostfence/hostfence/internal/gateway/translate"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/inventory"
	"github.com/hostfence/hostfence/internal/ownership"
	"github.com/hostfence/hostfence/internal/scheme"
	"github.com/hostfence/hostfence/internal/settings"
)

// scenario is a cluster in short form. An id is "namespace/name", and whatever
// comes first in a list is older.
type scenario struct {
	// Class is a valid one of ours if it is nil, unless there is NoClass.
	Class       *v1.GatewayClassSpec     `json:"class"`
	NoClass     bool                     `json:"noClass"`
	Settings    v1alpha1.GatewaySettings `json:"settings"`
	Limits      v1alpha1.Limits          `json:"limits"`
	NoOwnership bool                     `json:"noOwnership"`
	LeftOut     map[string]bool          `json:"leftOut"`

	Tenants map[string]*v1beta3.HostValidationConfig `json:"tenants"`
	// Suspended has the tenants that are, or were when they were deleted.
	Suspended map[string]bool `json:"suspended"`
	// Namespaces has the tenant of each. Any other namespace is outside every tenant.
	Namespaces map[string]string `json:"namespaces"`
	// HostClaims has the tenant on record for each name.
	HostClaims map[hostname.Name]string `json:"hostClaims"`
	// Ingresses has the host of each id.
	Ingresses map[string]string             `json:"ingresses"`
	Services  map[string]corev1.ServiceSpec `json:"services"`
	// Secrets says of each id whether it holds a certificate and its key.
	Secrets map[string]bool `json:"secrets"`
	// Certificates has the host of each id's certificate, and Issued the needs for which cert-manager has written one.
	Certificates map[string]string `json:"certificates"`
	Issued       []issuance.Need   `json:"issued"`
	Gateways     []shortGateway    `json:"gateways"`
	Routes       []shortRoute      `json:"routes"`

	RouteServices map[string]v1alpha1.RouteServiceSpec `json:"routeServices"`
	// Objects are of any other kind, each with an id in place of its metadata. They are newer than all of the above.
	Objects []shortObject `json:"objects"`
}

type shortObject struct{ translate.Object }

func (o *shortObject) UnmarshalJSON(data []byte) error {
	var head struct {
		Kind, ID string
		Labels   map[string]string
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return err
	}
	for _, version := range []schema.GroupVersion{schema.GroupVersion(v1.GroupVersion), corev1.SchemeGroupVersion, discoveryv1.SchemeGroupVersion} {
		if object, err := scheme.New().New(version.WithKind(head.Kind)); err == nil {
			o.Object = object.(translate.Object)
			meta := objectMeta(head.ID, 1000)
			meta.Labels, meta.UID = head.Labels, types.UID(head.Kind+" "+head.ID)
			reflect.ValueOf(object).Elem().FieldByName("ObjectMeta").Set(reflect.ValueOf(meta))
			return json.Unmarshal(data, object)
		}
	}
	return fmt.Errorf("unknown kind %q", head.Kind)
}

// shortGateway is of our class, unless it names another.
type shortGateway struct {
	ID string `json:"id"`
	v1.GatewaySpec
}

// shortRoute has the parent "gw", unless it names others.
type shortRoute struct {
	ID string `json:"id"`
	v1.HTTPRouteSpec
}

const generation = 7

func key(id string) types.NamespacedName {
	namespace, name, _ := strings.Cut(id, "/")
	return types.NamespacedName{Namespace: namespace, Name: name}
}

func objectMeta(id string, position int) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: key(id).Namespace, Name: key(id).Name, UID: types.UID(id), Generation: generation,
		CreationTimestamp: metav1.NewTime(time.Unix(int64(1e9+position), 0)),
	}
}

func (g shortGateway) object(position int) *v1.Gateway {
	g.GatewayClassName = cmp.Or(g.GatewayClassName, settings.DefaultGatewayClass)
	return &v1.Gateway{ObjectMeta: objectMeta(g.ID, position), Spec: g.GatewaySpec}
}

func (r shortRoute) object(position int) *v1.HTTPRoute {
	if r.ParentRefs == nil {
		r.ParentRefs = []v1.ParentReference{{Name: "gw"}}
	}
	return &v1.HTTPRoute{ObjectMeta: objectMeta(r.ID, position), Spec: r.HTTPRouteSpec}
}

func (s scenario) objects(t testing.TB) (all []translate.Object) {
	for i, g := range s.Gateways {
		all = append(all, g.object(i))
	}
	for i, r := range s.Routes {
		all = append(all, r.object(len(s.Gateways)+i))
	}
	for id, spec := range s.Services {
		all = append(all, &corev1.Service{ObjectMeta: objectMeta(id, 0), Spec: spec})
	}
	for id, spec := range s.RouteServices {
		all = append(all, &v1alpha1.RouteService{ObjectMeta: objectMeta(id, 0), Spec: spec})
	}
	for id, valid := range s.Secrets {
		secret := &corev1.Secret{}
		if valid {
			seed := sha256.Sum256([]byte(id))
			private := ed25519.NewKeyFromSeed(seed[:])
			secret = tlsSecret(t, private, issue(t, draft{subject: id, issuer: id, key: private, signer: private}))
		}
		secret.ObjectMeta = objectMeta(id, 0)
		all = append(all, secret)
	}
	for id, host := range s.Certificates {
		all = append(all, secretFor(t, id, host))
	}
	for _, need := range s.Issued {
		secret := secretFor(t, "hostfence-system/"+need.Name(), string(need.Host))
		secret.UID = types.UID(issuedID(need))
		all = append(all, secret)
	}
	for _, o := range s.Objects {
		all = append(all, o.Object)
	}
	return all
}

func (s scenario) snapshot(t testing.TB) translate.Snapshot {
	inForce := settings.Inputs{Spec: v1alpha1.HostfenceConfigSpec{Gateway: s.Settings, Limits: s.Limits}}.Settings()
	snap := translate.Snapshot{
		Settings: inForce.Gateway, Limits: inForce.Limits, Ownership: !s.NoOwnership, LeftOut: s.LeftOut, Namespaces: map[string]translate.Namespace{},
		Installation: translate.Installation{Service: key("hostfence-system/hostfence-gateway"), Addresses: []v1.GatewayStatusAddress{{Value: "192.0.2.1"}}},
	}
	if !s.NoClass {
		spec := cmp.Or(s.Class, &v1.GatewayClassSpec{ControllerName: translate.ControllerName})
		snap.Class = &v1.GatewayClass{ObjectMeta: objectMeta("/"+settings.DefaultGatewayClass, 0), Spec: *spec}
	}
	for _, o := range s.objects(t) {
		name := o.GetNamespace()
		snap.Namespaces[name] = translate.Namespace{
			Tenant: s.Namespaces[name], Labels: map[string]string{corev1.LabelMetadataName: name}, Objects: append(snap.Namespaces[name].Objects, o),
			Suspended: s.Suspended[s.Namespaces[name]] && s.Tenants[s.Namespaces[name]] == nil,
		}
	}
	return snap
}

// translate fills an inventory as the watches would.
func (s scenario) translate(snap translate.Snapshot) translate.Result {
	inv, kinds := inventory.New(), claims.KindsByName()
	store := func(group, kind string, r claims.Resource) {
		inv.SetObject(claims.Extractor{}.Extract(kinds[schema.GroupKind{Group: group, Kind: kind}], r))
	}
	for name, hosts := range s.Tenants {
		tenant := &v1beta3.Tenant{ObjectMeta: objectMeta("/"+name, 0), Spec: v1beta3.TenantSpec{HostValidationConfig: hosts}}
		if s.Suspended[name] {
			tenant.Spec.Suspended = &v1beta3.Suspension{Reason: "unpaid"}
		}
		inv.SetTenant(tenant)
	}
	for namespace, tenant := range s.Namespaces {
		inv.SetNamespace(namespace, tenant)
	}
	for name, tenant := range s.HostClaims {
		inv.SetRecord(name, &ownership.Record{Host: name.Reaching(hostname.AnyDepth), Tenant: tenant, Right: v1alpha1.RightMatched, Version: "1"}, "1")
	}
	for id, host := range s.Ingresses {
		store(networkingv1.GroupName, "Ingress", &networkingv1.Ingress{
			ObjectMeta: objectMeta(id, -1), Spec: networkingv1.IngressSpec{Rules: []networkingv1.IngressRule{{Host: host}}},
		})
	}
	for _, namespace := range snap.Namespaces {
		for _, o := range namespace.Objects {
			if kind := reflect.TypeOf(o).Elem().Name(); kinds[schema.GroupKind{Group: v1.GroupName, Kind: kind}].New != nil {
				store(v1.GroupName, kind, o)
			}
		}
	}
	return translate.Translate(snap, inv.Read)
}

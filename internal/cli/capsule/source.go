package capsule

import (
	"context"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/json"

	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/cli/decode"
	"github.com/hostfence/hostfence/internal/cli/manifest"
)

const group = "capsule.clastix.io"

// Source is what has been read, from files or from a cluster.
type Source struct {
	tenants map[string]*tenant
	// related has the objects of relatedKinds, by kind.
	related map[string][]metav1.ObjectMeta
	live    bool
	// Notes are about the input as a whole.
	Notes []string
}

// NewSource returns an empty one.
func NewSource() *Source {
	return &Source{tenants: map[string]*tenant{}, related: map[string][]metav1.ObjectMeta{}}
}

func versions() []string { return []string{"v1beta2", "v1beta1"} }

// relatedKinds are those that a Tenant selects, and those of Capsule's that give a tenant something.
func relatedKinds() []schema.GroupVersionKind {
	kinds := []schema.GroupVersionKind{
		corev1.SchemeGroupVersion.WithKind("Namespace"),
		{Group: "storage.k8s.io", Version: "v1", Kind: "StorageClass"},
		{Group: "scheduling.k8s.io", Version: "v1", Kind: "PriorityClass"},
		{Group: "node.k8s.io", Version: "v1", Kind: "RuntimeClass"},
		{Group: "networking.k8s.io", Version: "v1", Kind: "IngressClass"},
		{Group: "gateway.networking.k8s.io", Version: "v1", Kind: "GatewayClass"},
	}
	for _, other := range otherKinds() {
		kinds = append(kinds, schema.GroupVersionKind{Group: group, Version: "v1beta2", Kind: other.kind})
	}
	return kinds
}

// Add takes a Capsule Tenant or a related object from a file, and passes over any other.
func (s *Source) Add(d manifest.Document) error {
	if slices.ContainsFunc(relatedKinds(), func(k schema.GroupVersionKind) bool { return k.GroupKind() == d.GVK.GroupKind() }) {
		var o metav1.PartialObjectMetadata
		err := decode.Whole(d, &o)
		s.related[d.GVK.Kind] = append(s.related[d.GVK.Kind], o.ObjectMeta)
		return err
	}
	switch {
	case !decode.IsNearMiss(d.GVK.Kind, "Tenant") || d.GVK.Group != "" && !decode.IsNearMiss(d.GVK.Group, group):
		return nil
	case d.GVK.Kind != "Tenant":
		return d.Invalid("kind", "there is no %q; write Tenant", d.GVK.Kind)
	case d.GVK.Group != group || !slices.Contains(versions(), d.GVK.Version):
		return d.Invalid("apiVersion", "a Capsule Tenant needs %s/v1beta2 or v1beta1", group)
	}
	// This gives a wrong type its line.
	if err := decode.Whole(d, &tenant{}); err != nil {
		return err
	}
	data, err := d.JSON()
	if err != nil {
		return err
	}
	return s.addTenant(data)
}

func (s *Source) addTenant(data []byte) error {
	// Only Capsule writes the status, so an unknown field there loses nothing.
	var apart struct {
		tenant
		Status stdjson.RawMessage `json:"status"`
	}
	unknown, err := json.UnmarshalStrict(data, &apart, json.DisallowUnknownFields)
	t := &apart.tenant
	if err == nil && apart.Status != nil {
		err = json.UnmarshalCaseSensitivePreserveInts(apart.Status, &t.Status)
	}
	if err != nil {
		return fmt.Errorf("reading Tenant %q: %w", t.Name, err)
	} else if s.tenants[t.Name] != nil {
		return fmt.Errorf("metadata.name: Tenant %q is given twice; remove one", t.Name)
	}
	for _, err := range unknown {
		if field, found := errors.AsType[json.FieldError](err); found {
			t.unknownFields = append(t.unknownFields, field.FieldPath())
		}
	}
	s.tenants[t.Name] = t
	return nil
}

// Fetch reads a cluster. It fails unless it may list all that is installed, since a draft would lack the rest.
func (s *Source) Fetch(ctx context.Context, c *cluster.Client) (err error) {
	s.live = true
	var malformed []error
	for _, version := range versions() {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(schema.GroupVersionKind{Group: group, Version: version, Kind: "TenantList"})
		err = cluster.Each(ctx, c, "Capsule's Tenants", list, "", func(t *unstructured.Unstructured) {
			data, err := stdjson.Marshal(t)
			malformed = append(malformed, err, s.addTenant(data))
		})
		if !meta.IsNoMatchError(err) {
			break
		}
	}
	if meta.IsNoMatchError(err) {
		return errors.New("the cluster has no Tenants of " + group + "; choose another --context, or give their files with -f")
	} else if err = errors.Join(append(malformed, err)...); err != nil {
		return err
	}
	for _, kind := range relatedKinds() {
		list := &metav1.PartialObjectMetadataList{}
		list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		err := cluster.Each(ctx, c, "every "+kind.Kind, list, "", func(o *metav1.PartialObjectMetadata) {
			s.related[kind.Kind] = append(s.related[kind.Kind], o.ObjectMeta)
		})
		if err != nil && !meta.IsNoMatchError(err) {
			return err
		}
	}
	return nil
}

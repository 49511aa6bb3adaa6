package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// incomplete is the error of a command that was refused these resources.
func incomplete(s *cluster.State, unread []string) error {
	roles := "the ClusterRole hostfence-auditor"
	if slices.ContainsFunc(s.Extractor.Sources, func(source v1alpha1.HostSource) bool {
		return slices.ContainsFunc(unread, func(resource string) bool { return strings.HasSuffix(resource, "."+source.Group) })
	}) {
		roles += ", and for hostfence-sources, which reads the kinds in hosts.sources"
	}
	return fmt.Errorf("the answer is incomplete, since you may not read %s; ask for %s", strings.Join(unread, ", "), roles)
}

// isMember reports whether the namespace's Tenant was read and names the user, or a group of theirs.
func isMember(ctx context.Context, s *cluster.State, namespace string) (bool, error) {
	t := s.Tenants[s.TenantOf[namespace]]
	if t == nil {
		return false, nil
	}
	var review authenticationv1.SelfSubjectReview
	if err := s.Client.Create(ctx, &review); apierrors.IsForbidden(err) {
		return false, nil
	} else if err != nil {
		return false, fmt.Errorf("asking the cluster who you are: %w", err)
	}
	user := review.Status.UserInfo
	// A file that previews a change may leave the members out.
	return tenancy.IsMember(t.Tenant, user.Username, user.Groups) || t.Stored != nil && tenancy.IsMember(t.Stored, user.Username, user.Groups), nil
}

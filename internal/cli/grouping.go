package cli

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/hostfence/hostfence/internal/cli/check"
	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/cli/suggest"
)

// grouping is the flags that say which namespaces are one team's, before a Tenant does.
type grouping struct{ suggest.Grouping }

func (g *grouping) bind(cmd *cobra.Command) {
	cmd.Flags().StringVar(&g.Label, "by-label", "", "group the namespaces outside every tenant by the value of this label")
	cmd.Flags().StringSliceVar(&g.Exclude, "exclude", nil, "namespaces that stay the platform's, as names or patterns such as 'ingress-*'")
}

func (g *grouping) validate() error {
	if g.Label != "" && len(validation.IsQualifiedName(g.Label)) > 0 {
		return fmt.Errorf("--by-label: %q is not a label's key; give the key alone, as in --by-label team", g.Label)
	}
	for _, pattern := range g.Exclude {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("--exclude: %q: %w; give a namespace, or a pattern such as 'ingress-*'", pattern, err)
		}
	}
	return nil
}

// groups refuses a label that no namespace has, which is most likely misspelt.
func (g *grouping) groups(s *cluster.State) (suggest.Groups, []string, error) {
	if g.Label != "" && !slices.ContainsFunc(slices.Collect(maps.Values(s.Namespaces)), func(ns cluster.Namespace) bool { return ns.Labels[g.Label] != "" }) {
		return nil, nil, fmt.Errorf("--by-label: no namespace has the label %q; see kubectl get namespaces --show-labels", g.Label)
	}
	groups, notes := g.Groups(s)
	return groups, notes, nil
}

// hosts returns those of every stored object, and marks the ones that several groups use.
func (g *grouping) hosts(ctx context.Context, s *cluster.State) ([]check.Host, error) {
	groups, _, err := g.groups(s)
	if err != nil {
		return nil, err
	}
	hosts, err := check.Hosts(ctx, s)
	if err == nil && s.Ownership {
		suggest.UsesOf(s, groups).MarkDisputed(hosts)
	}
	return hosts, err
}

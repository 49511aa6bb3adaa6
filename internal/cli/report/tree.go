package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/ownership"
)

// Domain is a row of the tree: a name with others under it, or with something to say about it.
type Domain struct {
	// Label and Suffix together are the name. Suffix begins with a dot, and is the row above. It is empty for a root.
	Label, Suffix string
	// Holder is zero if nobody holds the name itself.
	Holder Party
	Notes  []Note
	// Groups has the names right under it of which there is no more to say than who holds them.
	Groups []Group
	// Below has those with a dispute in them first, then those with a delegation or a violation.
	Below []*Domain

	urgency int
}

// Name is the whole name.
func (d *Domain) Name() string { return d.Label + d.Suffix }

// Group is one holder's plain names under a Domain, without that suffix.
type Group struct {
	Holder Party
	Labels []string
}

// grower turns the facts about names into a tree.
type grower struct {
	Input
	world    ownership.World
	shown    parties
	facts    map[hostname.Name]*facts
	children map[hostname.Name][]hostname.Name

	inUse, disputed int
}

// tree also counts the names that are in use, and those of them that are disputed.
func (in Input) tree(shown parties) (roots []*Domain, inUse, disputed int) {
	g := &grower{Input: in, shown: shown, facts: in.factsByName(shown), children: map[hostname.Name][]hostname.Name{}}
	linked := map[hostname.Name]bool{}
	for _, name := range slices.Sorted(maps.Keys(g.facts)) {
		for ; name != "" && !linked[name]; name = name.Parent() {
			linked[name], g.children[name.Parent()] = true, append(g.children[name.Parent()], name)
		}
	}
	in.Inventory.Read(func(w ownership.World) {
		g.world = w
		roots = g.below("", "", "")
	})
	return roots, g.inUse, g.disputed
}

// below returns the rows for the names under one. parent is the nearest name that has a row, and above is as in notesOn.
func (g *grower) below(name, parent hostname.Name, above string) (all []*Domain) {
	for _, child := range g.children[name] {
		// A name that nothing mentions gets a row only where it branches, and a top-level domain never.
		if g.facts[child] == nil && (len(g.children[child]) == 1 || child.Labels() == 1) {
			all = append(all, g.below(child, parent, above)...)
		} else {
			all = append(all, g.domain(child, parent, above))
		}
	}
	slices.SortFunc(all, func(a, b *Domain) int {
		return cmp.Or(cmp.Compare(b.urgency, a.urgency), cmp.Compare(a.Label, b.Label))
	})
	return all
}

func (g *grower) domain(name, parent hostname.Name, above string) *Domain {
	d := &Domain{Label: string(name)}
	if parent != "" {
		d.Suffix = "." + string(parent)
		d.Label = strings.TrimSuffix(d.Label, d.Suffix)
	}
	if f := g.facts[name]; f != nil {
		holder, held := g.holderOf(g.world, name, f)
		if held {
			d.Holder = g.shown.of(holder)
		}
		d.Notes = g.notesOn(g.shown, f, holder, held, above)
		g.inUse += min(len(f.uses), 1)
		if len(f.exclusive) > 0 {
			above = f.exclusive[0]
		} else if len(f.granted) > 1 {
			above = ""
		} else if len(f.granted) == 1 {
			above = f.granted[0]
		}
	}
	for _, n := range d.Notes {
		d.urgency = max(d.urgency, slices.Index([]string{"", violation, delegation, dispute}, n.Class))
	}
	if slices.ContainsFunc(d.Notes, func(n Note) bool { return n.Class == dispute }) {
		g.disputed++
	}
	plain := map[Party][]string{}
	for _, child := range g.below(name, name, above) {
		if len(child.Notes)+len(child.Groups)+len(child.Below) == 0 {
			plain[child.Holder] = append(plain[child.Holder], child.Label)
		} else {
			d.Below, d.urgency = append(d.Below, child), max(d.urgency, child.urgency)
		}
	}
	for _, holder := range slices.SortedFunc(maps.Keys(plain), func(a, b Party) int { return cmp.Compare(a.Name, b.Name) }) {
		d.Groups = append(d.Groups, Group{holder, plain[holder]})
	}
	return d
}

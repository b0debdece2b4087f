// Package order holds the orders that resources can be sorted in.
package order

import (
	"cmp"
	"slices"
	"strings"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
)

// Order ranks kinds, and breaks the ties within a rank.
type Order struct {
	ranks    map[string]int
	unlisted int
	tie      func(a, b *krm.ID) int
	reversed bool
	byName   bool
}

// New returns the order of the given name, or else that of the given kinds.
func New(name string, kinds []string, byName bool) (*Order, error) {
	o := &Order{tie: byKind, byName: byName, ranks: map[string]int{}}
	if len(kinds) > 0 {
		if name != "" {
			return nil, fault.Request("give order or kinds, not both")
		}
		o.rank(kinds)
		return o, nil
	}
	switch name {
	case "", "install":
		o.rank(strings.Fields(install))
	case "uninstall":
		o.rank(strings.Fields(uninstall))
	case "helm":
		o.rank(strings.Fields(helm))
	case "helm-uninstall":
		o.rank(strings.Fields(helmUninstall))
	case "kustomize":
		o.rank(strings.Fields(kustomize))
		o.tie = likeKustomize
		o.unlisted = o.ranks["*"]
	case "flux", "flux-uninstall":
		o.rank(strings.Fields(flux))
		o.tie = likeFlux
		o.unlisted = o.ranks["*"]
		o.reversed = name == "flux-uninstall"
	default:
		return nil, fault.Request("the order %q is unknown; use install, uninstall, helm, helm-uninstall, kustomize, flux or flux-uninstall", name)
	}
	return o, nil
}

func (o *Order) rank(kinds []string) {
	for rank, kind := range slices.Backward(kinds) {
		o.ranks[kind] = rank
	}
	o.unlisted = len(kinds)
}

// Sort returns the indexes of ids in sorted order. Full ties keep their order.
// Once the call is cancelled it stops comparing, and the order means nothing.
func (o *Order) Sort(b *budget.Budget, ids []krm.ID) []int {
	indexes, ranks := make([]int, len(ids)), make([]int, len(ids))
	for i := range ids {
		rank, listed := o.ranks[ids[i].Kind]
		if !listed {
			rank = o.unlisted
		}
		indexes[i], ranks[i] = i, rank
	}
	slices.SortFunc(indexes, func(i, j int) int {
		if b.Err() != nil {
			return 0
		}
		c := ranks[i] - ranks[j]
		if c == 0 {
			c = o.tie(&ids[i], &ids[j])
		}
		if c == 0 && o.byName {
			c = byNamespaceAndName(&ids[i], &ids[j])
		}
		if o.reversed {
			c = -c
		}
		return cmp.Or(c, i-j)
	})
	return indexes
}

func byKind(a, b *krm.ID) int { return strings.Compare(a.Kind, b.Kind) }

func byNamespaceAndName(a, b *krm.ID) int {
	return cmp.Or(strings.Compare(a.Namespace, b.Namespace), strings.Compare(a.Name, b.Name))
}

func likeFlux(a, b *krm.ID) int {
	return cmp.Or(strings.Compare(a.Group(), b.Group()), byKind(a, b), byNamespaceAndName(a, b))
}

// likeKustomize compares the joined strings that kustomize does, placeholders and all.
func likeKustomize(a, b *krm.ID) int {
	if a.APIVersion == b.APIVersion && a.Kind == b.Kind {
		return strings.Compare(cmp.Or(a.Namespace, "~X")+"|"+cmp.Or(a.Name, "~N"), cmp.Or(b.Namespace, "~X")+"|"+cmp.Or(b.Name, "~N"))
	}
	typeKey := func(id *krm.ID) string {
		version := id.APIVersion[strings.IndexByte(id.APIVersion, '/')+1:]
		return cmp.Or(id.Group(), "~G") + "_" + cmp.Or(version, "~V") + "_" + cmp.Or(id.Kind, "~K")
	}
	if a.Kind == "Namespace" && b.Kind == "Namespace" && (a.Group() == "" || b.Group() == "") {
		a, b = b, a
	}
	return strings.Compare(typeKey(a), typeKey(b))
}

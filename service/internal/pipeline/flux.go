package pipeline

import (
	"sync"

	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/kube/flux"
	"github.com/krmd/krmd/service/internal/tree"
)

// fluxState is what the Flux actions of a call share.
type fluxState struct {
	adder *flux.Adder

	mu     sync.Mutex
	orders map[*document.Resource]*flux.Order
}

func (s *fluxState) orderOf(r *document.Resource) *flux.Order {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.orders[r] == nil {
		s.orders[r] = &flux.Order{}
	}
	return s.orders[r]
}

func (c *Call) addToFlux(entries []flux.Entry, err error) (action, error) {
	if err != nil {
		return action{}, err
	}
	if c.flux == nil {
		c.flux = &fluxState{adder: flux.NewAdder(c.Budget), orders: map[*document.Resource]*flux.Order{}}
	}
	add, err := c.flux.adder.Add(entries)
	apply := func(v *visit) (bool, error) {
		before, err := v.Root()
		if err != nil {
			return false, err
		}
		v.fluxMemo.Order = c.flux.orderOf(v.cursor.Resource)
		changed, err := v.run(add(&v.fluxMemo))
		if changed && len(tree.Elements(flux.Patches(before))) == len(tree.Elements(flux.Patches(v.root))) {
			v.fluxMoves = append(v.fluxMoves, v.action)
			return false, err
		}
		return changed, err
	}
	return action{accepts: flux.IsKustomization, apply: apply, extent: content}, err
}

// countFluxMoves counts the actions that only moved an entry as changes, unless all ended where they began.
func (v *visit) countFluxMoves() {
	if len(v.fluxMoves) == 0 {
		return
	}
	if tree.Equal(flux.Patches(v.formerRoot), flux.Patches(v.root)) {
		return
	}
	for _, action := range v.fluxMoves {
		v.workerTally.count(action, v.cursor.Index, effect{changed: true})
	}
}

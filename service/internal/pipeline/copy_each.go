package pipeline

import (
	"cmp"
	"slices"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

// copyEach returns the step that copies the values of each source to their counterparts in its namesakes.
func (c *Call) copyEach(from Query, spec *krmdv1.Places) (Step, error) {
	if spec.GetPath() != "" {
		return Step{}, fault.Request("to takes no path with each, since every value goes to its counterpart")
	}
	to, err := c.Query(spec.GetSelector(), "")
	to.path = from.path
	run := func(list *document.List) ([]*krmdv1.Outcome, error) {
		parties, err := partiesOf(list, from, to)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(parties, (*party).hasValuesToGive) {
			return nil, fault.In(from.foundNothing(), "from")
		}
		kinds := cmp.Or(c.kindsOf(list), schema.NewKinds(c.Budget, c.Table))
		promotion := promotion{call: c, kinds: kinds, byTarget: map[*document.Resource]*party{}}
		for _, namesakes := range namesakesAmong(parties) {
			promotion.pair(namesakes)
		}
		t, err := c.applyOne(list, promotion.action(to))
		c.checkStars(from.path, nil)
		for _, p := range parties {
			if p.hasValuesToGive() && !p.isPaired {
				c.Log.Add(p.resource.Locate(fault.Findingf(fault.NoMatch, "it was copied nowhere: no other target has its kind and name")))
			}
		}
		return t.total(), err
	}
	return Step{Run: run}, fault.In(err, "to")
}

// namesakesAmong groups the parties by their group, kind and name.
func namesakesAmong(parties []*party) [][]*party {
	type name struct{ group, kind, name string }
	var groups [][]*party
	positions := map[name]int{}
	for _, p := range parties {
		key := name{p.id.Group(), p.id.Kind, p.id.Name}
		at, isKnown := positions[key]
		if !isKnown {
			at = len(groups)
			positions[key] = at
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], p)
	}
	return groups
}

// promotion is one run of the step.
type promotion struct {
	call     *Call
	kinds    *schema.Kinds
	byTarget map[*document.Resource]*party
}

// choice is the source that some targets copy from. It has neither field if there is nothing for them.
type choice struct {
	source *party
	// refusal counts only if a target is reached, which a file that steers kustomize may not be.
	refusal error
}

// pair chooses a source for each target among some namesakes.
func (p *promotion) pair(namesakes []*party) {
	// What both selectors match is a target if another resource is only a source, and else a source. So no two swap their values.
	hasPureSource := slices.ContainsFunc(namesakes, func(n *party) bool { return n.isSource && !n.isTarget })
	var sources, targets []*party
	inNamespace := map[string][]*party{}
	for _, n := range namesakes {
		if n.isTarget && (hasPureSource || !n.isSource) {
			n.isSource = false
			targets = append(targets, n)
			continue
		}
		sources = append(sources, n)
		inNamespace[n.id.Namespace] = append(inNamespace[n.id.Namespace], n)
	}
	// Each choice is made once, however many targets share it.
	type scope struct {
		namespace string
		isAny     bool
	}
	choices := map[scope]choice{}
	for _, target := range targets {
		within, candidates := scope{namespace: target.id.Namespace}, inNamespace[target.id.Namespace]
		if candidates == nil {
			within, candidates = scope{isAny: true}, sources
		}
		if _, isMade := choices[within]; !isMade {
			choices[within] = p.choose(candidates)
		}
		target.choice = choices[within]
		p.byTarget[target.resource] = target
	}
}

// choose returns the first candidate that has values, if all the others that have some have the same.
func (p *promotion) choose(candidates []*party) choice {
	var chosen choice
	for _, candidate := range candidates {
		candidate.isPaired = true
		switch {
		case len(candidate.places) == 0 || chosen.refusal != nil:
		case candidate.refusal != nil:
			chosen.refusal = candidate.refusal
		case chosen.source == nil:
			chosen.source = candidate
		default:
			chosen.refusal = p.refuseDisagreement(chosen.source, candidate)
			// A value is no less secret for standing in the clear in another source.
			chosen.source.secrecy = max(chosen.source.secrecy, candidate.secrecy)
		}
	}
	return chosen
}

// refuseDisagreement fails unless copying from one source to the other would pair all their values, and change none.
func (p *promotion) refuseDisagreement(first, second *party) error {
	env := &edit.Env{Budget: p.call.Budget, Memory: p.call.Budget}
	walk := newCounterparts(env, second)
	result, err := walk.copyInto(p.kinds.ShapeOf(first.id), first.root)
	if err != nil {
		return second.resource.Blame(second.id, err)
	}
	paired := len(walk.taken)
	if result == first.root && paired == len(first.places) && paired == len(second.places) {
		return nil
	}
	return apierror.Newf(apierror.Conflict, "its sources %s and %s have different values; narrow the selector of from to one of them", first.label(), second.label())
}

// action returns what is done to the targets.
func (p *promotion) action(to Query) action {
	only := map[*document.Resource]bool{}
	for resource := range p.byTarget {
		only[resource] = true
	}
	return action{apply: p.apply, only: only, picks: to.picks, reach: alsoPatches}
}

func (p *promotion) apply(v *visit) (bool, error) {
	target := p.byTarget[v.cursor.Resource]
	source := target.choice.source
	switch {
	case target.choice.refusal != nil:
		return false, target.choice.refusal
	case source == nil && len(target.places) > 0:
		v.env.Report(fault.Findingf(fault.NoMatch, "it is left as it is: no source of its kind and name has a value to copy"))
		return false, nil
	case source == nil:
		return false, nil
	}
	write := copyingCounterparts(p.kinds.ShapeOf(target.id), source, target)
	if source.secrecy != noSecret {
		return onTreeWithSecret(write, source.secrecy).apply(v)
	}
	return v.run(write)
}

// Package pipeline holds the steps that every call on a list is made of.
package pipeline

import (
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/expr"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/order"
	"github.com/krmd/krmd/service/internal/selector"
)

// Step changes a list, and says what it did.
type Step func(*document.List) ([]*krmdv1.Outcome, error)

// Compiler checks the steps of one call, before any of them runs.
type Compiler struct {
	Budget      *budget.Budget
	Expressions *expr.Compiler
	// actions counts the edits and steps so far.
	actions int
}

func (k *Compiler) count(actions int) error {
	if k.actions += actions; k.actions > k.Budget.Edits {
		return budget.Exceeded("the request has more than %d edits and steps", k.Budget.Edits, "max-edits")
	}
	return nil
}

func (k *Compiler) selector(spec *krmdv1.Selector) (*selector.Selector, error) {
	return selector.Compile(k.Budget, k.Expressions, spec)
}

func outcome(matched, changed int) []*krmdv1.Outcome {
	return []*krmdv1.Outcome{{Matched: int32(matched), Changed: int32(changed)}} //nolint:gosec // a request has fewer bytes than that
}

// Sequence returns the steps as one, with an outcome for each.
func (k *Compiler) Sequence(specs []*krmdv1.Step) (Step, error) {
	if err := k.count(len(specs)); err != nil {
		return nil, err
	}
	steps := make([]Step, len(specs))
	for i, spec := range specs {
		var err error
		if steps[i], err = k.step(spec); err != nil {
			return nil, fault.InStep(err, i)
		}
	}
	return func(list *document.List) ([]*krmdv1.Outcome, error) {
		var all []*krmdv1.Outcome
		for i, step := range steps {
			k.Budget.WarnWithin(i)
			outcomes, err := step(list)
			if err != nil {
				return nil, fault.InStep(err, i)
			}
			all = append(all, outcomes...)
		}
		k.Budget.WarnWithin(-1)
		return all, nil
	}, nil
}

func (k *Compiler) step(spec *krmdv1.Step) (Step, error) {
	switch action := spec.GetAction().(type) {
	case *krmdv1.Step_Patch:
		return k.patch(action.Patch.GetEdits(), (*tally).total)
	case *krmdv1.Step_Filter:
		return k.Filter(action.Filter)
	case *krmdv1.Step_Sort:
		return k.Sort(action.Sort)
	case *krmdv1.Step_ApplyDefaults:
		return k.ApplyDefaults(action.ApplyDefaults)
	case *krmdv1.Step_Add:
		return k.add(action.Add)
	case *krmdv1.Step_Substitute:
		return k.substitute(action.Substitute)
	case *krmdv1.Step_ConfigMap:
		return k.configMap(action.ConfigMap)
	case *krmdv1.Step_Secret:
		return k.secret(action.Secret)
	}
	return nil, fault.Request("the step has no action; give one, such as patch")
}

// FilterSpec is a Filter request or step.
type FilterSpec interface {
	GetKeep() *krmdv1.Selector
	GetDelete() *krmdv1.Selector
}

// Filter returns the step that keeps or removes what a selector matches.
func (k *Compiler) Filter(spec FilterSpec) (Step, error) {
	given, keep := spec.GetDelete(), spec.GetKeep() != nil
	if keep {
		given = spec.GetKeep()
	}
	if given == nil {
		return nil, fault.Request("give keep or delete, with a selector")
	}
	picks, err := k.selector(given)
	return func(list *document.List) ([]*krmdv1.Outcome, error) {
		remove := make([]bool, len(list.Resources()))
		each := list.Each
		if picks.NeedsOnlyID() {
			each = list.EachInOrder // which is over before another core would have woken up
		}
		if err := each(func(c *document.Cursor) error {
			matches, err := picks.Matches(c)
			remove[c.Index] = matches != keep
			return c.Blame(err)
		}); err != nil {
			return nil, err
		}
		removed := 0
		for _, gone := range remove {
			if gone {
				removed++
			}
		}
		list.Remove(remove)
		matched := removed
		if keep {
			matched = len(remove) - removed
		}
		if matched == 0 {
			k.Budget.Warnf("the selector matched no resource")
		}
		return outcome(matched, removed), nil
	}, err
}

// SortSpec is a Sort request or step.
type SortSpec interface {
	GetOrder() string
	GetKinds() []string
	GetByName() bool
}

// Sort returns the step that orders resources.
func (k *Compiler) Sort(spec SortSpec) (Step, error) {
	by, err := order.New(spec.GetOrder(), spec.GetKinds(), spec.GetByName())
	return func(list *document.List) ([]*krmdv1.Outcome, error) {
		return outcome(list.Sort(by.Sort)), k.Budget.Err()
	}, err
}

// Input returns the text of a required Document.
func Input(name string, doc *krmdv1.Document) (document.Input, error) {
	switch text := doc.GetText().(type) {
	case *krmdv1.Document_Yaml:
		return document.Input{Text: text.Yaml}, nil
	case *krmdv1.Document_Json:
		return document.Input{Text: text.Json, JSON: true}, nil
	}
	return document.Input{}, fault.Request("%s is missing", name)
}

// Package pipeline joins actions to documents. It holds the steps that every call on a list is made of.
package pipeline

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"filippo.io/age"
	"google.golang.org/protobuf/proto"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/kube/selector"
	"github.com/krmd/krmd/service/internal/secrets/sops"
	"github.com/krmd/krmd/service/internal/yaml/expr"
)

// Step is a checked step.
type Step struct {
	// Run changes a list, and says what it did.
	Run func(*document.List) ([]*krmdv1.Outcome, error)
	// editing is set if the step works on one resource at a time, and so can share a pass with its neighbours.
	editing *editing
	// admissible is whether an admission webhook may run the step. It can only edit the one object under review.
	admissible bool
}

// Call is what the steps of one call share. It checks them all before any of them runs.
type Call struct {
	Budget      *budget.Budget
	Log         *fault.Log
	Expressions *expr.Compiler
	Table       *schema.Table
	// ForAdmission refuses the steps that an admission webhook cannot run.
	ForAdmission bool

	// KnowsKindsOfPlain fits and checks what is written to plain documents too. Templates are read as such, since some are no resources.
	KnowsKindsOfPlain bool
	// Identities returns the private keys. It is nil unless the call is to open what it can.
	Identities func() ([]age.Identity, error)
	// PolicyOf, if set, says how the Secrets of a file are encrypted when a step names no recipients.
	PolicyOf func(file string) (_ sops.Policy, found bool, _ error)
	// actions counts the edits and steps so far.
	actions int
	// isFunction is whether the call acts as a KRM function, whose edits must leave its host's annotations alone.
	isFunction bool
	// HostWritesFiles is whether that host writes the list back to the files which its annotations name, as kpt does.
	HostWritesFiles bool
	// NeedsNoInput is whether the steps name the files of what they add.
	NeedsNoInput bool
	flux         *fluxState
	known        knownKinds
	guard        guard
	ring         *sops.Keyring
	locks        []lock
	// hadCiphertext is whether the input had an encrypted resource, and wantsKeys whether a step would have done better to see inside one.
	hadCiphertext bool
	wantsKeys     atomic.Bool
	// lastSelector is the one that was compiled last.
	lastSelector compiledSelector
	// arrivals holds the resources that a step has added, renamed or moved.
	arrivals   map[*document.Resource]arrival
	repository repository
	// editedByName holds the files of kustomize to which an edit has applied because the caller named them. Visits add to it at once.
	editedByName sync.Map
}

// Inner returns a call for a job on the side. It spends from the same budget, but has a log of its own.
func (c *Call) Inner() *Call {
	return &Call{Budget: c.Budget, Log: &fault.Log{}, Expressions: c.Expressions, Table: c.Table, Identities: c.Identities, PolicyOf: c.PolicyOf}
}

func (c *Call) count(actions int) error {
	c.actions += actions
	if c.actions > c.Budget.Edits {
		return budget.Exceeded("the request has more than %d edits and steps", c.Budget.Edits, "max-edits")
	}
	return nil
}

type compiledSelector struct {
	spec  *krmdv1.Selector
	picks *selector.Selector
}

// selector checks a selector. Edits and steps in a row often have the same one, which they then share.
func (c *Call) selector(spec *krmdv1.Selector) (*selector.Selector, error) {
	if last := c.lastSelector; last.picks != nil && proto.Equal(spec, last.spec) {
		return last.picks, nil
	}
	picks, err := selector.Compile(c.Budget, c.Expressions, spec)
	if !picks.NeedsOnlyMetadata() {
		// A condition would take ciphertext for a value.
		c.wantsKeys.Store(true)
	}
	if err == nil {
		c.lastSelector = compiledSelector{spec, picks}
	}
	return picks, err
}

func outcome(matched, changed int) []*krmdv1.Outcome {
	return []*krmdv1.Outcome{{Matched: int32(matched), Changed: int32(changed)}} //nolint:gosec // A request has fewer bytes than that.
}

// Sequence returns the steps as one, with an outcome for each.
func (c *Call) Sequence(specs []*krmdv1.Step) (Step, error) {
	if err := c.count(len(specs)); err != nil {
		return Step{}, err
	}
	c.NeedsNoInput = NamesFiles(specs)
	steps := make([]Step, len(specs))
	substitutes := slices.ContainsFunc(specs, func(spec *krmdv1.Step) bool { return spec.GetSubstitute() != nil })
	for i, spec := range specs {
		step, err := c.step(spec)
		if err == nil && c.ForAdmission && !step.admissible {
			err = fault.Request("it adds or removes resources, which a webhook cannot do; use only steps that edit, such as patch")
		}
		if err := cmp.Or(err, c.Budget.Err()); err != nil {
			return Step{}, fault.InStep(err, i)
		}
		if substitutes && slices.ContainsFunc(spec.GetPatch().GetEdits(), mayWriteVariable) {
			// A variable takes over the quotes of the value that it replaces, which that value has only once it is written.
			step.editing.leads = true
		}
		steps[i] = step
	}
	return c.guarded(Step{Run: func(list *document.List) ([]*krmdv1.Outcome, error) { return c.runInTurn(list, steps) }}), nil
}

func (c *Call) step(spec *krmdv1.Step) (Step, error) {
	switch action := spec.GetAction().(type) {
	case *krmdv1.Step_Patch:
		return c.patch(action.Patch.GetEdits(), (*tally).total)
	case *krmdv1.Step_Filter:
		return c.Filter(action.Filter)
	case *krmdv1.Step_Sort:
		return c.Sort(action.Sort)
	case *krmdv1.Step_ApplyDefaults:
		return c.ApplyDefaults(action.ApplyDefaults)
	case *krmdv1.Step_Copy:
		return c.copy(action.Copy)
	case *krmdv1.Step_Add:
		return c.add(action.Add)
	case *krmdv1.Step_Substitute:
		return c.substitute(action.Substitute)
	case *krmdv1.Step_ConfigMap:
		return c.configMap(action.ConfigMap)
	case *krmdv1.Step_Secret:
		return c.secret(action.Secret)
	case *krmdv1.Step_Encrypt:
		return c.encrypt(action.Encrypt)
	case *krmdv1.Step_SetNamespace:
		return c.setNamespace(action.SetNamespace)
	case *krmdv1.Step_Rename:
		return c.rename(action.Rename)
	}
	return Step{}, fault.Request("the step has no action; give one, such as patch")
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

// Package edit holds actions: functions from tree to tree. They know nothing of files or of Kubernetes.
package edit

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
	"github.com/krmd/krmd/service/internal/yaml/source"
)

// Action returns the tree that is to take the place of root, or root itself for no change.
// It modifies no node, and may be run on several trees at once.
type Action func(env *Env, root *yaml.Node) (*yaml.Node, error)

// Env is what the actions on one tree spend and report with.
type Env struct {
	Budget *budget.Budget
	// Memory lasts as long as the tree does.
	Memory budget.Reserver
	// Arena, if set, makes nodes that last as long too.
	Arena *tree.Arena
	// Text reads the text that the tree at hand was parsed from. Inside a string, that is the string.
	Text source.Reader
	// Findings are those that the actions have reported so far.
	Findings []fault.Finding
	// ReplaceInText is set by an action whose changes can be made in the text of a scalar.
	ReplaceInText func(text string) string
	// IfPresent, FollowAliases and FitType are the options of the running edit.
	IfPresent, FollowAliases, FitType bool
	// Type is what FitType fits values to. Without one, nothing is fitted.
	Type TreeType
	// Unsearched is a key whose value searches do not enter, or "".
	Unsearched string
	// Reached counts the places at which actions have applied, with or without a change.
	Reached int

	// written counts the bytes of the running action, and unmeasured those of all actions since the tree was last weighed.
	written, unmeasured int
	// trail is kept only under FitType.
	trail keypath.Trail
}

// Run applies an action, and refuses a tree that has grown beyond any result.
func (e *Env) Run(action Action, root *yaml.Node) (*yaml.Node, error) {
	e.written = 0
	result, err := action(e, root)
	if err != nil {
		return nil, err
	}
	if e.fits() {
		// This is for the actions that have no one value to fit beforehand, such as a patch.
		result = e.Type.Fit(root, result)
	}
	// What one action writes, the next may remove. So the sum is only a reason to look at the tree itself.
	e.unmeasured += e.written
	if e.unmeasured > e.Budget.ResultBytes {
		e.unmeasured = 0
		if e.Weigh(result).Bytes > e.Budget.ResultBytes {
			return nil, e.Budget.TooLarge()
		}
	}
	return result, e.Budget.Err()
}

// Weigh measures a value, as far as is needed to see whether it fits in a result.
func (e *Env) Weigh(value *yaml.Node) tree.Weight { return tree.Weigh(value, e.Budget.ResultBytes) }

// Charge accounts for a value that is about to be written. It also fails once the call is cancelled.
func (e *Env) Charge(weight tree.Weight) error {
	e.written += weight.Bytes
	switch {
	case e.written > e.Budget.ResultBytes:
		return e.Budget.TooLarge()
	case weight.Depth > e.Budget.Depth:
		return e.Budget.TooDeep()
	}
	if err := e.Budget.Err(); err != nil {
		return err
	}
	return e.Memory.Reserve(weight.Nodes * budget.NodeBytes)
}

// Report adds a finding about the tree.
func (e *Env) Report(finding fault.Finding) { e.Findings = append(e.Findings, finding) }

// InTurn returns the action that applies actions one after another.
func InTurn(actions ...Action) Action {
	return func(env *Env, root *yaml.Node) (*yaml.Node, error) {
		for _, action := range actions {
			var err error
			root, err = action(env, root)
			if err != nil {
				return nil, err
			}
		}
		return root, nil
	}
}

// Along returns the action that makes a change at each place on a path. weight is that of what it writes there.
func Along(path keypath.Path, mode keypath.Mode, change keypath.Change, weight tree.Weight) Action {
	weight = below(weight, path.Len())
	return func(env *Env, root *yaml.Node) (*yaml.Node, error) {
		how := env.Walk(mode)
		how.Account, how.Weight = env, weight
		return path.Rewrite(root, how, change)
	}
}

// Walk says how an action follows a path.
func (e *Env) Walk(mode keypath.Mode) keypath.Walk {
	how := keypath.Walk{Budget: e.Budget, Arena: e.Arena, Mode: mode, IfPresent: e.IfPresent, Remedy: apierror.CreateByUpsert, Strings: e, Reached: &e.Reached}
	how.Unsearched = e.Unsearched
	if e.fits() {
		how.Trail = &e.trail
	}
	return how
}

// below adds to a weight the parents that a write creates or copies on its way down.
func below(weight tree.Weight, levels int) tree.Weight {
	weight.Nodes += 2 * levels
	weight.Depth += levels
	return weight
}

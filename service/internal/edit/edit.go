// Package edit holds the actions of Patch.
package edit

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/expr"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/keypath"
	"github.com/krmd/krmd/service/internal/syntax"
	"github.com/krmd/krmd/service/internal/tree"
)

// Action changes resources. It may be applied to several at once.
type Action struct {
	// Accepts, if set, narrows the selector to the resources that the action is for.
	Accepts func(document.ID) bool
	Apply   func(*document.Cursor) (changed bool, err error)
}

// transform derives a resource's new tree from its current one.
type transform func(c *document.Cursor, root *yaml.Node) (*yaml.Node, error)

func (t transform) apply(c *document.Cursor) (bool, error) {
	root, err := c.Root()
	if err == nil {
		root, err = t(c, root)
	}
	if err != nil {
		return false, err
	}
	return c.Set(root)
}

// compiler keeps the first error, so that the actions can be built in one expression each.
type compiler struct {
	budget      *budget.Budget
	expressions *expr.Compiler
	err         error
}

func (k *compiler) check(err error) {
	if k.err == nil {
		k.err = err
	}
}

// Compile checks an edit's action.
func Compile(b *budget.Budget, expressions *expr.Compiler, spec *krmdv1.Edit) (Action, error) {
	k := &compiler{budget: b, expressions: expressions}
	var t transform
	switch action := spec.GetAction().(type) {
	case *krmdv1.Edit_Insert:
		t = k.writing(action.Insert, keypath.Insert, insert)
	case *krmdv1.Edit_Upsert:
		t = k.writing(action.Upsert, keypath.Create, Upsert)
	case *krmdv1.Edit_Update:
		t = k.writing(action.Update, keypath.Require, Upsert)
	case *krmdv1.Edit_SetDefault:
		t = k.writing(action.SetDefault, keypath.Create, SetDefault)
	case *krmdv1.Edit_Enforce:
		t = k.writing(action.Enforce, keypath.Create, Enforce)
	case *krmdv1.Edit_Merge:
		t = k.writing(action.Merge, keypath.Create, merge)
	case *krmdv1.Edit_Append:
		t = k.writing(action.Append, keypath.Create, func(value *yaml.Node) keypath.Change {
			if tree.IsList(value) {
				return Append(value.Content, action.Append.GetUnique())
			}
			return Append([]*yaml.Node{value}, action.Append.GetUnique())
		})
	case *krmdv1.Edit_Reject:
		t = along(k.path(action.Reject.GetPath()), keypath.RequireUnmarked, Remove, tree.Weight{})
	case *krmdv1.Edit_Drop:
		path, value := k.path(action.Drop.GetPath()), k.value("value", action.Drop.GetValue())
		t = along(path, keypath.Ignore, drop(value, action.Drop.GetKeepEmptyList()), tree.Weight{})
	case *krmdv1.Edit_Custom:
		t = k.custom(action.Custom)
	case *krmdv1.Edit_SetFilename:
		return SetFilename(action.SetFilename)
	case *krmdv1.Edit_JsonPatch:
		t = k.jsonPatch(action.JsonPatch)
	case *krmdv1.Edit_StrategicMerge:
		t = k.strategicMerge(action.StrategicMerge)
	case *krmdv1.Edit_FluxPatch:
		return k.addToFlux(k.fluxPatch(action.FluxPatch))
	case *krmdv1.Edit_HelmValues:
		return k.addToFlux(k.helmValues(action.HelmValues))
	default:
		return Action{}, fault.Request("the edit has no action; give one, such as upsert")
	}
	return Action{Apply: t.apply}, k.err
}

func (k *compiler) path(text string) keypath.Path {
	path, err := keypath.Parse(text)
	k.check(err)
	return path
}

// value parses a required field. After an error it returns null.
func (k *compiler) value(name string, field *krmdv1.Value) *yaml.Node {
	if field.GetJson() == "" {
		k.check(fault.Request("%s is missing; write null if that is what you mean", name))
		return tree.Null()
	}
	value, err := syntax.Value(k.budget, field.GetJson())
	if err != nil {
		k.check(fault.In(err, name))
		return tree.Null()
	}
	return value
}

func (k *compiler) weigh(value *yaml.Node) tree.Weight {
	return tree.Weigh(value, k.budget.ResultBytes)
}

type pathAndValue interface {
	GetPath() string
	GetValue() *krmdv1.Value
}

func (k *compiler) writing(spec pathAndValue, mode keypath.Mode, change func(value *yaml.Node) keypath.Change) transform {
	path, value := k.path(spec.GetPath()), k.value("value", spec.GetValue())
	return along(path, mode, change(value), k.weigh(value))
}

// along makes a change at each place on a path, and pays for what it writes there.
func along(path keypath.Path, mode keypath.Mode, change keypath.Change, weight tree.Weight) transform {
	weight = withParents(weight, path)
	return func(c *document.Cursor, root *yaml.Node) (*yaml.Node, error) {
		return path.Rewrite(root, mode, func(old *yaml.Node) (*yaml.Node, error) {
			value, err := change(old)
			if err != nil || value == old {
				return value, err
			}
			return value, c.Spend(weight)
		})
	}
}

// withParents adds the nodes that a write creates or copies on its way.
func withParents(weight tree.Weight, path keypath.Path) tree.Weight {
	weight.Nodes += 2 * path.Len()
	weight.Depth += path.Len()
	return weight
}

func (k *compiler) custom(spec *krmdv1.Custom) transform {
	path := k.path(spec.GetPath())
	var argument *yaml.Node
	if spec.GetValue() != nil {
		argument = k.value("value", spec.GetValue())
	}
	program, err := k.expressions.Formula(k.budget, spec.GetExpression())
	k.check(err)
	return func(c *document.Cursor, root *yaml.Node) (*yaml.Node, error) {
		evaluator := program.On(root)
		return path.Rewrite(root, keypath.Create, func(old *yaml.Node) (*yaml.Node, error) {
			value, err := evaluator.Evaluate(old, argument)
			if err == nil {
				err = c.Spend(withParents(k.weigh(value), path))
			}
			if err != nil {
				return nil, err
			}
			return tree.Reconcile(old, value), nil
		})
	}
}

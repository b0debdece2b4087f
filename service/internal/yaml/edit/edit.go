package edit

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/expr"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
	"github.com/krmd/krmd/service/internal/yaml/source"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Compile checks an edit whose action needs no knowledge of Kubernetes.
func Compile(b *budget.Budget, expressions *expr.Compiler, spec *krmdv1.Edit) (Action, error) {
	switch action := spec.GetAction().(type) {
	case *krmdv1.Edit_Insert:
		return writing(b, action.Insert, keypath.Insert, insert)
	case *krmdv1.Edit_Upsert:
		return writing(b, action.Upsert, keypath.Create, Upsert)
	case *krmdv1.Edit_Update:
		return writing(b, action.Update, keypath.Require, Upsert)
	case *krmdv1.Edit_SetDefault:
		return writing(b, action.SetDefault, keypath.Extend, SetDefault)
	case *krmdv1.Edit_Enforce:
		return enforcing(b, action.Enforce)
	case *krmdv1.Edit_Merge:
		return writing(b, action.Merge, keypath.Extend, merge)
	case *krmdv1.Edit_Append:
		return appending(b, action.Append)
	case *krmdv1.Edit_Reject:
		return rejecting(action.Reject)
	case *krmdv1.Edit_Drop:
		return dropping(b, action.Drop)
	case *krmdv1.Edit_Custom:
		return custom(b, expressions, action.Custom)
	case *krmdv1.Edit_SetComment:
		return setComment(action.SetComment)
	case *krmdv1.Edit_JsonPatch:
		return jsonPatch(b, action.JsonPatch)
	}
	return nil, fault.Request("the edit has no action; give one, such as upsert")
}

// PathOf returns the path of an edit. It is the zero Path for an action on the whole resource.
func PathOf(spec *krmdv1.Edit) (keypath.Path, error) {
	message := spec.ProtoReflect()
	field := message.WhichOneof(message.Descriptor().Oneofs().ByName("action"))
	if field == nil {
		return keypath.Path{}, nil
	}
	action, hasPath := message.Get(field).Message().Interface().(interface{ GetPath() string })
	if !hasPath {
		return keypath.Path{}, nil
	}
	return keypath.Parse(action.GetPath())
}

// Value parses a required field of a request. name is for its errors.
func Value(b *budget.Budget, name string, field *krmdv1.Value) (*yaml.Node, error) {
	if field.GetYaml() != "" {
		text, err := source.OpenTyped(b, field.GetYaml())
		if err != nil {
			return nil, fault.In(syntax.InRequest(err), name)
		}
		// Aliases can make the value far larger than its text.
		if err := b.Reserve(tree.Weigh(text.Root, b.ResultBytes).Nodes * budget.NodeBytes); err != nil {
			return nil, err
		}
		reader := text.Reader()
		return reader.Typed(text.Root), nil
	}
	if field.GetJson() == "" {
		return nil, fault.Request("%s is missing; write null if that is what you mean", name)
	}
	value, err := syntax.Value(b, field.GetJson())
	return value, fault.In(err, name)
}

type pathAndValue interface {
	GetPath() string
	GetValue() *krmdv1.Value
}

func parsePathAndValue(b *budget.Budget, spec pathAndValue) (keypath.Path, *yaml.Node, error) {
	path, err := keypath.Parse(spec.GetPath())
	if err != nil {
		return path, nil, err
	}
	value, err := Value(b, "value", spec.GetValue())
	return path, value, err
}

// writing compiles an action that writes its value at each place on its path.
func writing(b *budget.Budget, spec pathAndValue, mode keypath.Mode, change changeWith) (Action, error) {
	path, value, err := parsePathAndValue(b, spec)
	if err != nil {
		return nil, err
	}
	f := &fitting{budget: b, value: value, with: change}
	return f.along(path, mode, tree.Weigh(value, b.ResultBytes)), nil
}

func enforcing(b *budget.Budget, spec pathAndValue) (Action, error) {
	path, value, err := parsePathAndValue(b, spec)
	if err != nil {
		return nil, err
	}
	f := &fitting{budget: b, value: value, with: Enforce, isEnforced: true}
	return f.along(path, keypath.Create, tree.Weigh(value, b.ResultBytes)), nil
}

func appending(b *budget.Budget, spec *krmdv1.Append) (Action, error) {
	path, value, err := parsePathAndValue(b, spec)
	if err != nil {
		return nil, err
	}
	f := &fitting{budget: b, value: value, with: func(b *budget.Budget, list *yaml.Node) keypath.Change {
		if spec.GetUnique() {
			return AppendUnique(b, list.Content...)
		}
		return Append(list.Content...)
	}}
	if !tree.IsList(value) {
		f.value = tree.List(value)
	}
	return f.along(path, keypath.Extend, tree.Weigh(value, b.ResultBytes)), nil
}

func rejecting(spec *krmdv1.Reject) (Action, error) {
	path, err := keypath.Parse(spec.GetPath())
	return Along(path, keypath.RequireUnmarked, Remove, tree.Weight{}), err
}

func dropping(b *budget.Budget, spec *krmdv1.Drop) (Action, error) {
	path, value, err := parsePathAndValue(b, spec)
	if err != nil {
		return nil, err
	}
	f := &fitting{budget: b, value: value, isElement: true, with: func(b *budget.Budget, fitted *yaml.Node) keypath.Change {
		// A list may hold the value with the wrong type, and to drop that is how it is mended.
		return drop(b, spec.GetKeepEmptyList(), value, fitted)
	}}
	return f.along(path, keypath.Ignore, tree.Weight{}), nil
}

func custom(b *budget.Budget, expressions *expr.Compiler, spec *krmdv1.Custom) (Action, error) {
	path, err := keypath.Parse(spec.GetPath())
	if err != nil {
		return nil, err
	}
	var argument *yaml.Node
	if spec.GetValue() != nil {
		argument, err = Value(b, "value", spec.GetValue())
		if err != nil {
			return nil, err
		}
	}
	program, err := expressions.Formula(b, spec.GetExpression())
	if err != nil {
		return nil, err
	}
	return func(env *Env, root *yaml.Node) (*yaml.Node, error) {
		evaluator := program.On(root)
		return path.Rewrite(root, env.Walk(keypath.Extend), func(old *yaml.Node) (*yaml.Node, error) {
			value, err := evaluator.Evaluate(old, argument)
			if err != nil {
				return nil, err
			}
			if err := env.Charge(below(env.Weigh(value), path.Len())); err != nil {
				return nil, err
			}
			if path.EntersString() {
				// The result may hold nodes of the resource, whose origins mean nothing in the string.
				value = tree.Expand(value)
			}
			return tree.Reconcile(b, old, value), nil
		})
	}, nil
}

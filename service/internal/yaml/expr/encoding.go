package expr

import (
	"cel.dev/cel-go/common/cost"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// CEL's own JSON and YAML functions have no bounds, so it charges them the
// greatest cost there is. The ones here read and write as the rest of krmd does:
// within the limits, and with the order of keys and the digits of numbers kept.

// encodingCosts charges the functions of this file as CEL charges any pass over a string.
func encodingCosts() []cost.TrackerOption {
	const charactersPerCost = 10
	byText := func(text ref.Val) *uint64 { return new(1 + uint64(len(stringOf(text)))/charactersPerCost) }
	byResult := func(_ []ref.Val, result ref.Val) *uint64 { return byText(result) }
	byArgument := func(args []ref.Val, _ ref.Val) *uint64 { return byText(args[0]) }
	return []cost.TrackerOption{
		cost.OverloadTracker("json_encode_dyn", byResult),
		cost.OverloadTracker("yaml_encode_dyn", byResult),
		cost.OverloadTracker("json_parse_string", byArgument),
		cost.OverloadTracker("json_parse_string_type", byArgument),
		cost.OverloadTracker("yaml_parse_string", byArgument),
		cost.OverloadTracker("yaml_parse_string_type", byArgument),
	}
}

// ownBudget has the call's limits, but what it reserves is held only until the evaluation ends.
func (e *Evaluator) ownBudget() *budget.Budget {
	return budget.New(e.program.budget.Context(), e.program.budget.Limits, e.hold)
}

func encodeJSON(e *Evaluator, args []ref.Val) ref.Val {
	return e.encode(args[0], emit.JSON)
}

func encodeYAML(e *Evaluator, args []ref.Val) ref.Val {
	return e.encode(args[0], func(b *budget.Budget, root *yaml.Node) (string, error) {
		return emit.YAML(b, root, emit.Style{}, 0)
	})
}

func (e *Evaluator) encode(value ref.Val, write func(*budget.Budget, *yaml.Node) (string, error)) ref.Val {
	// The tree that is about to be written is a copy of the value, so it counts as built.
	e.charge(value)
	root, err := e.toNode(value)
	if err != nil {
		return types.WrapErr(err)
	}
	text, err := write(e.ownBudget(), root)
	if err != nil {
		return types.WrapErr(err)
	}
	return types.String(text)
}

func parseJSON(e *Evaluator, args []ref.Val) ref.Val {
	return e.parse(args, func(parser *syntax.Parser, text string) (*yaml.Node, error) {
		parsed, err := parser.Parse(syntax.Source{Text: text, Line: 1, JSON: true})
		return parsed.Root, err
	})
}

func parseYAML(e *Evaluator, args []ref.Val) ref.Val {
	return e.parse(args, (*syntax.Parser).ParseValue)
}

// parse returns an optional, which is empty if the text is invalid or not of the type that a second argument names.
func (e *Evaluator) parse(args []ref.Val, read func(*syntax.Parser, string) (*yaml.Node, error)) ref.Val {
	if args[0].Type() != types.StringType {
		return types.NoSuchOverloadErr()
	}
	e.charge(args[0])
	root, err := read(syntax.NewParser(e.ownBudget()), stringOf(args[0]))
	if fault.Is(err, apierror.InvalidDocument) {
		return types.OptionalNone
	}
	if err != nil {
		// The error's line counts within the string, and would mislead.
		return types.WrapErr(fault.Amend(err, func(refusal *apierror.Error) { refusal.Line = 0 }))
	}
	// These nodes die with the evaluation, so the adapter that outlives it must not remember them.
	value := newAdapter(e).value(withoutOrigins(root))
	if len(args) == 1 {
		return types.OptionalOf(value)
	}
	return asType(value, args[1])
}

func asType(value, wanted ref.Val) ref.Val {
	wantedType, ok := wanted.(ref.Type)
	if !ok {
		return types.NoSuchOverloadErr()
	}
	isWhole := value.Type() == types.IntType || value.Type() == types.UintType
	if isWhole && (wantedType == types.DoubleType || wantedType == types.UintType) {
		value = value.ConvertToType(wantedType)
	}
	if value.Type().TypeName() != wantedType.TypeName() {
		return types.OptionalNone
	}
	return types.OptionalOf(value)
}

// withoutOrigins makes a freshly parsed tree fit to stand in a resource, whose
// writer would take its offsets and anchors for ones of the resource's own text.
func withoutOrigins(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		// An anchor comes before its aliases, so it has been cleaned already.
		return tree.Resolve(n)
	}
	tree.ForgetText(n)
	n.Anchor = ""
	for i, child := range n.Content {
		n.Content[i] = withoutOrigins(child)
	}
	return n
}

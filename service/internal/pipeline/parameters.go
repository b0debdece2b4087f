package pipeline

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
	"github.com/krmd/krmd/service/internal/yaml/source"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Arguments are the values that a caller gives for the parameters of one or more pipelines.
type Arguments struct {
	values map[string]*yaml.Node
	// declared holds the parameters of the pipelines that have been read.
	declared map[string]bool
}

// Arguments reads a mapping of names to values, which may be nil.
func (c *Call) Arguments(given *krmdv1.Value) (Arguments, error) {
	a := Arguments{declared: map[string]bool{}}
	if given.GetJson() == "" {
		return a, nil
	}
	root, err := edit.Value(c.Budget, "parameters", given)
	if err == nil && !tree.IsUnset(root) && !tree.IsMap(root) {
		err = fault.Request("parameters is %s; it must be a mapping", tree.TypeOf(root))
	}
	a.values = tree.Index(root)
	return a, err
}

// CheckDeclared refuses an argument that none of the pipelines has a parameter for.
func (a Arguments) CheckDeclared() error {
	for _, name := range slices.Sorted(maps.Keys(a.values)) {
		if !a.declared[name] {
			known := cmp.Or(strings.Join(slices.Sorted(maps.Keys(a.declared)), ", "), "none")
			return fault.Request("there is no parameter %s; the pipeline declares %s", name, known)
		}
	}
	return nil
}

// parameters holds the value of each parameter of one pipeline.
type parameters map[string]*yaml.Node

// bind gives each parameter that a pipeline declares its argument, or else its default.
func (c *Call) bind(declarations *yaml.Node, arguments Arguments) (parameters, error) {
	if !tree.IsUnset(declarations) && !tree.IsMap(declarations) {
		return nil, fault.At(declarations.Line, apierror.InvalidRequest, "parameters must be a mapping of names to defaults, such as {REPLICAS: 2}")
	}
	bound := parameters{}
	var missing []string
	for hop, fallback := range keypath.Hops(declarations) {
		name := hop.Key
		value, err := c.argumentFor(name, fallback, arguments.values[name])
		if err := cmp.Or(edit.CheckVariableName(name), err); err != nil {
			return nil, fault.OnLine(err, hop.Line)
		}
		if tree.IsUnset(value) {
			missing = append(missing, name)
		}
		bound[name], arguments.declared[name] = value, true
	}
	if len(missing) > 0 {
		return nil, fault.At(declarations.Line, apierror.InvalidRequest, "these parameters have no default, and need a value: %s", strings.Join(missing, ", "))
	}
	return bound, nil
}

// argumentFor lets a parameter be a list or a mapping only if its default is one. So no other value can add structure.
func (c *Call) argumentFor(name string, fallback, given *yaml.Node) (*yaml.Node, error) {
	if tree.IsUnset(given) {
		return tree.Expand(fallback), nil
	}
	if tree.IsScalar(fallback) {
		if !tree.IsScalar(given) {
			return nil, fault.Request("the parameter %s is given %s, but its default is no such thing", name, tree.TypeOf(given))
		}
		return given, nil
	}
	if tree.TypeOf(given) == tree.StringType {
		parsed, err := syntax.NewParser(c.Budget).ParseValue(tree.Text(given))
		if err != nil {
			return nil, fault.InOther(err, "the parameter "+name)
		}
		given = tree.Expand(parsed)
	}
	if tree.TypeOf(given) != tree.TypeOf(fallback) {
		return nil, fault.Request("the parameter %s is given %s; it must be %s, as its default is", name, tree.TypeOf(given), tree.TypeOf(fallback))
	}
	return given, nil
}

// variables returns the parameters for a substitution. isText says of a place whether it takes only strings.
func (p parameters) variables(isText func(keypath.Trail) bool) edit.Variables {
	return edit.Variables{
		LookUp: func(name string, scalar *yaml.Node) (string, bool, error) {
			value := p[name]
			if value != nil && !tree.IsScalar(value) && edit.SoleVariable(scalar.Value) != name {
				return "", false, fault.At(scalar.Line, apierror.InvalidRequest, "the parameter %s is %s, which cannot stand in a text", name, tree.TypeOf(value))
			}
			return tree.Spelling(value), value != nil, nil
		},
		Read: func(text string, scalar *yaml.Node, place keypath.Trail) *yaml.Node {
			value := p[edit.SoleVariable(scalar.Value)]
			isCollection := value != nil && !tree.IsScalar(value)
			switch {
			case isCollection && isText(place):
				return withStrings(value)
			case isCollection:
				return value
			case isText(place):
				return tree.String(text)
			case tree.IsUnset(tree.Plain(text)):
				// No parameter is null, and in a merge a null would remove the key.
				return tree.String(text)
			}
			return nil
		},
	}
}

// withStrings returns a list or mapping whose own numbers and booleans have become strings.
func withStrings(collection *yaml.Node) *yaml.Node {
	copied := *collection
	copied.Content = slices.Clone(collection.Content)
	for i, child := range copied.Content {
		if kind := tree.TypeOf(child); kind == tree.NumberType || kind == tree.BoolType {
			copied.Content[i] = tree.String(tree.Spelling(child))
		}
	}
	return &copied
}

// fill returns a step with its parameters filled in.
func (c *Call) fill(step *yaml.Node, p parameters) (*yaml.Node, error) {
	if len(p) == 0 {
		return step, nil
	}
	// The resources of add are a document of their own, in whose text a value could add structure.
	resources := tree.Get(step, "add", "resources")
	isOwnDocument := resources != nil && edit.SoleVariable(tree.Text(resources)) == ""
	if isOwnDocument {
		step = tree.Put(step, "add", tree.Put(tree.Get(step, "add"), "resources", nil))
	}
	env := edit.Env{Budget: c.Budget, Memory: c.Budget}
	step, err := env.Run(p.variables(isTextInStep).Substitute, step)
	if err != nil || !isOwnDocument {
		return step, err
	}
	filled, err := c.fillResources(resources, p)
	if err != nil {
		return nil, fault.OnLine(inAddedText(err), resources.Line)
	}
	return tree.Put(step, "add", tree.Put(tree.Get(step, "add"), "resources", filled)), nil
}

func (c *Call) fillResources(resources *yaml.Node, p parameters) (*yaml.Node, error) {
	text := tree.Text(resources)
	if !tree.IsScalar(resources) {
		var err error
		if text, err = emit.Document(c.Budget, new(source.Reader).Borrow(resources, source.SpellOutLinks)); err != nil {
			return nil, err
		}
	}
	inner := c.Inner()
	inner.KnowsKindsOfPlain = true
	list, err := document.Read(c.Budget, inner.Log, document.Input{Text: text, Plain: true})
	if err != nil {
		return nil, err
	}
	defer list.Release()
	if err := inner.EditEach(list, p.variables(func(keypath.Trail) bool { return false }).Substitute); err != nil {
		return nil, err
	}
	for _, finding := range inner.Log.Findings() {
		c.Log.Add(finding.At(finding.Path, 0))
	}
	text, err = list.Write()
	if err != nil || tree.IsScalar(resources) {
		return tree.String(text), err
	}
	return syntax.NewParser(c.Budget).ParseValue(text)
}

// isTextInStep reports whether a place in a step is a field that takes a string.
func isTextInStep(place keypath.Trail) bool {
	message := (&krmdv1.Step{}).ProtoReflect().Descriptor()
	for _, hop := range place {
		if !hop.IsKey {
			continue
		}
		field := cmp.Or(message.Fields().ByJSONName(hop.Key), message.Fields().ByTextName(hop.Key))
		switch {
		case field == nil:
			return false
		case field.IsMap(), field.Message() == nil:
			return field.IsMap() || field.Kind() == protoreflect.StringKind
		case field.Message().Name() == "Value":
			return false
		}
		message = field.Message()
	}
	return false
}

// fitFilledEdits lets each edit that holds a parameter fit it to its field, whose type is known only when the edit runs.
func fitFilledEdits(step *krmdv1.Step, written, filled *yaml.Node) {
	before := tree.Elements(tree.Get(written, "patch", "edits"))
	for i, after := range tree.Elements(tree.Get(filled, "patch", "edits")) {
		if i < len(before) && before[i] != after {
			step.GetPatch().GetEdits()[i].FitType = true
		}
	}
}

package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/source"
)

// Config is a Pipeline object, checked.
type Config struct {
	Steps []*krmdv1.Step
	// Allow holds the codes of the findings that it accepts.
	Allow []string
	run   Step
	root  *yaml.Node
}

// ConfigOf reads the one pipeline of a request, with the values for its parameters.
func (c *Call) ConfigOf(root *yaml.Node, given *krmdv1.Value) (*Config, error) {
	arguments, err := c.Arguments(given)
	if err != nil {
		return nil, err
	}
	config, err := c.Config(root, arguments)
	if err != nil {
		return nil, err
	}
	return config, arguments.CheckDeclared()
}

// Step returns the pipeline's steps as one.
func (c *Config) Step() Step { return c.run }

// Config reads a Pipeline object. Its errors carry lines.
func (c *Call) Config(root *yaml.Node, arguments Arguments) (*Config, error) {
	steps, err := c.listOfObject(root, "Pipeline", "pipeline", "steps", "parameters", "allow")
	if err != nil {
		return nil, cmp.Or(checkOutsideList(root), checkOutsideList(tree.Get(root, "steps")), err)
	}
	config := &Config{root: root}
	config.Allow, err = c.allowed(tree.Get(root, "allow"))
	if err != nil {
		return nil, err
	}
	values, err := c.bind(tree.Get(root, "parameters"), arguments)
	if err != nil {
		return nil, err
	}
	for i, node := range steps {
		step, err := c.readStep(node, values)
		if err != nil {
			return nil, fault.InStep(err, i)
		}
		config.Steps = append(config.Steps, step)
	}
	config.run, err = c.Sequence(config.Steps)
	return config, fault.Amend(err, func(e *apierror.Error) { e.Line = config.Line(e) })
}

// listOfObject checks an object of one of krmd's own kinds, and returns the elements of its main field.
func (c *Call) listOfObject(root *yaml.Node, kind, noun, mainField string, otherFields ...string) ([]*yaml.Node, error) {
	if tree.Text(tree.Get(root, "apiVersion")) != "krmd/v1" || tree.Text(tree.Get(root, "kind")) != kind {
		return nil, fault.At(root.Line, apierror.InvalidRequest, "a %s needs apiVersion: krmd/v1 and kind: %s", noun, kind)
	}
	if key := tree.AnyRepeated(root); key != nil {
		return nil, fault.At(key.Line, apierror.InvalidRequest, "the %s has the field %q twice", noun, tree.Spelling(key))
	}
	fields := slices.Concat([]string{"apiVersion", "kind", "metadata"}, otherFields, []string{mainField})
	for key, value := range tree.Fields(root) {
		if !slices.Contains(fields, key) {
			return nil, fault.At(value.Line, apierror.InvalidRequest, "the %s has an unknown field %q; it takes %s", noun, key, strings.Join(fields, ", "))
		}
	}
	elements := tree.Elements(tree.Get(root, mainField))
	if len(elements) == 0 {
		return nil, fault.At(root.Line, apierror.InvalidRequest, "the %s needs a list of %s", noun, mainField)
	}
	// Aliases can make the elements far larger than their text.
	if tree.Weigh(root, c.Budget.ResultBytes).Bytes > c.Budget.ResultBytes {
		return nil, fault.OnLine(c.Budget.TooLarge(), root.Line)
	}
	return elements, nil
}

func (c *Call) readStep(written *yaml.Node, values parameters) (*krmdv1.Step, error) {
	node, err := c.fill(written, values)
	if err != nil {
		return nil, fault.OnLine(err, written.Line)
	}
	step := &krmdv1.Step{}
	text, err := emit.JSON(c.Budget, node)
	if err == nil {
		// A step is held as text, as a message and as its compiled form.
		err = c.Budget.Reserve(3 * len(text))
	}
	if err == nil {
		err = restjson.UnmarshalTyped([]byte(text), step)
	}
	if err != nil {
		return nil, cmp.Or(checkPlaces(written), fault.OnLine(err, c.unreadablePart(node).Line))
	}
	fitFilledEdits(step, written, node)
	// The comments of a pipeline file are about the pipeline, so the reader has no text to take them from.
	return step, c.KeepTyped(step.ProtoReflect(), node, &source.Reader{})
}

// allowed reads a pipeline's list of codes, and accepts them for the call.
func (c *Call) allowed(list *yaml.Node) ([]string, error) {
	if !tree.IsUnset(list) && !tree.IsList(list) {
		return nil, fault.At(list.Line, apierror.InvalidRequest, "allow must be a list of codes, such as [NOT_ENCRYPTED]")
	}
	var codes []string
	for _, element := range tree.Elements(list) {
		code := tree.Spelling(element)
		if err := c.Log.Allow([]string{code}); err != nil {
			return nil, fault.OnLine(err, element.Line)
		}
		codes = append(codes, code)
	}
	return codes, nil
}

// unreadablePart returns the first edit of a step that cannot be read, or else the step.
func (c *Call) unreadablePart(step *yaml.Node) *yaml.Node {
	for _, node := range tree.Elements(tree.Get(step, "patch", "edits")) {
		if text, err := emit.JSON(c.Budget, node); err != nil || restjson.UnmarshalTyped([]byte(text), &krmdv1.Edit{}) != nil {
			return node
		}
	}
	return step
}

// Line returns the line of the step or edit that an error names.
func (c *Config) Line(e *apierror.Error) int {
	at := c.root
	if steps := tree.Elements(tree.Get(at, "steps")); e.Step != nil && *e.Step < len(steps) {
		at = steps[*e.Step]
	}
	if edits := tree.Elements(tree.Get(at, "patch", "edits")); e.Edit != nil && *e.Edit < len(edits) {
		at = edits[*e.Edit]
	}
	return at.Line
}

// FromFunctionConfig returns the step that runs the pipeline in a list's functionConfig.
func (c *Call) FromFunctionConfig(arguments *krmdv1.Value) Step {
	return Step{Run: func(list *document.List) ([]*krmdv1.Outcome, error) { return c.runFunctionConfig(list, arguments) }}
}

func (c *Call) runFunctionConfig(list *document.List, arguments *krmdv1.Value) ([]*krmdv1.Outcome, error) {
	c.isFunction = true
	placements, err := placementsOf(list)
	if err != nil {
		return nil, err
	}
	c.HostWritesFiles = slices.ContainsFunc(placements, func(p krm.Placement) bool { return p.File != "" })
	root, err := list.Field("functionConfig")
	if err != nil {
		return nil, err
	}
	if tree.IsUnset(root) {
		return nil, fault.Request("there are no steps; give steps, a pipeline, or a ResourceList whose functionConfig is a krmd/v1 Pipeline")
	}
	config, err := c.ConfigOf(root, arguments)
	if err != nil {
		return nil, fault.In(err, "functionConfig")
	}
	return config.run.Run(list)
}

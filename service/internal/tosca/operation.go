// Package tosca parses TOSCA operations by Apache ARIA's rules, and plans their
// tasks. It runs nothing, and its errors and warnings quote no configured value.
package tosca

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"google.golang.org/protobuf/proto"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// split cuts text at its first > that no backslash escapes. An even run of backslashes before that > is dropped, and all others stay.
func split(text string) (prefix, rest string, found bool) {
	backslashes := 0
	for i := range len(text) {
		switch {
		case text[i] == '\\':
			backslashes++
		case text[i] == '>' && backslashes%2 == 0:
			return strings.TrimSpace(text[:i-backslashes]), strings.TrimLeftFunc(text[i+1:], unicode.IsSpace), true
		default:
			backslashes = 0
		}
	}
	return "", text, false
}

func invalid(at *yaml.Node, format string, args ...any) error {
	return fault.At(at.Line, apierror.InvalidOperation, format, args...)
}

// shown quotes a key, unless it looks like a mistyped setting with its value.
func shown(key string) string {
	if strings.ContainsAny(key, ">:= ") {
		return "(not shown)"
	}
	return strconv.Quote(key)
}

func onlyKeys(m *yaml.Node, what string, allowed ...string) error {
	for key, value := range tree.Fields(m) {
		if !slices.Contains(allowed, key) {
			return invalid(value, "%s has an unknown key %s; it takes %s", what, shown(key), strings.Join(allowed, ", "))
		}
	}
	return checkUnique(m, what)
}

func checkUnique(m *yaml.Node, what string) error {
	if !tree.IsMap(m) {
		return nil
	}
	if key := tree.AnyRepeated(m); key != nil {
		return invalid(key, "%s has the key %s twice", what, shown(tree.Spelling(key)))
	}
	return nil
}

// checkData refuses what YAML can say but the answer, which is JSON, cannot.
func checkData(n *yaml.Node, what string) error {
	if tree.TypeOf(n) == tree.NumberType {
		if _, finite := tree.JSONNumber(n); !finite {
			return invalid(n, "%s holds infinity or NaN, which JSON lacks; put it in quotes", what)
		}
	}
	err := checkUnique(n, what)
	for _, value := range tree.Fields(n) {
		err = cmp.Or(err, checkData(value, what))
	}
	for _, element := range tree.Elements(n) {
		err = cmp.Or(err, checkData(element, what))
	}
	return err
}

// implementation is the long forms that an operation's implementation is merged
// from. They stay apart because an error has to name the file of its field.
type implementation []written

// field returns what the last of them has under key.
func (layers implementation) field(key string) written {
	for _, l := range slices.Backward(layers) {
		if field := l.get(key); field.Node != nil {
			return field
		}
	}
	return layers[len(layers)-1].get(key)
}

// definition is an operation in the long form. Either field may be nil.
type definition struct {
	implementation implementation
	inputs         *yaml.Node
}

// longForm checks the grammar of an operation.
func longForm(operation written) (d definition, err error) {
	given := operation
	if tree.IsMap(operation.Node) {
		if err := onlyKeys(operation.Node, "the operation", "description", "implementation", "inputs", "outputs"); err != nil {
			return d, err
		}
		given = operation.get("implementation")
		if inputs := operation.get("inputs"); !inputs.isBlank() {
			d.inputs = inputs.Node
		}
		if d.inputs != nil && !tree.IsMap(d.inputs) {
			return d, invalid(d.inputs, "inputs is %s; it must be a mapping", tree.TypeOf(d.inputs))
		}
	}
	if given.isBlank() {
		return d, nil
	}
	switch kind := tree.TypeOf(given.Node); kind {
	case tree.StringType:
		given.Node = tree.InPlaceOf(given.Node, tree.Map(tree.F("primary", given.Node)))
	case tree.MapType:
		err = checkImplementation(given.Node)
	default:
		err = invalid(given.Node, "the implementation is %s; it must be a string or a mapping", kind)
	}
	d.implementation = implementation{given}
	return d, err
}

func artifactFile(n *yaml.Node) string { return tree.Text(tree.Get(n, "file")) }

func isStringOrArtifact(n *yaml.Node) bool {
	return tree.TypeOf(n) == tree.StringType || artifactFile(n) != ""
}

func checkImplementation(implementation *yaml.Node) error {
	if err := onlyKeys(implementation, "implementation", "primary", "dependencies", "timeout", "operation_host"); err != nil {
		return err
	}
	if primary := tree.Get(implementation, "primary"); !tree.IsUnset(primary) && !isStringOrArtifact(primary) {
		return invalid(primary, "primary must be a string, or an artifact with a file")
	}
	if timeout := tree.Get(implementation, "timeout"); !tree.IsUnset(timeout) {
		if seconds, whole := tree.Whole(timeout); !whole || seconds < 0 || seconds > math.MaxInt32 {
			return invalid(timeout, "timeout must be a whole number of seconds, from 0 to %d", math.MaxInt32)
		}
	}
	hosts := []string{"SELF", "HOST", "SOURCE", "TARGET", "ORCHESTRATOR"}
	if host := tree.Get(implementation, "operation_host"); !tree.IsUnset(host) && !slices.Contains(hosts, tree.Text(host)) {
		return invalid(host, "operation_host must be one of %s", strings.Join(hosts, ", "))
	}
	dependencies := tree.Get(implementation, "dependencies")
	if !tree.IsUnset(dependencies) && !tree.IsList(dependencies) {
		return invalid(dependencies, "dependencies is %s; it must be a list", tree.TypeOf(dependencies))
	}
	seen := map[string]int{}
	for i, dependency := range tree.Elements(dependencies) {
		if !isStringOrArtifact(dependency) {
			return invalid(dependency, "dependency %d must be a string, or an artifact with a file", i)
		}
		if tree.IsMap(dependency) {
			continue
		}
		if first, repeated := seen[tree.Text(dependency)]; repeated {
			return invalid(dependency, "dependency %d repeats dependency %d; remove one", i, first)
		}
		seen[tree.Text(dependency)] = i
	}
	return nil
}

// planner turns definitions into operations, for one call.
type planner struct {
	budget     *budget.Budget
	log        *fault.Log
	parser     *syntax.Parser
	yamlValues bool
	// plugins holds the declared plugins, each true if enabled. If nil, any plugin passes.
	plugins map[string]bool
	// configuration and inputs are the caller's overrides, or nil.
	configuration, inputs *yaml.Node
	// artifacts are those that the operation at hand may name.
	artifacts artifacts
	// resource and place name the operation at hand in warnings. Either may be empty.
	resource, place string
}

func (p *planner) warnf(format string, args ...any) {
	p.log.Add(fault.Finding{Code: fault.Ignored, Resource: p.resource, Message: p.place + fmt.Sprintf(format, args...)})
}

// plan completes an operation that has its names and actor. configures is
// whether its interface is, or derives from, Configure.
func (p *planner) plan(op *krmdv1.Operation, d definition, configures bool) error {
	if err := p.budget.Err(); err != nil {
		return err
	}
	configuration := tree.Map()
	if d.implementation != nil {
		primary := d.implementation.field("primary")
		err := primary.locate(p.readPrimary(op, primary.Node))
		if err != nil {
			return err
		}
		configuration, err = p.readDependencies(op, d.implementation, configures)
		if err != nil {
			return d.implementation.field("dependencies").locate(err)
		}
		if seconds, given := tree.Whole(d.implementation.field("timeout").Node); given {
			op.TimeoutSeconds = new(int32(seconds)) //nolint:gosec // longForm checked the range
		}
	}
	if tree.IsMap(p.configuration) {
		configuration = mergeDeeply(configuration, p.configuration)
	}
	inputs := mergeShallowly(mergeShallowly(tree.Map(), d.inputs), p.inputs)

	var err error
	op.Task, err = p.task(op, d.implementation, configuration, inputs)
	if err != nil {
		return err
	}
	op.Configuration, err = p.value(configuration)
	if err != nil {
		return err
	}
	op.Inputs, err = p.value(inputs)
	if err != nil {
		return err
	}
	const overhead = 256
	return p.budget.CountGrowth(proto.Size(op) + overhead)
}

func (p *planner) value(n *yaml.Node) (*krmdv1.Value, error) {
	text, err := emit.JSON(p.budget, n)
	return &krmdv1.Value{Json: text}, err
}

func (p *planner) readPrimary(op *krmdv1.Operation, primary *yaml.Node) error {
	file, err := p.artifacts.fileOf(primary)
	if err != nil || file != "" {
		op.Implementation = file
		return err
	}
	var prefixed bool
	op.Plugin, op.Implementation, prefixed = split(tree.Text(primary))
	if !prefixed {
		return nil
	}
	switch enabled, declared := p.plugins[op.Plugin]; {
	case op.Plugin == "":
		return invalid(primary, `the plugin's name before > is empty; write \> for a > that is part of a command`)
	case p.plugins != nil && !declared:
		name := `"` + op.Plugin + `"`
		// With a space it is more likely a command before a redirection, arguments and all.
		if strings.ContainsFunc(op.Plugin, unicode.IsSpace) {
			name = "that it names"
		}
		return fault.At(primary.Line, apierror.UnknownPlugin,
			`the plugin %s is not declared; declare it, or write \> for a > that is part of a command`, name)
	case p.plugins != nil && !enabled:
		p.warnf("the plugin %q is disabled", op.Plugin)
	}
	if op.Implementation == "" {
		p.warnf("nothing follows the plugin's name")
	}
	return nil
}

func mergeShallowly(base, over *yaml.Node) *yaml.Node {
	return tree.Overlay(base, over, func(_ string, _, given *yaml.Node) *yaml.Node { return given })
}

func mergeDeeply(base, over *yaml.Node) *yaml.Node {
	if !tree.IsMap(base) || !tree.IsMap(over) {
		return over
	}
	return tree.Layer(base, over, func(_ string, below, above *yaml.Node) *yaml.Node { return mergeDeeply(below, above) })
}

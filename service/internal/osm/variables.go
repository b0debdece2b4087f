package osm

import (
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// The variables that the model itself sets. A caller's values for them are dropped.
const (
	ksuName     = "KSU_NAME"
	patternName = "PATTERN_NAME"
	brickName   = "BRICK_NAME"
)

// scope is variables that are laid over those of an outer scope. Nothing is copied,
// so a pattern costs the same however many variables the call has.
type scope struct {
	outer  *scope
	values map[string]*yaml.Node
	secret bool
}

func (s *scope) with(name, value string) *scope {
	return &scope{outer: s, values: map[string]*yaml.Node{name: tree.String(value)}}
}

// get returns a variable's value, or nil.
func (s *scope) get(name string) (value *yaml.Node, secret bool) {
	for ; s != nil; s = s.outer {
		if value := s.values[name]; value != nil {
			return value, s.secret
		}
	}
	return nil, false
}

func (r *renderer) readVariables(req *krmdv1.RenderAppRequest) (*scope, error) {
	defaults := &scope{values: map[string]*yaml.Node{
		"FLEET_REPOS_BASE":   tree.String(defaultReposBase),
		"CATALOG_REPOS_BASE": tree.String(defaultReposBase),
		"PROJECT_NAME":       tree.String(defaultProject),
	}}
	variables, err := r.readValues("variables", req.GetVariables())
	if err != nil {
		return nil, err
	}
	secrets, err := r.readValues("secrets", req.GetSecrets())
	return &scope{outer: &scope{outer: defaults, values: variables}, values: secrets, secret: true}, err
}

func (r *renderer) readValues(name string, given *krmdv1.Value) (map[string]*yaml.Node, error) {
	if given.GetJson() == "" {
		return nil, nil
	}
	root, err := edit.Value(r.budget, name, given)
	if err != nil {
		return nil, err
	}
	if !tree.IsUnset(root) && !tree.IsMap(root) {
		return nil, fault.Request("%s is %s; it must be a mapping", name, tree.TypeOf(root))
	}
	values := tree.Index(root)
	for _, reserved := range []string{ksuName, patternName, brickName} {
		delete(values, reserved)
	}
	return values, nil
}

// withParameters lays a pattern's parameters over the variables.
func withParameters(variables *scope, parameters field) *scope {
	parameters = parameters.substituted(variables)
	for name, value := range tree.Fields(parameters.mapping()) {
		if shadowed, _ := variables.get(name); shadowed != nil {
			parameters.entry(name, value).warn(fault.Ambiguous, "has the name of a variable; the variable wins in the model, and the parameter in templates")
		}
	}
	return &scope{outer: variables, values: tree.Index(parameters.node)}
}

// lookUp returns the function that gives the text of a variable, for one pass. It reports the first use of each secret, except in the scalars that are to be encrypted.
func (r *renderer) lookUp(variables *scope, toEncrypt map[*yaml.Node]bool, report func(fault.Finding)) edit.LookUp {
	reported := map[string]bool{}
	return func(name string, scalar *yaml.Node) (text string, known bool, err error) {
		value, secret := variables.get(name)
		if value == nil {
			return "", false, nil
		}
		if !tree.IsScalar(value) {
			return "", false, fault.At(scalar.Line, apierror.InvalidRequest,
				"the variable %s is %s, which cannot stand in a text", name, tree.TypeOf(value))
		}
		// The writer asks again with the root for the scalar, about uses that have been judged already.
		isSafe := !tree.IsScalar(scalar) || toEncrypt[scalar]
		if secret && !isSafe && !reported[name] {
			reported[name] = true
			r.usedSecret.Store(true)
			finding := fault.Findingf(fault.SecretInText,
				"the secret %s is substituted, and so lands in Git as plain text; pass it through create-secret, or a Secret among the templates", name)
			report(finding.At("", scalar.Line))
		}
		return textOf(value), true, nil
	}
}

func textOf(scalar *yaml.Node) string {
	switch tree.TypeOf(scalar) {
	case tree.NullType:
		return ""
	case tree.BoolType:
		return strconv.FormatBool(tree.IsTrue(scalar))
	case tree.NumberType:
		if text, finite := tree.JSONNumber(scalar); finite {
			return text
		}
	}
	return tree.Spelling(scalar)
}

// reread returns what a scalar without quotes is once values stand in it. Quotes around all of it are OSM's way to pass 1.30 as a string.
func reread(text string) *yaml.Node {
	for quote, style := range map[string]yaml.Style{`'`: yaml.SingleQuotedStyle, `"`: yaml.DoubleQuotedStyle} {
		if strings.Count(text, quote) == 2 && strings.HasPrefix(text, quote) && strings.HasSuffix(text, quote) {
			quoted := tree.String(text[1 : len(text)-1])
			quoted.Style = style
			return quoted
		}
	}
	return tree.Plain(text)
}

// readInModel returns the function that says what a scalar of the model is once values stand in it.
func (r *renderer) readInModel(variables *scope) func(string, *yaml.Node, keypath.Trail) *yaml.Node {
	return func(text string, scalar *yaml.Node, _ keypath.Trail) *yaml.Node {
		value, _ := variables.get(edit.SoleVariable(scalar.Value))
		if scalar.Style != 0 && (!r.isJSON || value == nil) {
			return nil
		}
		n := reread(text)
		switch {
		case r.isJSON && tree.TypeOf(value) == tree.StringType:
			// A string keeps its type, whatever it spells.
			n.Tag, n.Style = tree.StringTag, yaml.DoubleQuotedStyle
		case tree.IsUnset(n):
			tree.MarkSubstitutedNull(n)
		}
		return n
	}
}

func readInTemplate(text string, scalar *yaml.Node, _ keypath.Trail) *yaml.Node {
	if scalar.Style != 0 {
		return nil
	}
	return reread(text)
}

// substituted returns the field after one pass over it.
func (f field) substituted(variables *scope) field {
	r := f.r
	if f.node == nil || r.stopped() {
		return f
	}
	culprit := f
	find := r.lookUp(variables, nil, r.log.Add)
	lookUp := func(name string, scalar *yaml.Node) (string, bool, error) {
		text, known, err := find(name, scalar)
		if err != nil {
			culprit, _ = f.find(scalar)
			return "", false, err
		}
		// Each pass can multiply what the one before put in, so the sum of all is bounded.
		return text, known, r.budget.CountGrowth(len(text))
	}
	env := edit.Env{Budget: r.budget, Memory: r.budget}
	node, err := env.Run(edit.Variables{LookUp: lookUp, Read: r.readInModel(variables)}.Substitute, f.node)
	if fault.Is(err, apierror.KeyExists) {
		// This error has the line of the key already.
		r.record(fault.InPath(err, f.name()))
		return f
	}
	if err != nil {
		r.record(culprit.blame(err))
		return f
	}
	f.node = node
	return f
}

// fillIn is the action that makes one pass over a template, or over its name.
func (t *rendering) fillIn(env *edit.Env, root *yaml.Node) (*yaml.Node, error) {
	toEncrypt := map[*yaml.Node]bool{}
	for value := range clearValues(root) {
		toEncrypt[value] = t.hasKey
	}
	return edit.Variables{LookUp: t.lookUp(t.pattern.variables, toEncrypt, env.Report), Read: readInTemplate}.Substitute(env, root)
}

package mask

import (
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// role is what a value is known to be from where it stands. A list passes its role on to its elements.
type role int

const (
	// ordinary is shown, but may hold a Secret further down.
	ordinary role = iota
	// unaimedPatch may be a patch whose target is named elsewhere. Every document may be one.
	unaimedPatch
	// secret is a Secret, whatever its kind says, or a patch that may be applied to one.
	secret
	secretList
	secretMetadata
	secretAnnotations
	// secretGenerator is an entry of kustomize's secretGenerator, or the configuration of that generator. kustomize reads their keys in any case.
	secretGenerator
	// secretValues is the data or stringData of a Secret. Its keys are shown.
	secretValues
	// confidential is hidden, with all that it holds. A password such as {x} reads as a mapping, so that includes keys.
	confidential
)

// roleOfField returns the role of the value under a key of a mapping.
func roleOfField(parent role, key string) role {
	switch {
	case parent == secret && key == "data",
		parent == secret && key == "stringData",
		parent == unaimedPatch && key == "stringData",
		parent == secretGenerator && strings.EqualFold(key, "literals"):
		return secretValues
	case parent == confidential, parent == secretValues,
		parent == secretAnnotations && key == "kubectl.kubernetes.io/last-applied-configuration":
		return confidential
	case parent == secret && key == yaml.MetadataField:
		return secretMetadata
	case parent == secretMetadata && key == yaml.AnnotationsField, parent == secretAnnotations:
		return secretAnnotations
	case parent == secretList && key == "items":
		return secret
	case strings.EqualFold(key, "secretGenerator"):
		return secretGenerator
	}
	return ordinary
}

// roleOfPatch returns the role of a patch of Flux or kustomize, whose target may be nil.
func roleOfPatch(target *yaml.Node) role {
	if tree.IsUnset(target) {
		return unaimedPatch
	}
	// A target without a kind selects every kind, and a kind can be a regular expression.
	kind := tree.Text(tree.Get(target, yaml.KindField))
	isPattern := strings.ContainsFunc(kind, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if kind == "" || isPattern || strings.EqualFold(kind, "Secret") {
		return secret
	}
	return ordinary
}

// roleOfOperand returns the role of the value in an operation of a JSON Patch. path is nil in most other mappings.
func roleOfOperand(operation role, path *yaml.Node) role {
	pointer := tree.Text(path)
	mayChangeSecret := operation == secret || operation == unaimedPatch || strings.HasPrefix(pointer, "/stringData")
	if path == nil || !mayChangeSecret {
		return ordinary
	}
	r := secret
	for token := range jsontext.Pointer(pointer).Tokens() {
		if token != "" {
			r = roleOfField(r, token)
		}
	}
	return r
}

// mayBeCopy reports whether a Secret's annotation could hold the Secret. Tools
// keep a copy as JSON, as YAML, or compressed and in base64, each under its own key.
func mayBeCopy(annotation string) bool {
	const shortestEncodedCopy = 80
	return len(annotation) >= shortestEncodedCopy || strings.ContainsAny(annotation, "{\n")
}

// finder finds what to hide in one document. After an error it keeps that and does no more.
type finder struct {
	masker  *Masker
	layout  *syntax.Layout
	text    string
	level   int
	visited map[visit]bool
	hidden  map[*yaml.Node]bool
	covers  []cover
	// previous is the key, scalar or alias that was visited last, or nil.
	previous *yaml.Node
	// collection is the part of the text that hideCollection hid last.
	collection cover
	// inSecret is whether the visit is inside a Secret, all of whose comments are hidden.
	inSecret bool
	// hidesComments is whether some place has been seen whose comments are hidden, if it has any.
	hidesComments bool
	err           error
}

// visit is an anchored node in one role. However many aliases it has, it is searched once in each.
type visit struct {
	node *yaml.Node
	role role
}

func (f *finder) failed() bool {
	if f.err == nil {
		f.err = f.masker.budget.Err()
	}
	return f.err != nil
}

func (f *finder) visit(written *yaml.Node, r role) {
	n := tree.Resolve(written)
	if !f.failed() && !f.visited[visit{n, r}] {
		if n.Anchor != "" {
			f.visited[visit{n, r}] = true
		}
		f.visitValue(n, r)
	}
	if written.Kind == yaml.AliasNode || written.Kind == yaml.ScalarNode {
		f.pass(written, r)
	}
}

// pass notes that the visit has come to the end of a key, a scalar or an alias that stands in a role.
func (f *finder) pass(n *yaml.Node, r role) {
	if n.Value == "" && n.Style == 0 && n.Anchor == "" {
		// Nothing is written for this null, so its key has covered what follows.
		return
	}
	f.previous = n
	if f.inSecret || r == secretValues || r == confidential {
		f.hideCommentsAfter(n)
	}
}

func (f *finder) visitValue(n *yaml.Node, r role) {
	switch {
	case r == confidential, r == secretValues && n.Kind == yaml.ScalarNode:
		f.hideValue(n)
		// What is inside has to be remembered too, and an alias there leads to text elsewhere.
		for _, child := range n.Content {
			f.visit(child, confidential)
		}
	case n.Kind == yaml.MappingNode:
		f.visitMapping(n, r)
	case n.Kind == yaml.SequenceNode:
		for _, element := range n.Content {
			f.visit(element, r)
		}
	case r == secretAnnotations && mayBeCopy(n.Value):
		f.hideValue(n)
	default:
		f.visitString(n, r)
	}
}

// visitMapping reads the pairs as they are written, because a value that another overrides is in the text too.
func (f *finder) visitMapping(n *yaml.Node, r role) {
	switch kind := tree.Text(tree.Get(n, yaml.KindField)); {
	case r == secretValues:
	case strings.EqualFold(kind, "Secret"):
		r = secret
	case strings.EqualFold(kind, "SecretList"):
		r = secretList
	case kind == "SecretGenerator":
		r = secretGenerator
	}
	// A reference to a Secret has its kind too, but no values.
	if r == secret && !f.inSecret && (tree.Get(n, "data") != nil || tree.Get(n, "stringData") != nil) {
		f.hideCommentsAfter(f.previous)
		f.inSecret = true
		defer func() { f.inSecret = false }()
	}
	if (f.inSecret || r == secretValues) && len(n.Content) > 0 {
		f.hideComments(f.layout.Comments(f.layout.Start(n), f.layout.Start(n.Content[0])))
	}
	isWholeSecret := r == secret && tree.Get(n, yaml.APIVersionField) != nil && tree.Get(n, yaml.MetadataField) != nil
	patchRole, valueRole := roleOfPatch(tree.Get(n, "target")), roleOfOperand(r, tree.Get(n, "path"))
	for i := 0; i < len(n.Content); i += 2 {
		key, value := n.Content[i], n.Content[i+1]
		name := tree.Spelling(key)
		inner := roleOfField(r, name)
		switch {
		case key.Tag == tree.MergeTag:
			inner = r
		case inner == confidential:
		case isWholeSecret && !slices.Contains([]string{"apiVersion", "kind", "metadata", "type", "immutable", "sops", "$patch"}, name):
			// A misspelt stringData holds values all the same.
			inner = secretValues
		case name == "patch":
			inner = patchRole
		case name == "value" && valueRole != ordinary:
			inner = valueRole
		}
		if r == secretValues && f.standsAlone(key, value) {
			f.hideValue(key)
		}
		f.pass(key, inner)
		f.visit(value, inner)
	}
}

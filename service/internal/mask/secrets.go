package mask

import (
	"strings"
	"unicode"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/emit"
	"github.com/krmd/krmd/service/internal/tree"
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
	// secretGenerator is an entry of kustomize's secretGenerator.
	secretGenerator
	// confidential is hidden, with all that it holds.
	confidential
)

// roleOfField returns the role of the value under a key of a mapping.
func roleOfField(parent role, key string) role {
	switch {
	case parent == confidential,
		parent == secret && key == "data",
		parent == secret && key == "stringData",
		parent == unaimedPatch && key == "stringData",
		parent == secretGenerator && key == "literals",
		parent == secretAnnotations && key == "kubectl.kubernetes.io/last-applied-configuration":
		return confidential
	case parent == secret && key == yaml.MetadataField:
		return secretMetadata
	case parent == secretMetadata && key == yaml.AnnotationsField, parent == secretAnnotations:
		return secretAnnotations
	case parent == secretList && key == "items":
		return secret
	case key == "secretGenerator":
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
	for token := range strings.SplitSeq(pointer, "/") {
		if token != "" {
			r = roleOfField(r, strings.ReplaceAll(token, "~1", "/"))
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
	text    string
	level   int
	visited map[visit]bool
	hidden  map[*yaml.Node]bool
	covers  []cover
	err     error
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

func (f *finder) visit(n *yaml.Node, r role) {
	if r == confidential && n.Kind == yaml.AliasNode {
		f.hideCommentsAfter(n)
	}
	n = tree.Resolve(n)
	if f.failed() || f.visited[visit{n, r}] {
		return
	}
	if n.Anchor != "" {
		f.visited[visit{n, r}] = true
	}
	switch {
	case n.Kind == yaml.MappingNode:
		f.visitMapping(n, r)
	case n.Kind == yaml.SequenceNode:
		for _, element := range n.Content {
			f.visit(element, r)
		}
	case r == confidential:
		f.hideScalar(n)
		f.hideCommentsAfter(n)
	case r == secretAnnotations && mayBeCopy(n.Value):
		f.hideScalar(n)
	default:
		f.visitString(n, r)
	}
}

// visitMapping reads the pairs as they are written, because a value that another overrides is in the text too.
func (f *finder) visitMapping(n *yaml.Node, r role) {
	if r != confidential {
		switch kind := tree.Text(tree.Get(n, yaml.KindField)); {
		case strings.EqualFold(kind, "Secret"):
			r = secret
		case strings.EqualFold(kind, "SecretList"):
			r = secretList
		}
	}
	patchRole, valueRole := roleOfPatch(tree.Get(n, "target")), roleOfOperand(r, tree.Get(n, "path"))
	for i := 0; i < len(n.Content); i += 2 {
		key, value := n.Content[i], n.Content[i+1]
		name := tree.Spelling(key)
		inner := roleOfField(r, name)
		switch {
		case key.Tag == tree.MergeTag:
			inner = r
		case inner == confidential:
		case name == "patch":
			inner = patchRole
		case name == "value" && valueRole != ordinary:
			inner = valueRole
		}
		if inner == confidential {
			f.hideCommentsAfter(key)
		}
		f.visit(value, inner)
	}
}

func (f *finder) hideScalar(n *yaml.Node) {
	f.hidden[n] = true
	start, end := emit.ValueSpan(f.text, n)
	f.hide(start, end)
	// A comment can stand before the value too, as in "password: | # comment".
	_, comment, _ := strings.Cut(f.text[min(tree.Origin(n), start):start], "#")
	f.hide(start-len(comment), start)
}

func (f *finder) hide(start, end int) {
	if start < end {
		f.show(start, end, Lines(f.text[start:end]))
	}
}

func (f *finder) show(start, end int, shown string) {
	const bytesPerCover = 128
	if f.err == nil {
		f.err = f.masker.budget.Reserve(bytesPerCover)
	}
	f.covers = append(f.covers, cover{start: start, end: end, shown: shown})
}

// hideCommentsAfter hides the comments between a scalar and the next one.
// Beside a Secret's value, people note its plain text or the value that it replaced.
func (f *finder) hideCommentsAfter(n *yaml.Node) {
	if n.Value == "" && n.Style == 0 {
		// Nothing is written for this null, so its key has covered what follows.
		return
	}
	_, at := emit.ValueSpan(f.text, n)
	for {
		rest := strings.TrimLeft(f.text[at:], " \t\r\n:,-[]{}")
		if !strings.HasPrefix(rest, "#") {
			return
		}
		comment, _, _ := strings.Cut(rest, "\n")
		start := len(f.text) - len(rest)
		at = start + len(comment)
		f.hide(start+len("#"), at)
	}
}

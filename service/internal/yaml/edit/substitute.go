package edit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

// nameLength returns the length of the variable name that text starts with.
func nameLength(text string) int {
	for i := range len(text) {
		c := text[i]
		letter := c == '_' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
		digit := c >= '0' && c <= '9'
		if !letter && (!digit || i == 0) {
			return i
		}
	}
	return len(text)
}

// Substitute returns the action that replaces ${NAME} and $NAME in keys and scalars, for the given names only.
func Substitute(variables map[string]string) (Action, error) {
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if name == "" || nameLength(name) < len(name) {
			return nil, fault.Request("the variable %q must be named with letters, digits and _, and not start with a digit", name)
		}
	}
	lookUp := func(name string, _ *yaml.Node) (string, bool, error) {
		value, known := variables[name]
		return value, known, nil
	}
	return SubstituteWith(lookUp, tree.Plain), nil
}

// LookUp returns the text of a variable that a scalar refers to. It may be asked again when the scalar is written.
type LookUp func(name string, scalar *yaml.Node) (text string, known bool, err error)

// SubstituteWith is Substitute for variables that are looked up. reread says what a changed scalar without quotes becomes.
func SubstituteWith(lookUp LookUp, reread func(text string) *yaml.Node) Action {
	return func(env *Env, root *yaml.Node) (*yaml.Node, error) {
		s := substitution{lookUp: lookUp, reread: reread, env: env, anchored: map[*yaml.Node]*yaml.Node{}}
		result := s.in(root)
		env.Respell = func(text string) string { return s.inText(text, root) }
		return result, s.err
	}
}

type substitution struct {
	lookUp LookUp
	reread func(text string) *yaml.Node
	env    *Env
	// anchored holds the result for each node that aliases share, so that they go on sharing it.
	anchored map[*yaml.Node]*yaml.Node
	err      error
}

func (s *substitution) in(n *yaml.Node) *yaml.Node {
	if done := s.anchored[n]; done != nil {
		return done
	}
	result := n
	s.err = cmp.Or(s.err, s.env.Budget.Err())
	switch {
	case s.err != nil:
	case n.Alias != nil:
		if target := s.in(n.Alias); target != n.Alias {
			result = tree.InPlaceOf(n, target)
		}
	case n.Kind == yaml.ScalarNode:
		result = s.inScalar(n)
	default:
		result = s.inCollection(n)
	}
	if n.Anchor != "" {
		s.anchored[n] = result
	}
	return result
}

func (s *substitution) inCollection(n *yaml.Node) *yaml.Node {
	content, renamed := slices.Clone(n.Content), false
	for i, child := range n.Content {
		content[i] = s.in(child)
		if content[i] != child && n.Kind == yaml.MappingNode && i%2 == 0 {
			// A key is a string to Kubernetes however it is spelled.
			content[i], renamed = tree.InPlaceOf(child, tree.String(content[i].Value)), true
		}
	}
	if slices.Equal(content, n.Content) {
		return n
	}
	result := tree.WithContent(n, content)
	if renamed && s.err == nil && tree.AnyRepeated(n) == nil && tree.AnyRepeated(result) != nil {
		s.err = fault.At(tree.AnyRepeated(result).Line, apierror.KeyExists, "substitution makes two keys of one mapping alike")
	}
	return result
}

func (s *substitution) inText(text string, scalar *yaml.Node) string {
	var out strings.Builder
	copied := 0
	for at := 0; s.err == nil; {
		dollar := strings.IndexByte(text[at:], '$')
		if dollar < 0 {
			break
		}
		dollar += at
		at = dollar + 1
		name, length := reference(text[at:])
		if name == "" {
			continue
		}
		value, known, err := s.lookUp(name, scalar)
		s.err = err
		if known && err == nil {
			// A node's memory is enough for the copies that are made of this much text.
			const textBytesPerNode = 64
			s.err = s.env.Charge(tree.Weight{Nodes: len(value) / textBytesPerNode, Bytes: len(value)})
			out.WriteString(text[copied:dollar])
			out.WriteString(value)
			at += length
			copied = at
		}
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

func (s *substitution) inScalar(n *yaml.Node) *yaml.Node {
	text := s.inText(n.Value, n)
	switch {
	case text == n.Value:
		return n
	case n.Style == 0, tree.FillsTag(n, tree.Plain(text)):
		return tree.InPlaceOf(n, s.reread(text))
	}
	// The style goes along, so that a later substitution knows the scalar for a quoted one.
	quoted := tree.String(text)
	quoted.Style = n.Style &^ yaml.TaggedStyle
	return tree.InPlaceOf(n, quoted)
}

// reference reads NAME or {NAME}, and returns the name and the length of what it read.
func reference(text string) (name string, length int) {
	inner, braced := strings.CutPrefix(text, "{")
	name = inner[:nameLength(inner)]
	switch {
	case !braced:
		return name, len(name)
	case strings.HasPrefix(inner[len(name):], "}"):
		return name, len(name) + 2
	}
	return "", 0
}

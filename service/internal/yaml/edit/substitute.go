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
	"github.com/krmd/krmd/service/internal/yaml/keypath"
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

// CheckVariableName refuses a name that no placeholder could spell.
func CheckVariableName(name string) error {
	if name == "" || nameLength(name) < len(name) {
		return fault.Request("the variable %q must be named with letters, digits and _, and not start with a digit", name)
	}
	return nil
}

// SoleVariable returns the name of the variable if a text is exactly one placeholder, and else "".
func SoleVariable(text string) string {
	rest, hasDollar := strings.CutPrefix(text, "$")
	if name, length := reference(rest); hasDollar && length == len(rest) {
		return name
	}
	return ""
}

// Substitute returns the action that replaces ${NAME} and $NAME in keys and scalars, for the given names only.
func Substitute(variables map[string]string) (Action, error) {
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if err := CheckVariableName(name); err != nil {
			return nil, err
		}
	}
	return Variables{LookUp: func(name string, _ *yaml.Node) (string, bool, error) {
		value, known := variables[name]
		return value, known, nil
	}}.Substitute, nil
}

// LookUp returns the text of a variable that a scalar refers to. When the result is written, it may be asked again, with the root for the scalar.
type LookUp func(name string, scalar *yaml.Node) (text string, known bool, err error)

// Variables are those of a substitution.
type Variables struct {
	LookUp LookUp
	// Read, if set, says what a scalar becomes once it has a new text. If it returns nil, the scalar is read as if that had been typed.
	Read func(text string, scalar *yaml.Node, place keypath.Trail) *yaml.Node
}

// Substitute is the action that fills the variables in. Under FitType, a field that takes only strings gets one.
func (v Variables) Substitute(env *Env, root *yaml.Node) (*yaml.Node, error) {
	s := substitution{Variables: v, env: env, anchored: map[*yaml.Node]*yaml.Node{}}
	result := s.in(root)
	env.ReplaceInText = func(text string) string { return s.inText(text, root) }
	return result, s.err
}

type substitution struct {
	Variables
	env *Env
	// place leads to the node at hand.
	place keypath.Trail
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
		hop := keypath.Hop{Position: i}
		if n.Kind == yaml.MappingNode {
			hop.Key, hop.IsKey = n.Content[i-i%2].Value, true
		}
		s.place = append(s.place, hop)
		content[i] = s.in(child)
		s.place = s.place[:len(s.place)-1]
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
		value, known, err := s.LookUp(name, scalar)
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
	if text == n.Value {
		return n
	}
	read := s.read(text, n)
	if tree.IsScalar(read) && tree.TypeOf(read) != tree.StringType && n.Style == 0 && s.env.fits() && s.env.Type.OfValue(s.place).TakesOnlyStrings() {
		read = tree.String(text)
	}
	return tree.InPlaceOf(n, read)
}

func (s *substitution) read(text string, n *yaml.Node) *yaml.Node {
	if s.Read != nil {
		if read := s.Read(text, n, s.place); read != nil {
			return read
		}
	}
	if n.Style == 0 || tree.FillsTag(n, tree.Plain(text)) {
		return tree.Plain(text)
	}
	// The style goes along, so that a later substitution knows the scalar for a quoted one.
	quoted := tree.String(text)
	quoted.Style = n.Style &^ yaml.TaggedStyle
	return quoted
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

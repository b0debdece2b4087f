package pipeline

import (
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/edit"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/selector"
	"github.com/krmd/krmd/service/internal/tree"
)

// nameLength returns the length of the variable name that text starts with.
func nameLength(text string) int {
	for i := range len(text) {
		if c := text[i]; c != '_' && (c|0x20 < 'a' || c|0x20 > 'z') && (i == 0 || c < '0' || c > '9') {
			return i
		}
	}
	return len(text)
}

func (k *Compiler) substitute(spec *krmdv1.SubstituteStep) (Step, error) {
	variables := spec.GetVariables()
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if name == "" || nameLength(name) < len(name) {
			return nil, fault.Request("the variable %q must be named with letters, digits and _, and not start with a digit", name)
		}
	}
	action := targeted{picks: &selector.Selector{}, Action: edit.Action{Apply: func(c *document.Cursor) (bool, error) {
		if !c.MayContain("$") {
			return false, nil
		}
		root, err := c.Root()
		if err != nil {
			return false, err
		}
		s := substitution{variables: variables, cursor: c, anchored: map[*yaml.Node]*yaml.Node{}}
		if root = s.in(root); s.err != nil {
			return false, s.err
		}
		c.RespellWith(s.inText)
		return c.Set(root)
	}}}
	return func(list *document.List) ([]*krmdv1.Outcome, error) {
		t, err := applyOne(list, action)
		if err != nil {
			return nil, err
		}
		return t.total(), nil
	}, nil
}

type substitution struct {
	variables map[string]string
	cursor    *document.Cursor
	// anchored holds the result for each node that aliases share, so that they go on sharing it.
	anchored map[*yaml.Node]*yaml.Node
	err      error
}

func (s *substitution) in(n *yaml.Node) *yaml.Node {
	if done := s.anchored[n]; done != nil {
		return done
	}
	result := n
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
		if content[i] = s.in(child); content[i] != child && n.Kind == yaml.MappingNode && i%2 == 0 {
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

func (s *substitution) inText(text string) string {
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
		if value, listed := s.variables[name]; listed {
			s.err = s.cursor.Spend(tree.Weight{Nodes: len(value) / 64, Bytes: len(value)})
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
	text := s.inText(n.Value)
	switch {
	case text == n.Value:
		return n
	case n.Style == 0:
		return tree.InPlaceOf(n, tree.Plain(text))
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

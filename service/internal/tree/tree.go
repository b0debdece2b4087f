// Package tree reads and changes kyaml nodes as data.
//
// A node is never modified once it is in a tree. A change returns a new node
// that shares all that it left alone. So a failed edit leaves nothing behind,
// an alias keeps seeing its anchor's old value, and "did this change?" is a
// pointer comparison.
//
// A node that came from a document has an origin, its number there, and a
// node that takes its place inherits it. That is how the writer finds the text
// to keep.
package tree

import (
	"maps"
	"slices"
	"strconv"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// The tags of scalars. Parsers set them as Kubernetes would read the scalar.
const (
	StringTag = yaml.NodeTagString
	IntTag    = yaml.NodeTagInt
	FloatTag  = yaml.NodeTagFloat
	BoolTag   = yaml.NodeTagBool
	NullTag   = yaml.NodeTagNull
	MergeTag  = yaml.MergeTag
)

// String returns a string node.
func String(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: StringTag, Value: text}
}

// StringIfSet returns a string node, or nil for the empty string.
func StringIfSet(text string) *yaml.Node {
	if text == "" {
		return nil
	}
	return String(text)
}

// Int returns an integer node.
func Int(n int64) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: IntTag, Value: strconv.FormatInt(n, 10)}
}

// Bool returns a boolean node.
func Bool(b bool) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: BoolTag, Value: strconv.FormatBool(b)}
}

// Null returns a null node.
func Null() *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: NullTag, Value: "null"} }

// Plain returns the node that text is when typed without quotes.
func Plain(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: PlainTag(text), Value: text}
}

// List returns a list node.
func List(elements ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.SequenceNode, Tag: yaml.NodeTagSeq, Content: elements}
}

// Field is a key and its value.
type Field struct {
	Key   string
	Value *yaml.Node
}

// F returns a Field.
func F(key string, value *yaml.Node) Field { return Field{key, value} }

// Map returns a mapping node of the fields whose value is not nil.
func Map(fields ...Field) *yaml.Node {
	m := &yaml.Node{Kind: yaml.MappingNode, Tag: yaml.NodeTagMap, Content: make([]*yaml.Node, 0, 2*len(fields))}
	for _, field := range fields {
		if field.Value != nil {
			m.Content = append(m.Content, String(field.Key), field.Value)
		}
	}
	return m
}

// Strings returns a mapping of strings, in the order of their keys.
func Strings(texts map[string]string) *yaml.Node {
	var fields []Field
	for _, key := range slices.Sorted(maps.Keys(texts)) {
		fields = append(fields, F(key, String(texts[key])))
	}
	return Map(fields...)
}

// Resolve returns what an alias stands for, and any other node as it is.
func Resolve(n *yaml.Node) *yaml.Node {
	for n != nil && n.Alias != nil {
		n = n.Alias
	}
	return n
}

// IsMap reports whether n is a mapping. Like its siblings, it reads through aliases and takes nil.
func IsMap(n *yaml.Node) bool { return n != nil && Resolve(n).Kind == yaml.MappingNode }

// IsList reports whether n is a list.
func IsList(n *yaml.Node) bool { return n != nil && Resolve(n).Kind == yaml.SequenceNode }

// IsScalar reports whether n is a scalar, null included.
func IsScalar(n *yaml.Node) bool { return n != nil && Resolve(n).Kind == yaml.ScalarNode }

// IsUnset reports whether n is missing or null.
func IsUnset(n *yaml.Node) bool { return n == nil || TypeOf(n) == NullType }

// Elements returns the elements of a list, and nothing for any other node.
func Elements(n *yaml.Node) []*yaml.Node {
	if !IsList(n) {
		return nil
	}
	return Resolve(n).Content
}

// Weight is a lower bound of what a value costs once written out.
type Weight struct{ Nodes, Bytes, Depth int }

// Weigh measures n with its aliases expanded. It stops once Bytes is over limit.
func Weigh(n *yaml.Node, limit int) Weight {
	var w Weight
	w.add(n, 1, limit)
	return w
}

func (w *Weight) add(n *yaml.Node, depth, limit int) {
	n = Resolve(n)
	w.Nodes++
	w.Bytes += len(n.Value) + 1
	if n.Kind != yaml.ScalarNode {
		w.Depth = max(w.Depth, depth)
	}
	for _, child := range n.Content {
		if w.Bytes > limit {
			return
		}
		w.add(child, depth+1, limit)
	}
}

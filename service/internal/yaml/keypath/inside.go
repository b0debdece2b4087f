package keypath

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// Format is how a string holds something else.
type Format string

// The formats, as a path spells them in brackets.
const (
	YAML   Format = "yaml"
	JSON   Format = "json"
	Base64 Format = "base64"
)

func isFormat(word string) bool {
	return Format(word) == YAML || Format(word) == JSON || Format(word) == Base64
}

// Holder is a string that a path enters.
type Holder struct {
	// Node is nil or null if there is no string yet.
	Node   *yaml.Node
	Format Format
	// Depth is the number of collections around it.
	Depth int
}

// Opener reads and writes what strings hold.
type Opener interface {
	// Inside applies a change to what a string holds, which is nil if it holds nothing.
	// It returns the string that holds the result, or the holder's own node if nothing changed.
	Inside(Holder, Change) (*yaml.Node, error)
}

func (w *walker) inString(n *yaml.Node, i int) (*yaml.Node, error) {
	if !tree.IsUnset(n) && tree.TypeOf(n) != tree.StringType {
		return n, w.mismatch(n, i, "a string")
	}
	format := Format(w.members[i].key)
	// The opener gets a copy, so that only a walk into a string has to put its walker on the heap.
	inner := *w
	result, err := w.Strings.Inside(Holder{n, format, w.depth}, func(held *yaml.Node) (*yaml.Node, error) {
		if held == nil && inner.IfPresent {
			return nil, nil
		}
		return inner.below(Hop{Format: format}, held, i+1)
	})
	if err != nil || result == n {
		return n, err
	}
	return w.search.noteWritten(n, result), nil
}

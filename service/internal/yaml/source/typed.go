package source

import (
	"slices"
	"strconv"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// A request's values travel as JSON. One that a person has typed as YAML travels as that too, if JSON would lose something of it.

// OpenTyped parses a text that holds one YAML or JSON value of any kind. Empty text is null.
func OpenTyped(b *budget.Budget, text string) (*Value, error) {
	text, _ = syntax.Normalize(text)
	text, _ = syntax.CutClosingMarker(text)
	v, err := Open(syntax.NewParser(b), syntax.Source{Text: text, Line: 1, JSON: syntax.LooksLikeJSON(text)})
	if err != nil {
		return nil, err
	}
	if v.Root == nil {
		v.Root = tree.Null()
	}
	return &v, b.CountAliased(v.Aliased)
}

// Typed returns a value of the text as a request's value: with its tags and the spelling of its numbers and words,
// and with its comments if the Reader has a text. Its quotes and brackets are left to the file that it goes into.
func (r *Reader) Typed(value *yaml.Node) *yaml.Node {
	typed := privateCopy(value, false, func(fresh, written *yaml.Node, isKey bool) {
		if isKey {
			fresh.Tag = tree.StringTag
			return
		}
		fresh.Style = tree.Resolve(written).Style & yaml.TaggedStyle
		if tree.TypeOf(fresh) == tree.BoolType {
			tree.MarkAsWord(fresh)
		}
		r.copyComments(fresh, written)
	})
	if r.knows(value) && value == r.value.Root {
		// A patch is merged entry by entry, so the comments at its end have to go with one of those.
		last := typed
		if len(typed.Content) > 0 {
			last = typed.Content[len(typed.Content)-1]
		}
		last.FootComment = r.commentsBelow(value, len(r.value.Text))
	}
	return typed
}

// TypedText returns what Typed gives as YAML, or "" if JSON says all of that.
func (r *Reader) TypedText(b *budget.Budget, value *yaml.Node) (string, error) {
	typed := r.Typed(value)
	if !saysMoreThanJSON(typed) {
		return "", nil
	}
	return emit.Document(b, typed)
}

func saysMoreThanJSON(n *yaml.Node) bool {
	switch tree.TypeOf(n) {
	case tree.BoolType:
		if n.Value != strconv.FormatBool(tree.IsTrue(n)) {
			return true
		}
	case tree.NumberType:
		if number, _ := tree.JSONNumber(n); number != n.Value {
			return true
		}
	}
	return n.Style&yaml.TaggedStyle != 0 || tree.CarriesComments(n) || slices.ContainsFunc(n.Content, saysMoreThanJSON)
}

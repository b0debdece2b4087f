// Package emit turns trees into text: by splicing what changed into the text
// that they were read from, or afresh.
package emit

import (
	"bytes"
	"errors"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// ErrLayout means that the text is laid out in a way that Splice cannot follow.
var ErrLayout = errors.New("unforeseen layout")

// Original is a text and what it was parsed to.
type Original struct {
	// Layout has the text.
	*syntax.Layout
	Root *yaml.Node
	JSON bool
	// Aliased is whether Root holds aliases.
	Aliased bool
	// Removed is about how many bytes of Text the change removes, or 0 if that is not known. It only sizes the output.
	Removed int
	// Whole, if set, is a longer text that starts with Text, and from which its habits are taken.
	Whole string
	// Style returns the style of the whole file, for habits that Text itself does not show.
	Style func() Style
	// ReplaceInText, if set, makes a scalar's change in its text, which keeps its wrapping and escapes.
	// The result may read differently, so the caller has to read it back.
	ReplaceInText func(text string) string
	// WholeScalars renders every changed value anew, whatever ReplaceInText, tree.Revision or an excerpt ask for.
	WholeScalars bool
	// Plain is as in Style.
	Plain bool
	// Separate, if set, is a block list in Root whose elements are to share no anchor.
	Separate *yaml.Node
	// Workspace, if set, spares most allocations.
	Workspace *Workspace
}

// Splice returns the original text changed to say what root says. A block
// collection at the top must stay one of the same kind.
//
// A new value that has the Anchor of the node that it replaces keeps that anchor in
// the text. An alias stays if its anchor is written with the value that root has in its place.
func Splice(b *budget.Budget, original Original, root *yaml.Node) (string, error) {
	if !original.IsKnown() {
		return "", ErrLayout
	}
	w := newWriter(b, original)
	w.Workspace.reset()
	w.out = w.Workspace.buffer(len(w.Text) - original.Removed)
	w.tabbed = !w.JSON && strings.IndexByte(w.Text, '\t') >= 0
	old := original.Root
	if syntax.IsBlock(old) {
		w.blockRoot(old, root)
	} else {
		w.copy(0, w.Start(old))
		w.flowValue(old, root, w.flowStyleAt(old, flowStyle{json: w.JSON}))
		w.copy(w.End(old), len(w.Text))
	}
	// A text that had no final line break gets none, unless a block scalar needs it.
	if !strings.HasSuffix(w.Text, "\n") && !w.open.active && w.copiedTo != len(w.Text) {
		w.out = bytes.TrimSuffix(w.out, []byte("\n"))
		w.out = bytes.TrimSuffix(w.out, []byte("\r"))
	}
	text, err := w.result()
	return w.withComments(w.Workspace.keep(text, w.out), root, err)
}

// Terminate returns the original text with a final line break that changes no value.
func Terminate(b *budget.Budget, original Original) (string, error) {
	w := newWriter(b, original)
	w.copy(0, len(w.Text))
	switch {
	case original.IsKnown():
		w.noteTail(original.Root, 0, len(w.Text))
	case original.Root != nil && syntax.IsBlockScalar(lastValue(original.Root)):
		return "", apierror.Newf(apierror.InvalidDocument, "the text has unusual line breaks, and ends in a block scalar without one; end its last line")
	}
	w.endLine()
	return w.result()
}

// YAML returns root as a block document whose lines begin at a column.
func YAML(b *budget.Budget, root *yaml.Node, style Style, column int) (string, error) {
	w := newWriter(b, Original{Style: func() Style { return style }, Plain: style.Plain})
	w.note(root)
	switch {
	case w.isExcerpt(root) && !isEmptyNull(root.Alias):
		w.excerptAsDocument(root)
	case hasEntries(root):
		w.spaces(column)
		if w.customTag(tree.Resolve(root)) {
			w.endLine()
		}
		w.renderBlock(root, column)
	default:
		w.spaces(column)
		w.renderFlow(root, flowStyle{})
		w.endLine()
	}
	text, err := w.result()
	if text, err = w.withComments(text, root, err); errors.Is(err, ErrLayout) {
		return "", apierror.Newf(apierror.InvalidDocument, "the value's comments cannot be written with it; move them to lines of their own")
	}
	return text, err
}

// isEmptyNull reports whether n is a null that has no text, and so would not make a document.
func isEmptyNull(n *yaml.Node) bool { return tree.TypeOf(n) == tree.NullType && n.Value == "" }

// Document returns a value as a text of its own, with all the comments and spelling that it carries.
func Document(b *budget.Budget, value *yaml.Node) (string, error) {
	return YAML(b, value, Style{Plain: true}, 0)
}

// JSON returns root as compact JSON.
func JSON(b *budget.Budget, root *yaml.Node) (string, error) {
	w := newWriter(b, Original{JSON: true})
	w.renderFlow(root, flowStyle{json: true, compact: true})
	return w.result()
}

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
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// ErrLayout means that the text is laid out in a way that Splice cannot follow.
var ErrLayout = errors.New("unforeseen layout")

// foreignKind is that of a node which stands for text from elsewhere.
const foreignKind = syntax.OpaqueKind << 1

// Foreign returns a list element that comes from another text. A block list gets the lines
// of document, which is a block mapping at column 0 with its comments. A flow list renders root.
func Foreign(document string, root *yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: foreignKind, Value: document, Alias: root}
}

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
	// Respell, if set, makes a scalar's change in its text, which keeps its wrapping and escapes.
	// The result may read differently, so the caller has to read it back.
	Respell func(text string) string
	// WholeScalars renders every changed scalar anew, whatever Respell or tree.Revision ask for.
	WholeScalars bool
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
	return w.Workspace.keep(text, w.out), err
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
	w := newWriter(b, Original{Style: func() Style { return style }})
	w.spaces(column)
	if hasEntries(root) {
		w.renderBlock(root, column)
	} else {
		w.renderFlow(root, flowStyle{})
		w.endLine()
	}
	return w.result()
}

// JSON returns root as compact JSON.
func JSON(b *budget.Budget, root *yaml.Node) (string, error) {
	w := newWriter(b, Original{JSON: true})
	w.renderFlow(root, flowStyle{json: true, compact: true})
	return w.result()
}

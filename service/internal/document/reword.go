package document

import (
	"errors"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/source"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// This file is for the few actions that deal with comments, which no tree holds.

// Reader returns one for the text from which Root has parsed the resource.
func (c *Cursor) Reader() source.Reader {
	if c.form == asNode {
		return c.within.whole.Reader()
	}
	return c.value.Reader()
}

// Source returns the layout of a text that holds the resource, and the tree that was parsed from it, without later edits.
func (c *Cursor) Source() (layout *syntax.Layout, root *yaml.Node, err error) {
	if c.form == asNode {
		return &c.within.whole.Layout, tree.Elements(tree.Get(c.within.whole.Root, krm.ItemsField))[c.slot], nil
	}
	root, err = c.Root()
	return &c.value.Layout, root, err
}

// TextBelow returns what followed an item of a block list in the input. It begins with the comments that are too far left to be the item's.
func (c *Cursor) TextBelow() string {
	if c.form != asItem {
		return ""
	}
	return c.within.text[c.within.spans[c.slot].End:]
}

// Reword puts a text with the same data in the place of the one that Source has returned.
// It ends the use of the cursor's nodes, and is not for a resource that SharesAnchors.
func (c *Cursor) Reword(text string) error {
	written, err := c.value.Verify(text, c.value.Root)
	if errors.Is(err, emit.ErrLayout) {
		return apierror.Newf(apierror.InvalidDocument, "its comments cannot be rewritten without a change to its data; remove them")
	}
	if err != nil {
		return err
	}
	c.lines = written.Lines()
	c.changed = true
	c.root = nil
	return c.setText(text)
}

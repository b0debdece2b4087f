package document

import (
	"errors"
	"strings"
	"unicode/utf8"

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

// Layout returns that of the text from which Root has parsed the resource.
func (c *Cursor) Layout() *syntax.Layout { return &c.value.Layout }

// Column returns the character of its line, from 1, at which a node of the resource begins. It is 0 if that is not known.
func (c *Cursor) Column(n *yaml.Node) int {
	// A longer line is no use to a reader, and would make this slow.
	const longestLine = 4 << 10
	layout, _, err := c.Source()
	if err != nil || !layout.Has(n) {
		return 0
	}
	start := layout.Start(n)
	before := layout.Text[max(0, start-longestLine):start]
	lineStart := strings.LastIndexByte(before, '\n') + 1
	// The text of a JSON value may begin in the middle of a line.
	if lineStart == 0 && (start > longestLine || c.from.isJSON()) {
		return 0
	}
	return utf8.RuneCountInString(before[lineStart:]) + 1
}

// Text returns the resource's own text. It is empty for one that SharesAnchors.
func (r *Resource) Text() string { return r.src.Text }

// ReplaceText puts another text in the place of the resource's own, to decrypt it or to encrypt it again. That alone does not
// count as a change. Messages do not show an identity that it brings to light. It ends the use of the cursor's nodes.
func (c *Cursor) ReplaceText(text string) error {
	c.lines, c.head = nil, 0
	if err := c.setText(text); err != nil {
		return err
	}
	c.Reopen()
	root, err := c.Root()
	if err != nil {
		return err
	}
	if header := c.HeaderOf(root); header != c.Header {
		c.Header, c.hasSecretIdentity = header, true
	}
	return nil
}

// TextBelow returns what followed an item of a block list in the input. It begins with the comments that are too far left to be the item's.
func (c *Cursor) TextBelow() string {
	if c.form != asItem {
		return ""
	}
	return c.within.text[c.within.spans[c.slot].End:]
}

// ReplaceComments puts a text with the same data in the place of the one that Source has returned.
// It ends the use of the cursor's nodes, and is not for a resource that SharesAnchors.
func (c *Cursor) ReplaceComments(text string) error {
	written, err := c.value.Verify(text, c.value.Root)
	if errors.Is(err, emit.ErrLayout) {
		return apierror.Newf(apierror.InvalidDocument, "its comments cannot be rewritten without a change to its data; remove them")
	}
	if err != nil {
		return err
	}
	c.lines = written.Lines()
	c.state = edited
	c.root = nil
	return c.setText(text)
}

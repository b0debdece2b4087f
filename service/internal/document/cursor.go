package document

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/syntax"
	"github.com/krmd/krmd/service/internal/tree"
)

// Cursor reads and changes one resource. It and its nodes are valid only during the visit.
type Cursor struct {
	*Resource
	// Index is the resource's position in List.Resources.
	Index int

	list           *List
	parser         *syntax.Parser
	parsed         syntax.Tree
	original, root *yaml.Node
	written        int
	respell        func(text string) string
}

// Each visits every resource, several at once, and keeps what the visits changed.
func (l *List) Each(visit func(*Cursor) error) error {
	resources, bytes := l.Resources(), 0
	for _, r := range resources {
		bytes += len(r.source.Text)
	}
	return l.each(resources, bytes, visit)
}

// EachInOrder is Each for visits that must happen one after another.
func (l *List) EachInOrder(visit func(*Cursor) error) error { return l.each(l.Resources(), 0, visit) }

func (l *List) each(resources []*Resource, bytes int, visit func(*Cursor) error) error {
	err := l.inParallel(len(resources), bytes, func(w *worker, i int) error {
		c := &w.cursor
		*c = Cursor{Resource: resources[i], Index: i, list: l, parser: w.Parser}
		if err := visit(c); err != nil {
			return err
		}
		return c.Blame(c.commit())
	})
	for _, r := range resources {
		for _, warning := range r.warnings {
			l.budget.Warnf("%s: %s", r.String(), warning)
		}
		r.warnings = nil
	}
	return err
}

// Warn adds a warning about the resource.
func (c *Cursor) Warn(warning string) { c.warnings = append(c.warnings, warning) }

// MayContain reports whether a scalar of the resource might hold text, without parsing it.
func (c *Cursor) MayContain(text string) bool {
	return c.form == asNode || c.root != nil || strings.Contains(c.source.Text, text) || strings.Contains(c.source.Text, `\`)
}

// Discard forgets the changes of this visit.
func (c *Cursor) Discard() { c.root = c.original }

// RespellWith gives a function that makes this visit's changes in the text of a scalar, so that its wrapping and escapes can stay.
func (c *Cursor) RespellWith(respell func(text string) string) { c.respell = respell }

// Budget is that of the call.
func (c *Cursor) Budget() *budget.Budget { return c.list.budget }

// Root returns the resource's tree as it now is.
func (c *Cursor) Root() (*yaml.Node, error) {
	if c.root != nil {
		return c.root, nil
	}
	var err error
	c.parsed, c.original, err = c.parse(c.parser)
	c.root = c.original
	return c.root, err
}

// parse returns the tree of a resource's text, and the resource within it.
func (r *Resource) parse(parser *syntax.Parser) (parsed syntax.Tree, root *yaml.Node, err error) {
	if r.form == asNode {
		return parsed, r.node, nil
	}
	if parsed, err = parser.Parse(r.source); err == nil && r.form == asItem {
		return parsed, parsed.Root.Content[0], nil
	}
	return parsed, parsed.Root, err
}

// Spend accounts for a value that is about to be written into the resource.
func (c *Cursor) Spend(weight tree.Weight) error {
	b := c.list.budget
	if c.written += weight.Bytes; c.written > b.ResultBytes {
		return b.TooLarge()
	}
	if weight.Depth > b.Depth {
		return b.TooDeep()
	}
	if err := b.Err(); err != nil {
		return err
	}
	if c.form == asNode {
		return b.Reserve(weight.Nodes * budget.NodeBytes)
	}
	return c.parser.Hold(weight.Nodes * budget.NodeBytes)
}

// Set replaces the tree with one derived from Root, and reports whether that is a change.
func (c *Cursor) Set(root *yaml.Node) (changed bool, err error) {
	if root == c.root {
		return false, nil
	}
	if !tree.IsMap(root) {
		return false, apierror.Newf(apierror.TypeMismatch, "the resource would be %s; it must stay a mapping", tree.TypeOf(root))
	}
	if metadata := tree.Get(root, yaml.MetadataField); !tree.IsUnset(metadata) && !tree.IsMap(metadata) {
		return false, apierror.Newf(apierror.TypeMismatch, "metadata would be %s; it must stay a mapping", tree.TypeOf(metadata))
	}
	if isEncrypted(c.original) {
		if err := checkEncrypted(c.original, root, ""); err != nil {
			return false, err
		}
	}
	if c.list.guardsBookkeeping {
		root = KeepAnnotations(c.root, root, isBookkeeping)
	}
	c.root, c.ID = root, idOf(root)
	return true, nil
}

// commit splices the changes into the resource's text.
func (c *Cursor) commit() error {
	if c.root == c.original {
		return nil
	}
	c.changed = true
	c.warnOfMistakes()
	if c.form == asNode {
		c.node = tree.InPlaceOf(c.node, c.root)
		return nil
	}
	root := c.root
	if c.form == asItem {
		root = tree.WithContent(c.parsed.Root, []*yaml.Node{tree.InPlaceOf(c.original, root)})
	}
	text, relaid, err := c.list.rewrite(c.parser, c.from, c.source, c.parsed, root, c.respell)
	if err != nil {
		return err
	}
	growth := len(text) - len(c.source.Text)
	if c.source.Text = text; relaid {
		c.Warn(relaidWarning)
	}
	return c.list.budget.Grow(growth)
}

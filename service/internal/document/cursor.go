package document

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/source"
)

// Cursor reads and writes the tree of one resource. It and its nodes are valid only during the visit.
type Cursor struct {
	*Resource
	// Index is the resource's position in List.Resources.
	Index int

	list   *List
	worker *worker
	value  source.Value
	root   *yaml.Node
	// isHead is whether value and root hold only the head of the resource.
	isHead bool
}

// Each visits every resource, several at once. It returns the error of the first that fails.
func (l *List) Each(visit func(*Cursor) error) error {
	return l.EachWith(func() func(*Cursor) error { return visit })
}

// EachWith is Each with a visitor for each goroutine, which can then keep what it likes without a lock.
func (l *List) EachWith(newVisitor func() func(*Cursor) error) error {
	resources, bytes := l.Resources(), 0
	for _, r := range resources {
		bytes += len(r.src.Text)
	}
	return l.each(resources, bytes, newVisitor)
}

// EachInOrder is Each for visits that must happen one after another.
func (l *List) EachInOrder(visit func(*Cursor) error) error {
	return l.each(l.Resources(), 0, func() func(*Cursor) error { return visit })
}

// EachOf is EachInOrder for some of the resources. A cursor's Index is then the position among those.
func (l *List) EachOf(resources []*Resource, visit func(*Cursor) error) error {
	return l.each(resources, 0, func() func(*Cursor) error { return visit })
}

func (l *List) each(resources []*Resource, bytes int, newVisitor func() func(*Cursor) error) error {
	for _, w := range l.workers {
		w.visit = nil
	}
	return l.inParallel(len(resources), bytes, func(w *worker, i int) error {
		if w.visit == nil {
			w.visit = newVisitor()
		}
		if w.cursor.root != nil {
			w.arena.Reset()
			w.cursor = Cursor{}
		}
		w.cursor.Resource, w.cursor.Index, w.cursor.list, w.cursor.worker = resources[i], i, l, w
		return w.visit(&w.cursor)
	})
}

// Arena makes nodes that live as long as the resource's tree.
func (c *Cursor) Arena() *tree.Arena {
	if c.form == asNode {
		return nil
	}
	return &c.worker.arena
}

// Identity returns the identity of the resource as it is stored.
func (c *Cursor) Identity() krm.ID { return c.ID }

// Root returns the tree of the resource as it is stored.
func (c *Cursor) Root() (*yaml.Node, error) {
	if c.root != nil {
		return c.root, nil
	}
	var err error
	c.value, c.root, err = c.open(c.worker.Parser)
	return c.root, err
}

// MayContain reports whether a scalar of the resource might hold text, without parsing it.
func (c *Cursor) MayContain(text string) bool {
	return c.form == asNode || strings.Contains(c.src.Text, text) || strings.Contains(c.src.Text, `\`)
}

// MayHaveAnchors reports whether the tree that Root has returned might hold anchors, aliases or merge keys.
func (c *Cursor) MayHaveAnchors() bool { return !c.value.Ordinary && !c.value.JSON }

// SharesAnchors reports whether other resources might hold aliases of this one's anchors.
func (c *Cursor) SharesAnchors() bool { return c.form == asNode }

// Memory returns the account for what has to live as long as the resource's tree.
func (c *Cursor) Memory() budget.Reserver {
	if c.form == asNode {
		return c.list.budget
	}
	return &c.worker.Memory
}

// Store makes root, which is derived from Root, the resource's content. It ends
// the use of the cursor's nodes. afresh is whether the resource lost its layout. replaceInText may be nil.
func (c *Cursor) Store(root *yaml.Node, replaceInText func(text string) string) (afresh bool, err error) {
	c.state = edited
	// An equal header is not stored, since its strings would keep the text that was parsed alive.
	if header := c.HeaderOf(root); header != c.Header {
		c.Header = header
	}
	root = tree.InPlaceOf(c.root, root)
	if c.form == asNode {
		c.node = root
		return false, nil
	}
	options := source.Options{Style: c.from.fileStyle, ReplaceInText: replaceInText, Plain: c.list.plain, Workspace: &c.worker.workspace}
	if c.isHead {
		text, err := c.writeHead(root, options)
		if text != "" {
			return false, c.setText(text)
		}
		if err != nil {
			return false, err
		}
		root, err = c.openWhole(root)
		if err != nil {
			return false, err
		}
	}
	written, err := c.value.Write(c.wrap(root), options)
	if err != nil {
		return false, err
	}
	if c.list.tracksLines {
		before := cap(c.lines)
		c.lines = written.Lines()
		if err := c.list.budget.Reserve(budget.TrackedLineBytes * (cap(c.lines) - before)); err != nil {
			return false, err
		}
	}
	return written.Afresh, c.setText(written.Text)
}

// wrap is the reverse of unwrap.
func (c *Cursor) wrap(root *yaml.Node) *yaml.Node {
	if c.form == asItem {
		return c.Arena().WithContent(c.value.Root, append(c.Arena().Content(1)[:0], root))
	}
	return root
}

func (c *Cursor) setText(text string) error {
	growth := len(text) - len(c.src.Text)
	c.src.Text = text
	return c.list.budget.CountGrowth(growth)
}

// WrittenAfresh returns the finding for a text that lost its layout.
func WrittenAfresh() fault.Finding {
	return fault.Findingf(fault.WrittenAfresh, "it was written afresh, without its comments and layout, since its text could not be edited in place")
}

// Package syntax turns YAML and JSON text into kyaml nodes.
//
// One scanner reads all YAML, and records its layout. Where the text is unusual or invalid, kyaml's
// parser says what it means or what is wrong with it, and the scanner's part is only the layout.
package syntax

import (
	"math"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
)

// Source is the text of one document or one resource.
type Source struct {
	Text string
	// Line is the line of the input on which Text starts.
	Line int
	// Depth is the number of collections around Text.
	Depth int
	JSON  bool
}

// Tree is a parsed Source.
type Tree struct {
	// Root is nil for a document with no content.
	Root *yaml.Node
	// Layout says where the nodes stand.
	Layout Layout
	// Aliased is the number of nodes that are reached through aliases.
	Aliased int
	// Ordinary is whether it is YAML that the scanner was sure of, with no anchor, tag or merge key. It is false for JSON.
	Ordinary bool
	// Incomplete is set beside an error that more text around the Source might
	// have avoided, such as an alias without its anchor or a bracket left open.
	Incomplete bool
}

// Parser parses one Source after another, and reuses its memory after Reset.
// It is not safe for concurrent use.
type Parser struct {
	budget *budget.Budget
	// Memory accounts for what lives until the next Reset, beside the parser's own nodes.
	Memory budget.Scratch

	// slabs holds all the nodes. The first slabsInUse have been taken from, and slab is the last of those, of which used nodes are gone.
	slabs            [][]yaml.Node
	slab             []yaml.Node
	slabsInUse, used int

	links   []*yaml.Node // backs the Content of finished collections
	pending []*yaml.Node // the children of unfinished ones
	// reservedPending is the capacity of pending that has been accounted for.
	reservedPending int
	// hasLinks is whether some node of the slabs has an anchor or an alias, which add does not clear.
	hasLinks bool

	// extents and comments hold the layouts of all the trees. Those of the one being read are extents' rows, and begin at firstComment.
	extents      table
	comments     []Comment
	firstComment int
	// skipsLayout is set while only data are read. What would go into the table then goes into spareExtent.
	skipsLayout bool
	spareExtent extent
	// head and indicator are those of the entry whose value comes next.
	head, indicator int32
	// properties are those of the node that comes next.
	properties properties
	// propertyCount counts the properties since the last entry or collection began.
	propertyCount int
	// anchors holds the latest node of each name in the tree being read.
	anchors map[string]*yaml.Node

	// keys holds the keys so far of the open JSON objects, and scratch is where their strings are decoded.
	keys    []string
	scratch []byte

	err error
}

// NewParser returns a Parser that spends from b.
func NewParser(b *budget.Budget) *Parser { return &Parser{budget: b, Memory: b.Scratch()} }

// Budget returns the budget that the parser spends from.
func (p *Parser) Budget() *budget.Budget { return p.budget }

// Reset ends the life of every tree that the parser has returned.
func (p *Parser) Reset() {
	if p.hasLinks {
		for _, slab := range p.slabs[:p.slabsInUse] {
			clear(slab)
		}
	}
	p.slab, p.slabsInUse, p.used, p.hasLinks = nil, 0, 0, false
	p.extents.first, p.extents.rows, p.comments = 0, 0, p.comments[:0]
	p.Memory.Reset()
	p.links = p.links[:0]
}

// Release is Reset for a parser that is no longer needed. It hands the memory back to the budget.
func (p *Parser) Release() {
	for _, slab := range p.slabs {
		p.budget.Release(len(slab) * budget.ParsedNodeBytes)
	}
	p.budget.Release(len(p.extents.pages) * pageBytes)
	p.budget.Release(p.reservedPending * budget.PendingChildBytes)
	p.Memory.Release()
	*p = *NewParser(p.budget)
}

// Parse returns the whole tree of src.
func (p *Parser) Parse(src Source) (Tree, error) {
	return p.ParseOutline(src, Outline{Levels: everything})
}

// ParseData returns what src says, for a caller that has no use for origins and layout.
func (p *Parser) ParseData(src Source) (*yaml.Node, error) {
	p.skipsLayout = true
	parsed, err := p.Parse(src)
	p.skipsLayout = false
	return parsed.Root, err
}

// Outline says how much of a tree a parse has to build. Deeper collections are checked, and left empty.
type Outline struct {
	// Levels is the number of collections, from the top, that get their entries.
	Levels int
	// Key names a collection one level further down that gets its entries too.
	Key string
}

// ParseOutline checks all of src as Parse does, but may build no more than the outline.
func (p *Parser) ParseOutline(src Source, outline Outline) (Tree, error) {
	if src.JSON {
		s := p.jsonScanner(src, outline)
		return s.result(src, s.value())
	}
	if parsed, sure, err := p.scan(src, outline); sure || err != nil {
		return parsed, err
	}
	return p.decode(src)
}

// ParseValue parses a text that holds one YAML or JSON value of any kind. Empty text is null.
func (p *Parser) ParseValue(text string) (*yaml.Node, error) {
	text, _ = Normalize(text)
	text, _ = CutClosingMarker(text)
	parsed, err := p.Parse(Source{Text: text, Line: 1, JSON: LooksLikeJSON(text)})
	if err != nil {
		return nil, err
	}
	if parsed.Root == nil {
		return tree.Null(), nil
	}
	return parsed.Root, p.budget.CountAliased(parsed.Aliased)
}

// CutClosingMarker cuts off a "---" at the end of a text, since that opens no second document.
func CutClosingMarker(text string) (content, marker string) {
	above, closed := strings.CutSuffix(strings.TrimRight(text, " \r\n"), "\n---")
	if !closed {
		return text, ""
	}
	return text[:len(above)+1], text[len(above)+1:]
}

// everything is more levels than any text has.
const everything = 1 << 30

// nextSlab replaces a slab that is used up. When memory is refused it sets p.err, which the scanners check.
func (p *Parser) nextSlab() {
	if count := len(p.slabs); p.slabsInUse == count {
		// Slabs start small and grow slowly, since most parsers read one small value, and unused nodes cost time too.
		size := min(4+4*count, 32) << min(count/8, 7)
		if p.err == nil {
			p.err = p.budget.Reserve(size*budget.ParsedNodeBytes + (cap(p.pending)-p.reservedPending)*budget.PendingChildBytes)
			p.reservedPending = cap(p.pending)
		}
		if p.err == nil {
			p.err = p.budget.Err()
		}
		p.slabs = append(p.slabs, make([]yaml.Node, size))
	}
	p.slab, p.used = p.slabs[p.slabsInUse], 0
	p.slabsInUse++
}

// add makes a node the next child of the collection being read. It sets just
// the fields that a parser's node can have, which is cheaper than clearing all.
func (p *Parser) add(kind yaml.Kind, style yaml.Style, tag, value string, line, body, end int) {
	if p.used == len(p.slab) {
		p.nextSlab()
	}
	n := &p.slab[p.used]
	p.used++
	n.Kind, n.Style, n.Line = kind, style, line
	n.Tag, n.Value, n.Content = tag, value, nil
	tree.SetOrigin(n, p.extents.rows)
	p.pending = append(p.pending, n)
	if !p.skipsLayout {
		if p.extents.isFull() {
			p.addPage()
		}
		row := p.extents.at(p.extents.rows)
		p.extents.rows++
		row.start, row.propertiesEnd, row.body, row.end = offset(body), offset(body), offset(body), offset(end)
		row.head, row.indicator, row.comma = p.head, p.indicator, none
	}
	if p.properties.end > 0 {
		p.giveProperties(n)
	}
}

func (p *Parser) addPage() {
	if p.err == nil {
		p.err = p.budget.Reserve(pageBytes)
	}
	p.extents.pages = append(p.extents.pages, new(page))
}

// beginEntry says where the entry begins whose value comes next.
func (p *Parser) beginEntry(head, indicator int) {
	p.head, p.indicator, p.propertyCount = offset(head), offset(indicator), 0
}

// extentOf returns the row of a node of the tree being read.
func (p *Parser) extentOf(n *yaml.Node) *extent {
	if p.skipsLayout {
		return &p.spareExtent
	}
	return p.extents.at(tree.Origin(n))
}

// last returns the latest child of the collection being read.
func (p *Parser) last() *yaml.Node { return p.pending[len(p.pending)-1] }

// built returns the tree that has been read from a text.
func (p *Parser) built(text string) Tree {
	parsed := Tree{Layout: Layout{Text: text, extents: p.extents, comments: p.comments[p.firstComment:]}}
	if len(p.pending) > 0 {
		parsed.Root = p.pending[0]
	}
	return parsed
}

// begin starts another tree.
func (p *Parser) begin() {
	p.pending, p.firstComment = p.pending[:0], len(p.comments)
	p.extents.first, p.extents.rows = p.extents.first+p.extents.rows, 0
	p.beginEntry(0, none)
}

// finish gives the collection at p.pending[at] its end, and the nodes added since.
func (p *Parser) finish(at int, end int32) {
	collection, count := p.pending[at], len(p.pending)-(at+1)
	p.extentOf(collection).end = end
	if count == 0 {
		return
	}
	if len(p.links)+count > cap(p.links) {
		p.links = make([]*yaml.Node, 0, max(count, 2*cap(p.links), 64))
	}
	start := len(p.links)
	p.links = p.links[:start+count]
	collection.Content = p.links[start : start+count : start+count]
	copy(collection.Content, p.pending[at+1:])
	p.pending = p.pending[:at+1]
}

// builder decides which nodes a parse builds.
type builder struct {
	*Parser
	// depth is the number of collections that are open, and deepest that of the last to get its entries.
	depth, deepest, maxDepth int
	// key names a collection below the deepest that gets its entries too.
	key string
	// skipped is how many of the open collections are left empty.
	skipped int
}

func (p *Parser) builder(src Source, outline Outline) builder {
	p.begin()
	if len(src.Text) > math.MaxInt32 {
		p.err = p.budget.TooLarge()
	}
	return builder{Parser: p, depth: src.Depth, deepest: src.Depth + outline.Levels, maxDepth: p.budget.Depth, key: outline.Key}
}

func (b *builder) building() bool { return b.skipped == 0 }

// enter opens a collection, and returns what leave needs.
func (b *builder) enter(kind yaml.Kind, style yaml.Style, line, body int) int {
	b.depth++
	b.propertyCount = 0
	if !b.building() {
		b.skipped++
		return -1
	}
	at := len(b.pending)
	tag := yaml.NodeTagMap
	if kind == yaml.SequenceNode {
		tag = yaml.NodeTagSeq
	}
	b.add(kind, style, tag, "", line, body, body)
	if b.depth > b.deepest && (b.depth > b.deepest+1 || b.pending[at-1].Value != b.key) {
		b.skipped++
	}
	return at
}

// leave closes a block collection, which ends where its last entry does.
func (b *builder) leave(at int) {
	if !b.leaveSkipped() {
		b.finish(at, b.extentOf(b.last()).end)
	}
}

// leaveAt closes a collection that ends at an offset.
func (b *builder) leaveAt(at, end int) {
	if !b.leaveSkipped() {
		b.finish(at, offset(end))
	}
}

// leaveSkipped goes up one level, and reports whether the collection there was left empty.
func (b *builder) leaveSkipped() bool {
	b.depth--
	if b.building() {
		return false
	}
	b.skipped--
	return true
}

// noteComma records the comma after the entry that was read last.
func (b *builder) noteComma(at int) {
	if b.building() {
		b.extentOf(b.last()).comma = offset(at)
	}
}

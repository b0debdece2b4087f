// Package syntax turns YAML and JSON text into kyaml nodes.
//
// YAML goes first to a fast scanner that knows ordinary manifests, and to
// kyaml's parser if the scanner has any doubt. The scanner itself never refuses YAML.
package syntax

import (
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

// Tree is a parsed Source. Its nodes have their offsets in the text as origins.
type Tree struct {
	// Root is nil for a document with no content.
	Root *yaml.Node
	// Aliased is the number of nodes that are reached through aliases.
	Aliased int
	// Ordinary is whether the fast YAML scanner read it. It is false for JSON.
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

	slabs      [][]yaml.Node
	slab, used int
	links      []*yaml.Node // backs the Content of finished collections
	pending    []*yaml.Node // the children of unfinished ones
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
	p.slab, p.used = 0, 0
	p.Memory.Reset()
	p.links = p.links[:0]
}

// Release is Reset for a parser that is no longer needed. It hands the memory back to the budget.
func (p *Parser) Release() {
	for _, slab := range p.slabs {
		p.budget.Release(len(slab) * budget.NodeBytes)
	}
	p.Memory.Release()
	*p = *NewParser(p.budget)
}

// Parse returns the whole tree of src.
func (p *Parser) Parse(src Source) (Tree, error) {
	return p.ParseOutline(src, Outline{Levels: everything})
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
		root, err := p.readJSON(src, outline)
		return Tree{Root: root}, err
	}
	root, sure := p.scan(src, outline)
	if sure || p.err != nil {
		return Tree{Root: root, Ordinary: true}, p.err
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

// node returns a zeroed node. When memory is refused it sets p.err, which its callers check.
func (p *Parser) node() *yaml.Node {
	if p.slab < len(p.slabs) && p.used == len(p.slabs[p.slab]) {
		p.slab, p.used = p.slab+1, 0
	}
	if p.slab == len(p.slabs) {
		// Slabs start small and grow slowly, since most parsers read one small value, and unused nodes cost time too.
		size := min(4+4*p.slab, 32) << min(p.slab/8, 7)
		if p.err == nil {
			p.err = p.budget.Reserve(size * budget.NodeBytes)
		}
		if p.err == nil {
			p.err = p.budget.Err()
		}
		p.slabs = append(p.slabs, make([]yaml.Node, size))
	}
	n := &p.slabs[p.slab][p.used]
	p.used++
	return n
}

// add makes a node the next child of the collection being read. It sets just
// the fields that a parser's node can have, which is cheaper than clearing all.
func (p *Parser) add(kind yaml.Kind, style yaml.Style, tag, value string, line, offset int) {
	n := p.node()
	n.Kind, n.Style, n.Tag, n.Value, n.Content, n.Line = kind, style, tag, value, nil, line
	tree.SetOrigin(n, offset)
	p.pending = append(p.pending, n)
}

// finish gives the collection at p.pending[at] the nodes added since.
func (p *Parser) finish(at int) {
	children := p.pending[at+1:]
	if len(children) == 0 {
		return
	}
	if len(p.links)+len(children) > cap(p.links) {
		p.links = make([]*yaml.Node, 0, max(len(children), 2*cap(p.links), 64))
	}
	start := len(p.links)
	p.links = append(p.links, children...)
	p.pending[at].Content = p.links[start:len(p.links):len(p.links)]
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

func (p *Parser) builder(depth int, outline Outline) builder {
	return builder{Parser: p, depth: depth, deepest: depth + outline.Levels, maxDepth: p.budget.Depth, key: outline.Key}
}

func (b *builder) building() bool { return b.skipped == 0 }

// enter opens a collection, and returns what leave needs.
func (b *builder) enter(kind yaml.Kind, style yaml.Style, line, offset int) int {
	b.depth++
	if !b.building() {
		b.skipped++
		return -1
	}
	at := len(b.pending)
	tag := yaml.NodeTagMap
	if kind == yaml.SequenceNode {
		tag = yaml.NodeTagSeq
	}
	b.add(kind, style, tag, "", line, offset)
	if b.depth > b.deepest && (b.depth > b.deepest+1 || b.pending[at-1].Value != b.key) {
		b.skipped++
	}
	return at
}

func (b *builder) leave(at int) {
	b.depth--
	if b.building() {
		b.finish(at)
	} else {
		b.skipped--
	}
}

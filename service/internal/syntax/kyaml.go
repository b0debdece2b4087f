package syntax

import (
	"errors"
	"io"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

const (
	unknownAnchor  = "an alias names no earlier anchor in its document; quote a value that starts with *"
	secondDocument = "a second document starts here, where one is expected"
)

// decode parses src with kyaml.
func (p *Parser) decode(src Source) (Tree, error) {
	if err := checkEncoding(src); err != nil {
		return Tree{}, err
	}
	// Half as much again for the parser's tokens and copies of the text.
	if err := p.Hold(mostNodes(src.Text)*budget.NodeBytes*3/2 + 2*len(src.Text)); err != nil {
		return Tree{}, err
	}
	text := withKnownVersion(src.Text)
	root, line, problem := p.decodeDocument(text)
	if err := p.budget.Err(); err != nil {
		return Tree{}, err
	}
	switch {
	case strings.HasPrefix(problem, "exceeded max depth"):
		return Tree{}, fault.OnLine(p.budget.TooDeep(), src.Line+line-1)
	case problem != "":
		line = p.lineOfProblem(text, line, problem)
		return Tree{}, fault.At(src.Line+line-1, apierror.InvalidDocument, "invalid YAML: %s%s", problem, advice(text, line, problem))
	case root == nil:
		return Tree{}, nil
	}
	n := normalizer{budget: p.budget, src: src, places: newPlaces(src.Text), anchored: map[*yaml.Node]extent{}}
	if _, err := n.visit(root, src.Depth); err != nil {
		return Tree{}, err
	}
	return Tree{Root: root, Aliased: n.aliased}, nil
}

// mostNodes estimates from above how many nodes a text parses to.
func mostNodes(text string) int {
	nodes := 2
	for _, indicator := range []string{": ", ":\n", ":\r", ":\t", `":`, "':", "? ", "?\n", "?\r", ",", "{"} {
		nodes += 2 * strings.Count(text, indicator)
	}
	for _, indicator := range []string{"- ", "-\n", "-\r", "[", "#"} {
		nodes += strings.Count(text, indicator)
	}
	return nodes
}

// withKnownVersion lets a "%YAML 1.2" directive pass, which kyaml refuses. Offsets stay the same.
func withKnownVersion(text string) string {
	offset := 0
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "%YAML 1.2") {
			return text[:offset] + "%YAML 1.1" + text[offset+len("%YAML 1.2"):]
		}
		if IsMarker(line, "---") {
			break
		}
		offset += len(line)
	}
	return text
}

// interruptible stops kyaml when the call ends.
type interruptible struct {
	io.Reader
	budget *budget.Budget
}

func (r interruptible) Read(into []byte) (int, error) {
	if err := r.budget.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(into)
}

// decodeDocument returns the only document in text, or a problem and roughly its line.
func (p *Parser) decodeDocument(text string) (root *yaml.Node, line int, problem string) {
	defer func() {
		// kyaml panics on some input, and its words might quote the document.
		if recover() != nil {
			root, line, problem = nil, 1, "the text cannot be parsed"
		}
	}()
	decoder := yaml.NewDecoder(interruptible{strings.NewReader(text), p.budget})
	var first, second yaml.Node
	err := decoder.Decode(&first)
	if err == nil {
		root = first.Content[0]
		if err = decoder.Decode(&second); err == nil {
			return nil, second.Line, secondDocument
		}
	}
	if errors.Is(err, io.EOF) {
		if root != nil && root.Tag == tree.NullTag && root.Value == "" {
			root = nil
		}
		return root, 0, ""
	}
	line, problem = 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if number, rest, ok := strings.Cut(strings.TrimPrefix(problem, "line "), ": "); ok && tree.IsDigits(number) {
		line, _ = strconv.Atoi(number) // digits that kyaml printed
		problem = rest
	}
	if strings.HasPrefix(problem, "unknown anchor") {
		problem = unknownAnchor // the "name" may be a password that starts with *
	}
	return nil, line, problem
}

// lineOfProblem finds the first line up to which text has the problem. kyaml
// reports where the enclosing collection starts, which may be far above.
func (p *Parser) lineOfProblem(text string, reported int, problem string) int {
	const worthReparsing = 1 << 20
	if len(text) > worthReparsing {
		return reported
	}
	var ends []int
	end := 0
	for line := range strings.Lines(text) {
		end += len(line)
		ends = append(ends, end)
	}
	return 1 + sort.Search(len(ends)-1, func(i int) bool {
		_, line, found := p.decodeDocument(text[:ends[i]])
		// An unfinished list or quote further up can give the same words for another line.
		return found == problem && (line == reported || line == i+1 || line == i+2) && i+2 >= reported
	})
}

// MayNeedContext reports whether a list item that failed to parse on its own
// might be valid as part of its document.
func MayNeedContext(err error) bool {
	for _, sign := range []string{unknownAnchor, "unexpected end of stream", "expected ',' or", "expected node content"} {
		if strings.Contains(err.Error(), sign) {
			return true
		}
	}
	return false
}

// normalizer gives kyaml's nodes the origins and tags that the scanner would,
// and checks them before anything else walks them.
type normalizer struct {
	budget   *budget.Budget
	src      Source
	places   places
	anchored map[*yaml.Node]extent
	aliased  int
}

// extent is the size of a node with its aliases expanded.
type extent struct{ nodes, depth int }

func (z *normalizer) visit(n *yaml.Node, depth int) (extent, error) {
	tree.SetOrigin(n, z.places.offset(n.Line, n.Column))
	n.Line += z.src.Line - 1
	n.HeadComment, n.LineComment, n.FootComment = "", "", ""
	size := extent{nodes: 1}
	switch n.Kind {
	case yaml.AliasNode:
		return z.visitAlias(n, depth)
	case yaml.ScalarNode:
		retag(n)
	default:
		if size.depth = 1; depth >= z.budget.Depth {
			return size, fault.OnLine(z.budget.TooDeep(), n.Line)
		}
	}
	for i, child := range n.Content {
		merges := n.Kind == yaml.MappingNode && i%2 == 0 && child.Tag == tree.MergeTag && child.Value == "<<"
		inner, err := z.visit(child, depth+1)
		if err != nil {
			return size, err
		}
		if merges {
			child.Tag = tree.MergeTag
		}
		if n.Kind == yaml.MappingNode && i%2 == 1 {
			if err := checkPair(n.Content[i-1], child); err != nil {
				return size, err
			}
		}
		size = extent{size.nodes + inner.nodes, max(size.depth, inner.depth+1)}
	}
	if n.Anchor != "" {
		z.anchored[n] = size
	}
	return size, nil
}

func (z *normalizer) visitAlias(n *yaml.Node, depth int) (extent, error) {
	size, finished := z.anchored[n.Alias]
	z.aliased += size.nodes
	switch {
	case !finished:
		return size, fault.At(n.Line, apierror.InvalidDocument, "an alias stands inside its own anchor")
	case z.aliased > z.budget.AliasNodes:
		return size, fault.OnLine(z.budget.TooAliased(), n.Line)
	case depth+size.depth > z.budget.Depth:
		return size, fault.OnLine(z.budget.TooDeep(), n.Line)
	}
	return size, nil
}

func retag(n *yaml.Node) {
	switch kind := tree.TagType(n.Tag); {
	case n.Style == 0:
		n.Tag = tree.PlainTag(n.Value)
	case n.Tag == tree.MergeTag, kind != tree.StringType && kind != tree.TagType(tree.PlainTag(n.Value)):
		n.Tag = tree.StringTag // as in "!!int many"
	}
}

func checkPair(key, value *yaml.Node) error {
	if !tree.IsScalar(key) {
		return fault.At(key.Line, apierror.InvalidDocument,
			"a key is not a scalar; if this is a {{ template }}, render it first or put it in quotes")
	}
	if key.Tag != tree.MergeTag || tree.IsMap(value) {
		return nil
	}
	mergeable := tree.IsList(value)
	for _, element := range tree.Elements(value) {
		mergeable = mergeable && tree.IsMap(element)
	}
	if !mergeable {
		return fault.At(key.Line, apierror.InvalidDocument, "a merge key (<<) needs a mapping or a list of mappings")
	}
	return nil
}

// places turns kyaml's lines and columns, which count characters, into byte offsets.
type places struct {
	text       string
	lineStarts []int
	// The last answer, from which the next usually lies just ahead.
	line, column, at int
}

func newPlaces(text string) places {
	p := places{text: text, lineStarts: []int{0}}
	for i, r := range text {
		if r == '\n' || isRareBreak(r) || r == '\r' && !strings.HasPrefix(text[i:], "\r\n") {
			p.lineStarts = append(p.lineStarts, i+utf8.RuneLen(r))
		}
	}
	return p
}

func (p *places) offset(line, column int) int {
	if line > len(p.lineStarts) {
		return len(p.text)
	}
	if line != p.line || column < p.column {
		p.line, p.column, p.at = line, 1, p.lineStarts[line-1]
	}
	for ; p.column < column; p.column++ {
		_, size := utf8.DecodeRuneInString(p.text[p.at:])
		p.at += size
	}
	return p.at
}

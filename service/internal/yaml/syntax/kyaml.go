package syntax

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"sort"
	"strconv"
	"strings"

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

// decode parses src with kyaml, and takes only its layout from the scanner.
func (p *Parser) decode(src Source) (Tree, error) {
	if err := checkEncoding(src); err != nil {
		return Tree{}, err
	}
	if unwindsSlowly(src.Text, p.budget.Depth) {
		return Tree{}, fault.OnLine(p.budget.TooDeep(), src.Line)
	}
	if err := p.Memory.Reserve(decodingBytes(src.Text)); err != nil {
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
		if err := p.budget.Err(); err != nil {
			return Tree{}, err
		}
		err := fault.At(src.Line+line-1, apierror.InvalidDocument, "invalid YAML: %s%s", problem, advice(text, line, problem))
		return Tree{Incomplete: meansIncomplete(problem)}, err
	case root == nil:
		return Tree{}, nil
	}
	adopt(root, src.Line-1, 0)
	parsed := Tree{Root: root, Layout: p.layoutOf(src, root)}
	aliased, err := checkLinks(p.budget, root, src.Depth)
	parsed.Aliased = aliased
	return parsed, cmp.Or(p.err, err)
}

// adopt gives kyaml's nodes the lines of the input, and origins from next on in the scanner's order. It returns the next free origin.
func adopt(n *yaml.Node, linesAbove, next int) int {
	tree.SetOrigin(n, next)
	n.Line += linesAbove
	n.HeadComment, n.LineComment, n.FootComment = "", "", ""
	next++
	for _, child := range n.Content {
		next = adopt(child, linesAbove, next)
	}
	return next
}

// layoutOf scans a text that kyaml has read as root. If the scanner does not find the same nodes, the layout stays unknown.
func (p *Parser) layoutOf(src Source, root *yaml.Node) Layout {
	whole := src.Text
	for at := 0; at < len(whole); at = NextLine(whole, at) {
		if IsMarker(whole[at:], "...") {
			// Only comments can follow, and those are no entry's.
			src.Text = whole[:at]
			break
		}
	}
	s := p.scanner(src, Outline{Levels: everything})
	if !s.document() || len(s.pending) == 0 || !matchShapes(root, s.pending[0]) {
		return Layout{Text: whole}
	}
	layout := s.tree().Layout
	layout.Text = whole
	return layout
}

// matchShapes reports whether kyaml and the scanner have found the same nodes.
// On the way it gives kyaml's the tag "!", of which kyaml keeps no record, and which makes a scalar a string.
func matchShapes(decoded, scanned *yaml.Node) bool {
	if scanned.Tag == "!" && decoded.Kind == scanned.Kind {
		decoded.Style |= yaml.TaggedStyle
		if decoded.Kind == yaml.ScalarNode && decoded.Tag != tree.MergeTag {
			decoded.Tag = tree.StringTag
		}
	}
	return decoded.Kind == scanned.Kind && decoded.Style == scanned.Style && slices.EqualFunc(decoded.Content, scanned.Content, matchShapes)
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
		// kyaml panics on some input. Drop the panic's message, which might quote the document.
		if recover() != nil {
			root, line, problem = nil, 1, "the text cannot be parsed"
		}
	}()
	decoder := yaml.NewDecoder(interruptible{strings.NewReader(text), p.budget})
	var first, second yaml.Node
	err := decoder.Decode(&first)
	if err == nil {
		root = first.Content[0]
		err = decoder.Decode(&second)
		if err == nil {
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
		line, _ = strconv.Atoi(number) // These are digits that kyaml printed, so they fit.
		problem = rest
	}
	if strings.HasPrefix(problem, "unknown anchor") {
		// Drop the anchor's name: it may be a password that starts with *.
		problem = unknownAnchor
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
	lines := 1 + strings.Count(strings.TrimSuffix(text, "\n"), "\n")
	return 1 + sort.Search(lines-1, func(i int) bool {
		_, line, found := p.decodeDocument(firstLines(text, i+1))
		// An unfinished list or quote further up can give the same words for another line.
		return found == problem && (line == reported || line == i+1 || line == i+2) && i+2 >= reported
	})
}

// firstLines returns the first count lines of text, which must have that many line breaks.
func firstLines(text string, count int) string {
	end := 0
	for range count {
		end += strings.IndexByte(text[end:], '\n') + 1
	}
	return text[:end]
}

// meansIncomplete reports whether a problem might go away with more text around it.
// kyaml's errors have no fields, so its words are all there is to go by.
func meansIncomplete(problem string) bool {
	for _, sign := range []string{"unexpected end of stream", "expected ',' or", "expected node content"} {
		if strings.Contains(problem, sign) {
			return true
		}
	}
	return problem == unknownAnchor
}

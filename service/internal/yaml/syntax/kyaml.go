package syntax

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

// decode parses src with kyaml, and takes only its layout from the scanner.
func (p *Parser) decode(src Source) (Tree, error) {
	if err := checkEncoding(src); err != nil {
		return Tree{}, err
	}
	// Inside brackets, kyaml may take a whole conflict for the lines of one string.
	if line, isWhole := findConflict(src.Text); isWhole {
		return Tree{}, diagnosis{slip: slip{line, conflictMarkers}}.in(src)
	}
	if unwindsSlowly(src.Text, p.budget.Depth) {
		return Tree{}, fault.OnLine(p.budget.TooDeep(), src.Line)
	}
	if err := p.Memory.Reserve(decodingBytes(src.Text)); err != nil {
		return Tree{}, err
	}
	text := withKnownVersion(src.Text)
	root, problem := p.decodeDocument(text)
	if err := p.budget.Err(); err != nil {
		return Tree{}, err
	}
	switch {
	case strings.HasPrefix(problem.cause, "exceeded max depth"):
		return Tree{}, fault.OnLine(p.budget.TooDeep(), src.Line+problem.line-1)
	case problem.cause != "":
		stopped := stopOf(text)
		err := p.diagnose(text, problem, stopped).in(src)
		return Tree{Incomplete: problem.cause == unknownAnchor || stopped.wantsMore(text)}, cmp.Or(p.budget.Err(), p.err, err)
	case root == nil:
		return Tree{}, nil
	case root.Style == 0 && IsMarker(root.Value, "<<<<<<<") && strings.HasSuffix(text, "\n"):
		// A conflict that begins with "---" leaves its first marker as a document by itself.
		return Tree{}, diagnosis{slip: slip{root.Line, conflictMarkers}}.in(src)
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
func (p *Parser) decodeDocument(text string) (root *yaml.Node, problem slip) {
	defer func() {
		// kyaml panics on some input. Drop the panic's message, which might quote the document.
		if recover() != nil {
			root, problem = nil, slip{1, "the text cannot be parsed"}
		}
	}()
	decoder := yaml.NewDecoder(interruptible{strings.NewReader(text), p.budget})
	var first, second yaml.Node
	err := decoder.Decode(&first)
	if err == nil {
		root = first.Content[0]
		err = decoder.Decode(&second)
		if err == nil {
			return nil, slip{second.Line, secondDocument}
		}
	}
	if errors.Is(err, io.EOF) {
		if root != nil && root.Tag == tree.NullTag && root.Value == "" {
			root = nil
		}
		return root, slip{}
	}
	problem = slip{1, strings.TrimPrefix(err.Error(), "yaml: ")}
	if number, rest, ok := strings.Cut(strings.TrimPrefix(problem.cause, "line "), ": "); ok && tree.IsDigits(number) {
		problem.line, _ = strconv.Atoi(number) // These are digits that kyaml printed, so they fit.
		problem.cause = rest
	}
	if strings.HasPrefix(problem.cause, "unknown anchor") {
		// Drop the anchor's name: it may be a password that starts with *.
		problem.cause = unknownAnchor
	}
	return nil, problem
}

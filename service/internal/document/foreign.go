package document

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// asElement returns a resource from elsewhere as a new element of a list in f.
func (l *List) asElement(r *Resource, f *file) (*yaml.Node, error) {
	root, err := r.standalone(l.keptTrees)
	if err != nil || f.isJSON() {
		return root, err
	}
	text, err := l.asDocument(r, f)
	if err == nil {
		text, err = l.withFreeAnchors(text, f)
	}
	return emit.Element(text, root), err
}

// asDocument returns a resource from elsewhere as a bare YAML document for f. That is
// its own text with its comments if that reads the same, and else it is rendered in f's style.
func (l *List) asDocument(r *Resource, f *file) (string, error) {
	text, err := l.ownText(r, f)
	if err != nil {
		return "", err
	}
	parser := l.scratch()
	root, err := r.standalone(parser)
	if err != nil {
		return "", err
	}
	if text != "" {
		parsed, err := parser.Parse(syntax.Source{Text: text})
		if err == nil && (tree.Equal(parsed.Root, root) || parsed.Root == nil && tree.IsUnset(root)) {
			return text, nil
		}
	}
	if r.from.mayHaveComments {
		l.log.Add(r.Locate(WrittenAfresh()))
	}
	return emit.YAML(l.budget, root, emit.Style{EOL: f.eol()}.Or(f.fileStyle()), 0)
}

// ownText returns a resource's YAML as a bare document for f, or "" if it has no YAML text of its own.
func (l *List) ownText(r *Resource, f *file) (string, error) {
	if r.form == asNode || r.src.JSON {
		return "", nil
	}
	text, err := l.terminate(f, r.src)
	if err != nil {
		return "", err
	}
	value, root, err := r.open(l.scratch())
	if err != nil {
		return "", err
	}
	text = bareDocument(r.lead+text, r.form == asItem, columnOfKeys(&value.Layout, root), f.eol())
	fields := r.typeFields(root)
	if fields == nil {
		return text, nil
	}
	lines, err := emit.YAML(l.budget, fields, emit.Style{EOL: f.eol()}, 0)
	// The apiVersion and kind go below the comments that stood above the item.
	below := 0
	for syntax.IsCommentLine(firstLine(text[below:])) {
		below += len(firstLine(text[below:]))
	}
	return text[:below] + lines + text[below:], err
}

func columnOfKeys(layout *syntax.Layout, root *yaml.Node) int {
	if syntax.IsBlock(root) {
		root = root.Content[0]
	}
	return layout.Column(layout.Start(root))
}

// bareDocument removes the document markers or the dash around a resource, and its indentation.
func bareDocument(text string, dashed bool, indent int, eol string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		switch {
		case syntax.IsDirective(line):
			continue
		case syntax.IsMarker(line, marker) || syntax.IsMarker(line, "..."):
			line = strings.TrimLeft(line[len(marker):], " \t")
			if line == "" {
				continue
			}
		case dashed && !syntax.IsCommentLine(line) && !syntax.IsBlankLine(line):
			line, dashed = strings.Replace(line, "-", " ", 1), false
			if syntax.IsBlankLine(line) {
				continue
			}
		}
		spaces := len(line) - len(strings.TrimLeft(line, " "))
		out.WriteString(line[min(spaces, indent):])
		out.WriteString(eol)
	}
	return out.String()
}

package document

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/emit"
	"github.com/krmd/krmd/service/internal/syntax"
	"github.com/krmd/krmd/service/internal/tree"
)

// asElement returns a resource from elsewhere as a new element of a list in f.
func (l *List) asElement(r *Resource, f *file) (*yaml.Node, error) {
	_, root, err := r.parse(l.keeper)
	if err != nil || f.json {
		return emit.Foreign("", root), err
	}
	text, err := l.asDocument(r, f)
	if err == nil {
		text, err = l.withFreeAnchors(text, f)
	}
	return emit.Foreign(text, root), err
}

// asDocument returns a resource from elsewhere as a bare YAML document for f:
// its own text with its comments where that reads the same, else rendered in f's style.
func (l *List) asDocument(r *Resource, f *file) (string, error) {
	var text string
	if r.form != asNode && !r.source.JSON {
		terminated, err := l.terminate(f, r.source)
		if err != nil {
			return "", err
		}
		text = r.lead + terminated
	}
	parser := l.scratch()
	_, root, err := r.parse(parser)
	if err != nil {
		return "", err
	}
	if text != "" {
		text = unwrap(text, r.form == asItem, columnOfKeys(r.source.Text, root), f.eol())
		if parsed, err := parser.Parse(syntax.Source{Text: text}); err == nil && tree.Equal(parsed.Root, root) {
			return text, nil
		}
	}
	if r.from.mayHaveComments {
		l.budget.Warnf("%s: %s", r.String(), relaidWarning)
	}
	return emit.YAML(l.budget, root, emit.Style{EOL: f.eol()}.Or(f.fileStyle()), 0)
}

func columnOfKeys(text string, root *yaml.Node) int {
	at := tree.Origin(root)
	if len(root.Content) > 0 && root.Style&yaml.FlowStyle == 0 {
		at = tree.Origin(root.Content[0])
	}
	return at - 1 - strings.LastIndexByte(text[:at], '\n')
}

// unwrap removes the document markers or the dash around a resource, and its indentation.
func unwrap(text string, dashed bool, indent int, eol string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		switch {
		case isDirective(line):
			continue
		case syntax.IsMarker(line, marker) || syntax.IsMarker(line, "..."):
			if line = strings.TrimLeft(line[len(marker):], " \t"); line == "" {
				continue
			}
		case dashed && !isComment(line):
			if line, dashed = strings.Replace(line, "-", " ", 1), false; isBlank(line) {
				continue
			}
		}
		spaces := len(line) - len(strings.TrimLeft(line, " "))
		out.WriteString(line[min(spaces, indent):])
		out.WriteString(eol)
	}
	return out.String()
}

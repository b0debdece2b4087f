package document

import (
	"errors"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/emit"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/syntax"
	"github.com/krmd/krmd/service/internal/tree"
)

const relaidWarning = "it was written afresh, without its comments and layout, since its text could not be edited in place"

// rewrite splices root into src and reads the result back. Should that not give
// root, it renders root afresh: layout may suffer, data never. respell may be nil.
func (l *List) rewrite(parser *syntax.Parser, f *file, src syntax.Source, parsed syntax.Tree, root *yaml.Node,
	respell func(string) string,
) (text string, relaid bool, err error) {
	original := emit.Original{Text: src.Text, Root: parsed.Root, JSON: src.JSON, Aliased: parsed.Aliased > 0, Style: f.fileStyle, Respell: respell}
	text, err = l.splice(parser, src, original, root)
	if original.Respell = nil; respell != nil && errors.Is(err, emit.ErrLayout) {
		text, err = l.splice(parser, src, original, root)
	}
	if !errors.Is(err, emit.ErrLayout) {
		return text, false, err
	}
	switch {
	case src.JSON:
		text, err = emit.JSON(l.budget, root)
	case tree.IsList(root):
		text, err = emit.YAML(l.budget, root, f.fileStyle(), strings.IndexByte(src.Text, '-'))
	default:
		if text, err = emit.YAML(l.budget, root, f.fileStyle(), 0); isMarked(src.Text) {
			text = marker + f.eol() + text
		}
	}
	if err == nil {
		err = readBack(parser, src, text, root)
	}
	if errors.Is(err, emit.ErrLayout) {
		err = apierror.Newf(apierror.InvalidDocument, "the edited resource cannot be written so that it reads back the same; an edit may have made two keys alike")
	}
	return text, true, err
}

func (l *List) splice(parser *syntax.Parser, src syntax.Source, original emit.Original, root *yaml.Node) (string, error) {
	text, err := emit.Splice(l.budget, original, root)
	if err != nil {
		return "", err
	}
	return text, readBack(parser, src, text, root)
}

// readBack returns emit.ErrLayout unless text, in the place of src, reads as root.
func readBack(parser *syntax.Parser, src syntax.Source, text string, root *yaml.Node) error {
	src.Text = text
	again, err := parser.Parse(src)
	if fault.Is(err, apierror.InvalidDocument) || err == nil && !tree.Equal(again.Root, root) {
		return emit.ErrLayout
	}
	return err
}

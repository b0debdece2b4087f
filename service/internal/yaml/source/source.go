// Package source holds one value together with its text. It opens the text as a
// tree, and writes a changed tree back into that text.
package source

import (
	"cmp"
	"errors"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Value is a text and what it says. It is valid until its parser is reset.
type Value struct {
	syntax.Source
	syntax.Tree
	parser *syntax.Parser
}

// Open parses a text. Root is nil if it has no content.
func Open(parser *syntax.Parser, src syntax.Source) (Value, error) {
	if src.Text == "" {
		return Value{Source: src, parser: parser}, nil
	}
	parsed, err := parser.Parse(src)
	return Value{Source: src, Tree: parsed, parser: parser}, err
}

// Options are what Write cannot tell from the text and the tree. Each may be left out.
type Options struct {
	// Style gives the habits of the file, for those that the value's own text does not show.
	Style func() emit.Style
	// Whole is the text of which the value's own is the start. It shows more habits.
	Whole string
	// ReplaceInText makes a scalar's change in its text, so that its wrapping and escapes stay.
	ReplaceInText func(text string) string
	// Separate is a block list in the tree whose elements are to share no anchor.
	Separate *yaml.Node
	// Plain is whether the text is no manifest, and so takes words such as "no" as they are spelled.
	Plain bool
	// Workspace spares the splice most allocations.
	Workspace *emit.Workspace

	// wholeScalars is set for a second try, since a change within a scalar's text can make it read differently.
	wholeScalars bool
}

// Written is a text that has been read back and found to say what was meant.
type Written struct {
	Text string
	// Afresh is whether the text lost its comments and layout on the way.
	Afresh bool

	meant, readBack *yaml.Node
}

// Write returns the value's text, changed to say what root says. root must be derived from the value's own.
// Where the text cannot be edited in place, it is written afresh: layout may suffer, but data never does.
func (v *Value) Write(root *yaml.Node, options Options) (Written, error) {
	written, err := v.Splice(root, options)
	if errors.Is(err, emit.ErrLayout) {
		options.wholeScalars = true
		written, err = v.Splice(root, options)
	}
	if !errors.Is(err, emit.ErrLayout) {
		return written, err
	}
	text, err := v.render(root, options)
	if err != nil {
		return Written{}, err
	}
	written, err = v.Verify(text, root)
	if errors.Is(err, emit.ErrLayout) {
		return Written{}, apierror.Newf(apierror.InvalidDocument,
			"the edited resource cannot be written so that it reads back the same; an edit may have made two keys alike")
	}
	written.Afresh = true
	return written, err
}

// Splice is Write without the last resort: it fails with emit.ErrLayout instead.
func (v *Value) Splice(root *yaml.Node, options Options) (Written, error) {
	if v.Root == nil {
		return v.fill(root, options)
	}
	original := emit.Original{
		Layout: &v.Layout, Root: v.Root, JSON: v.JSON, Aliased: v.Aliased > 0,
		Style: options.Style, ReplaceInText: options.ReplaceInText, Separate: options.Separate, WholeScalars: options.wholeScalars,
		Whole: options.Whole, Plain: options.Plain, Workspace: options.Workspace,
	}
	text, err := emit.Splice(v.parser.Budget(), original, root)
	if err != nil {
		return Written{}, err
	}
	return v.Verify(text, root)
}

// fill writes root below the comments of a text that has no content.
func (v *Value) fill(root *yaml.Node, options Options) (Written, error) {
	if v.JSON {
		text, err := emit.JSON(v.parser.Budget(), root)
		if err != nil {
			return Written{}, err
		}
		return v.Verify(text, root)
	}
	style := v.style(options)
	style.Plain = options.Plain
	text, err := emit.YAML(v.parser.Budget(), root, style, 0)
	if err != nil {
		return Written{}, err
	}
	if v.Text != "" && !strings.HasSuffix(v.Text, "\n") {
		text = cmp.Or(style.EOL, "\n") + text
	}
	return v.Verify(v.Text+text, root)
}

func (v *Value) style(options Options) emit.Style {
	if options.Style != nil {
		return options.Style()
	}
	return emit.DetectStyle(v.Text)
}

// Verify fails with emit.ErrLayout unless text, in the place of the value's own, reads as root.
func (v *Value) Verify(text string, root *yaml.Node) (Written, error) {
	src := v.Source
	src.Text = text
	again, err := v.parser.ParseData(src)
	switch {
	case fault.Is(err, apierror.InvalidDocument):
		return Written{}, emit.ErrLayout
	case err != nil:
		return Written{}, err
	case !tree.Equal(again, root):
		return Written{}, emit.ErrLayout
	}
	return Written{Text: text, meant: root, readBack: again}, nil
}

// render writes root without regard to the value's text, but so that it can stand in its place.
func (v *Value) render(root *yaml.Node, options Options) (string, error) {
	b := v.parser.Budget()
	if v.JSON {
		return emit.JSON(b, root)
	}
	style := v.style(options)
	if v.Depth > 0 {
		// The text is an element of a block list, and its dash has to stay in line with the others.
		return emit.YAML(b, root, style, strings.IndexByte(v.Text, '-'))
	}
	text, err := emit.YAML(b, root, style, 0)
	if strings.HasPrefix(v.Text, "%") || syntax.IsMarker(v.Text, "---") {
		text = "---" + cmp.Or(style.EOL, "\n") + text
	}
	return text, err
}

package emit

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// This file writes a new value in a block collection, amid the comments of the old one.

// emptyBlock writes {} or [] for a collection that lost its last entry, and
// keeps the comments that were no entry's own:
//
//	labels: # ours  =>  labels: {} # ours
//	  team: core
func (w *writer) emptyBlock(e syntax.Entry, value *yaml.Node, indicator int) {
	layout := w.layOut(e.Value, e.End)
	w.write(" ")
	if sharesAnchor(e.Value, value) {
		w.keepAnchor(e.Value, value)
	}
	w.renderFlow(value, flowStyle{})
	if !layout.Inline {
		w.write(w.commentOnLine(indicator))
	}
	w.endLine()
	if !layout.Inline {
		from := syntax.NextLine(w.Text, indicator)
		if syntax.HasProperties(e.Value) {
			// An anchor or a tag on a line of its own goes with the block.
			from = syntax.NextLine(w.Text, w.PropertiesEnd(e.Value))
		}
		if w.HasComment(from, layout.Start()) {
			w.copy(from, layout.Start())
		}
	}
	w.arrange(layout, w.members(e.Value), nil)
	w.copy(layout.End(), e.End)
}

// surroundings is the text around a value that is replaced:
//
//	key:<gap>value<comment>
//	<resume>
type surroundings struct {
	// gap is a space, or has the line breaks and comments above a value on a later line.
	gap string
	// comment is the rest of the value's line, with the spaces before the #.
	comment string
	// resume is where the rest of the entry begins.
	resume int
	// gapHasComment and hasComment say whether gap and comment hold more than white space.
	gapHasComment, hasComment bool
}

func (w *writer) surroundingsOf(e syntax.Entry, indicator int) surroundings {
	old := e.Value
	around := surroundings{gap: " ", resume: e.End}
	switch {
	case syntax.IsBlock(old):
		if !w.layOut(old, e.End).Inline {
			around.comment = w.commentOnLine(indicator)
		}
	case isUnwritten(old):
		around.comment = w.restOfLine(indicator)
		around.resume = syntax.NextLine(w.Text, indicator)
	case syntax.IsBlockScalar(old):
		around.gap = w.slice(indicator, w.Start(old))
		around.comment = w.restOfLine(w.headerEnd(old))
		around.resume = w.End(old)
	default:
		end := w.End(old)
		around.gap = w.slice(indicator, w.Start(old))
		around.comment = w.restOfLine(end)
		around.resume = syntax.NextLine(w.Text, end)
	}
	around.gapHasComment = !syntax.IsBlankLine(around.gap)
	around.hasComment = !syntax.IsBlankLine(around.comment)
	if around.hasComment && !isSpace(around.comment[0]) {
		around.comment = " " + around.comment
	}
	return around
}

// replaceInBlock writes a value of another shape, or another scalar, after an indicator.
func (w *writer) replaceInBlock(e syntax.Entry, value *yaml.Node, column, indicator int) {
	old, around := e.Value, w.surroundingsOf(e, indicator)
	switch {
	case !hasEntries(value):
		w.write(around.gap)
		w.keepProperties(old, value)
		w.renderLeaf(value, old, around.comment, column)
	case sharesAnchor(old, value):
		w.write(" &" + old.Anchor)
		w.noteAnchor(old, value)
		w.collectionBelow(around, value, column+w.stepTo(value, e.Key != nil))
	case e.Key != nil || around.gapHasComment || around.hasComment:
		w.collectionBelow(around, value, column+w.stepTo(value, e.Key != nil))
	default:
		w.renderValue(member{value: value}, column)
	}
	w.copy(around.resume, e.End)
}

// collectionBelow ends the line of a colon or dash with the comments of the
// value that stood there, and writes a collection on the lines below:
//
//	port: 80 # public  =>  port: # public
//	                         number: 80
func (w *writer) collectionBelow(around surroundings, collection *yaml.Node, column int) {
	switch {
	case around.gapHasComment:
		w.write(around.gap[:strings.LastIndexByte(around.gap, '\n')+1])
		if around.hasComment {
			w.spaces(column)
			w.write(strings.TrimLeft(around.comment, " \t"))
		}
	case w.endsIn('-'):
		// kyaml allows no tab after a dash.
		w.write(untabIndent(around.comment))
	default:
		w.write(around.comment)
	}
	w.endLine()
	w.renderBlock(collection, column)
}

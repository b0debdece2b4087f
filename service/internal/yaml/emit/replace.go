package emit

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// This file writes a new value in a block collection, amid the comments of the old one.

// commentAfter returns the comment, with the spaces before it, on the line of an indicator.
func (w *writer) commentAfter(indicator int) string {
	rest := w.restOfLine(indicator)
	hash := strings.IndexByte(rest, '#')
	if hash <= 0 || !isSpace(rest[hash-1]) {
		return ""
	}
	return rest[len(strings.TrimRight(rest[:hash], " \t")):]
}

// emptyBlock writes {} or [] for a collection that lost its last entry, and
// keeps the comments that were no entry's own:
//
//	labels: # ours  =>  labels: {} # ours
//	  team: core
func (w *writer) emptyBlock(e blockEntry, value *yaml.Node, indicator int) {
	layout := w.layOut(e.value, indicator, e.end)
	w.write(" ")
	if sharesAnchor(e.value, value) {
		w.keepAnchor(e.value, value)
	}
	w.renderFlow(value, flowStyle{})
	if !layout.inline {
		w.write(w.commentAfter(indicator))
	}
	w.endLine()
	if !layout.inline {
		from := nextLine(w.Text, indicator)
		if hasProperties(e.value) {
			// An anchor or a tag on a line of its own goes with the block.
			from = nextLine(w.Text, w.propertiesEnd(e.value))
		}
		if strings.Contains(w.slice(from, layout.start()), "#") {
			w.copy(from, layout.start())
		}
	}
	w.arrange(layout, w.members(e.value), nil)
	w.copy(layout.end(), e.end)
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
}

func (w *writer) surroundingsOf(e blockEntry, indicator int) surroundings {
	old := e.value
	around := surroundings{gap: " ", resume: e.end}
	switch {
	case isBlock(old):
		if !w.layOut(old, indicator, e.end).inline {
			around.comment = w.commentAfter(indicator)
		}
	case isUnwritten(old):
		around.comment = w.restOfLine(indicator)
		around.resume = nextLine(w.Text, indicator)
	case isBlockScalar(old):
		around.gap = w.slice(indicator, w.start(old))
		around.comment = w.restOfLine(w.headerEnd(old))
		around.resume = w.end(old)
	default:
		end := w.end(old)
		around.gap = w.slice(indicator, w.start(old))
		around.comment = w.restOfLine(end)
		around.resume = nextLine(w.Text, end)
	}
	if strings.HasPrefix(around.comment, "#") {
		around.comment = " " + around.comment
	}
	return around
}

// replaceInBlock writes a value of another shape, or another scalar, after an indicator.
func (w *writer) replaceInBlock(e blockEntry, value *yaml.Node, column, indicator int) {
	old, around := e.value, w.surroundingsOf(e, indicator)
	switch {
	case !hasEntries(value):
		w.write(around.gap)
		w.keepProperties(old, value)
		w.renderLeaf(value, old, around.comment, column)
	case sharesAnchor(old, value):
		w.write(" &" + old.Anchor)
		w.noteAnchor(old, value)
		w.collectionBelow(around, value, column+w.stepTo(value, e.key != nil))
	case e.key != nil || strings.Contains(around.gap+around.comment, "#"):
		w.collectionBelow(around, value, column+w.stepTo(value, e.key != nil))
	default:
		w.renderValue(member{value: value}, column)
	}
	w.copy(around.resume, e.end)
}

// collectionBelow ends the line of a colon or dash with the comments of the
// value that stood there, and writes a collection on the lines below:
//
//	port: 80 # public  =>  port: # public
//	                         number: 80
func (w *writer) collectionBelow(around surroundings, collection *yaml.Node, column int) {
	switch {
	case strings.Contains(around.gap, "#"):
		w.write(around.gap[:strings.LastIndexByte(around.gap, '\n')+1])
		if strings.Contains(around.comment, "#") {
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

package merge

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/compare"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/pair"
	"github.com/krmd/krmd/service/internal/yaml/source"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// merged is a document of the result.
type merged struct {
	text string
	// data is nil if it has only comments.
	data *yaml.Node
	// from is the document whose text it began with.
	from *pair.Document
}

func asItIs(d *pair.Document) (_ merged, isKept bool) {
	if d == nil {
		return merged{}, false
	}
	return merged{d.Source.Text, d.Root, d}, true
}

// document merges the versions of one. isKept is false if it is removed.
func (m *merger) document(v versions) (_ merged, isKept bool) {
	m.resource = cmp.Or(v.Ours, v.Theirs).Name
	isSameText := func(a, b *pair.Document) bool {
		return a == b || a != nil && b != nil && a.Source.Text == b.Source.Text
	}
	switch {
	case m.failed(), isSameText(v.Base, v.Theirs), isSameText(v.Ours, v.Theirs):
		return asItIs(v.Ours)
	case isSameText(v.Base, v.Ours):
		return asItIs(v.Theirs)
	case v.Ours == nil || v.Theirs == nil:
		kept := cmp.Or(v.Ours, v.Theirs)
		if compare.IsSame(v.Base.Root, kept.Root) && !newTally(v).hasNewComment(kept.Source, 0, len(kept.Source.Text)) {
			return merged{}, false
		}
		m.conflict(nil, lineOf(v.Ours), removalProblem(v.Ours == nil))
	case v.Ours.Root == nil && v.Theirs.Root == nil && (v.Base == nil || v.Base.Root == nil):
		text, clashes := m.lines(textOfDocument(v.Base), v.Ours.Source.Text, v.Theirs.Source.Text)
		for _, line := range clashes {
			m.textConflict(nil, v.Ours.Source.Line+line-1, bothChangedComment)
		}
		return merged{text: text, from: v.Ours}, true
	case v.Base == nil && !compare.IsSame(v.Ours.Root, v.Theirs.Root):
		m.conflict(nil, lineOf(v.Ours), bothAdded)
	case v.Ours.Root == nil || v.Theirs.Root == nil || v.Base != nil && v.Base.Root == nil:
		m.conflict(nil, lineOf(v.Ours), bothChanged)
	default:
		v.Base = cmp.Or(v.Base, withoutComments(v.Ours))
		return m.changedByBoth(v), true
	}
	return asItIs(winner(m, v.Ours, v.Theirs))
}

// withoutComments stands for the base of a document that both sides have added, so that the comments of both are new.
func withoutComments(d *pair.Document) *pair.Document {
	return &pair.Document{Source: &source.Value{}, Root: tree.Expand(d.Root)}
}

func lineOf(d *pair.Document) int {
	switch {
	case d == nil:
		return 0
	case d.Root == nil:
		return d.Source.Line
	}
	return d.Root.Line
}

func textOfDocument(d *pair.Document) string {
	if d == nil {
		return ""
	}
	return d.Source.Text
}

func (m *merger) changedByBoth(v versions) merged {
	conflicts := len(m.conflicts)
	d := newDocumentMerger(m, v, source.KeepLinks)
	data := d.mergeRoots()
	// Unlike Git, this can let changes touch, since it checks the data. Lines also carry what data do not, such as anchors and quotes.
	byLines, clashes := m.linesApart(interfere, v.Base.Source.Text, v.Ours.Source.Text, v.Theirs.Source.Text)
	result := merged{byLines, data, v.Ours}
	// A merge that suspects renames is only asked for its data.
	if m.failed() || m.pairer.SuspectsRenames || len(m.conflicts) == conflicts && clashes == nil && m.readsAs(byLines, []merged{result}) {
		return result
	}
	text, err := d.splice(data)
	if errors.Is(err, emit.ErrLayout) && v.Theirs.Source.Aliased > 0 {
		// An alias of theirs would not read as it did, so their values have to be spelled out.
		m.dataConflicts -= len(m.conflicts) - conflicts
		m.conflicts = m.conflicts[:conflicts]
		d = newDocumentMerger(m, v, source.SpellOutLinks)
		result.data = d.mergeRoots()
		text, err = d.splice(result.data)
	}
	if err == nil {
		result.text, err = d.withComments(text, result.data)
	}
	if errors.Is(err, emit.ErrLayout) {
		m.conflict(nil, lineOf(v.Ours), "their changes do not fit into the layout of our text")
		result, _ = asItIs(winner(m, v.Ours, v.Theirs))
		return result
	}
	m.err = cmp.Or(m.err, err)
	switch {
	case m.failed():
		return result
	case len(m.conflicts) == conflicts:
		return d.checkForLosses(result, byLines)
	case d.strays(byLines) < d.strays(result.text) && m.readsAs(byLines, []merged{result}):
		// The side that loses a conflict loses its comments and aliases there, so no result need have them all.
		result.text = byLines
	}
	return result
}

// strays counts the comments, aliases and tags that a text has more or less often than the two sides have left them.
func (d *documentMerger) strays(text string) int {
	written, err := source.Open(syntax.NewParser(d.budget), syntax.Source{Text: text, JSON: d.Ours.Source.JSON})
	if err != nil || written.Root == nil {
		return math.MaxInt
	}
	marks, expectedMarks := marksOf(written.Root), d.expectedMarks()
	return len(d.comments.lacking(commentsOf(&written))) + len(expectedMarks.lacking(marks)) + expectedMarks.surplus(marks)
}

func (d *documentMerger) expectedMarks() expectation {
	return expected(Three[counts]{marksOf(d.Base.Root), marksOf(d.Ours.Root), marksOf(d.Theirs.Root)})
}

func (d *documentMerger) splice(data *yaml.Node) (string, error) {
	written, err := d.Ours.Source.Write(data, source.Options{Plain: true})
	if written.Afresh {
		return "", emit.ErrLayout
	}
	return written.Text, err
}

// checkForLosses makes it a conflict if a result lacks an alias, a tag or a comment that neither side has removed, or keeps an alias or a tag that one has.
func (d *documentMerger) checkForLosses(result merged, byLines string) merged {
	written, err := source.Open(syntax.NewParser(d.budget), syntax.Source{Text: result.text, JSON: d.Ours.Source.JSON})
	if d.err = cmp.Or(d.err, err); d.failed() {
		return result
	}
	lostComments := d.comments.lacking(commentsOf(&written))
	marks, writtenMarks := d.expectedMarks(), marksOf(written.Root)
	markConflict := func(problem string) merged {
		d.conflict(nil, lineOf(d.Ours), problem)
		if d.showsLosses {
			return d.asWritten(byLines, result)
		}
		return result
	}
	switch {
	case d.isDetached || marks.lacking(writtenMarks) != nil:
		return markConflict("an alias or a tag that one side has added cannot stay as it is beside the changes of the other")
	case marks.surplus(writtenMarks) > 0:
		return markConflict("an alias or a tag that they have removed cannot go beside our changes")
	case lostComments != nil:
		d.textConflict(nil, lineOf(d.Ours), "a comment has lost the entry that it was about")
		if d.showsLosses {
			eol := cmp.Or(emit.LineEnding(result.text), "\n")
			result.text = terminated(result.text, eol) + strings.Join(lostComments, eol) + eol
		}
	}
	return result
}

// asWritten returns a text with the data that it has, or else their document.
func (d *documentMerger) asWritten(text string, like merged) merged {
	written, err := source.Open(syntax.NewParser(d.budget), syntax.Source{Text: text, JSON: d.Ours.Source.JSON})
	if err != nil {
		theirs, _ := asItIs(d.Theirs)
		return theirs
	}
	return merged{text, written.Root, like.from}
}

// marksOf counts the aliases and the tags, of which the data know nothing.
func marksOf(root *yaml.Node) counts {
	all := counts{}
	var visit func(n *yaml.Node)
	visit = func(n *yaml.Node) {
		if n.Kind == yaml.AliasNode {
			all[n.Value]++
		} else if tag := tree.OwnTag(n); tag != "" {
			all[tag]++
		}
		for _, child := range n.Content {
			visit(child)
		}
	}
	visit(root)
	return all
}

// readsAs reports whether a text has just the data of some documents, in any order, and no repeated key.
func (m *merger) readsAs(text string, documents []merged) bool {
	wanted := map[uint64]int{}
	for _, d := range documents {
		if !tree.IsUnset(d.data) {
			wanted[m.pairer.Hash(d.data)]++
		}
	}
	// The pairer remembers nodes, so these must not use the memory of earlier ones again.
	parser, got := syntax.NewParser(m.budget), map[uint64]int{}
	text, _ = syntax.Normalize(text)
	for src := range syntax.Documents(text, 1) {
		parsed, err := parser.Parse(src)
		if !fault.Is(err, apierror.InvalidDocument) {
			m.err = cmp.Or(m.err, err)
		}
		if err != nil || RepeatedKey(parsed.Root) != nil || parsed.Aliased > m.budget.AliasNodes {
			return false
		}
		if !tree.IsUnset(parsed.Root) {
			got[m.pairer.Hash(parsed.Root)]++
		}
	}
	return maps.Equal(wanted, got)
}

// RepeatedKey returns a key that some mapping in n has twice, or nil.
func RepeatedKey(n *yaml.Node) *yaml.Node {
	if n == nil {
		return nil
	}
	if n.Kind == yaml.MappingNode && tree.AnyRepeated(n) != nil {
		return tree.AnyRepeated(n)
	}
	for _, child := range n.Content {
		if key := RepeatedKey(child); key != nil {
			return key
		}
	}
	return nil
}

const marker = "---"

func beginsWithMarker(t *Text) bool {
	documents := documentsOf(t)
	return len(documents) > 0 && syntax.IsMarker(documents[0].Source.Text, marker)
}

// mayBeginWithMarker reports whether our file does, or they have given it one.
func mayBeginWithMarker(f File) bool {
	return beginsWithMarker(f.Ours) || beginsWithMarker(f.Theirs) && (f.Ours == nil || !beginsWithMarker(f.Base))
}

// joinDocuments gives each document but the first a marker. The first keeps its own only if keepsFirstMarker is set.
func joinDocuments(all []merged, eol string, keepsFirstMarker bool) string {
	var out strings.Builder
	if len(all) > 0 && all[0].from.IsHeader {
		out.WriteString(all[0].text)
		all = all[1:]
	}
	for i, d := range all {
		text := d.text
		switch isMarked := syntax.IsMarker(text, marker) || syntax.IsDirective(text); {
		case i == 0 && !keepsFirstMarker:
			text = strings.TrimPrefix(text, marker+eol)
		case i > 0 && !isMarked && (!d.from.Source.JSON || !all[0].from.Source.JSON):
			text = marker + eol + text
		}
		if i < len(all)-1 && !d.from.Source.JSON {
			text = terminated(text, eol)
		}
		out.WriteString(text)
	}
	return out.String()
}

func terminated(text, eol string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + eol
}

package merge

import (
	"cmp"
	"errors"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/compare"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/pair"
	"github.com/krmd/krmd/service/internal/yaml/source"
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
	d, result, err := d.written(data, conflicts)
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

// written puts merged data into our text, with the comments of both sides. If an alias of theirs would not read there as it
// did, it forgets all but the earlier conflicts, and merges again with their values spelled out. It returns the merger that counts.
func (d *documentMerger) written(data *yaml.Node, earlierConflicts int) (*documentMerger, merged, error) {
	text, err := d.splice(data)
	if errors.Is(err, emit.ErrLayout) && d.Theirs.Source.Aliased > 0 {
		d.dataConflicts -= len(d.conflicts) - earlierConflicts
		d.conflicts = d.conflicts[:earlierConflicts]
		d = newDocumentMerger(d.merger, d.versions, source.SpellOutLinks)
		data = d.mergeRoots()
		text, err = d.splice(data)
	}
	if err == nil {
		text, err = d.withComments(text, data)
	}
	return d, merged{text, data, d.Ours}, err
}

func (d *documentMerger) splice(data *yaml.Node) (string, error) {
	written, err := d.Ours.Source.Write(data, source.Options{Plain: true})
	if written.Afresh {
		return "", emit.ErrLayout
	}
	return written.Text, err
}

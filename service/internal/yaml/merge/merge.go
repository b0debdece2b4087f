// Package merge combines the changes that two sides have made to some files.
//
// The data are merged first, and say what is right. A merge by lines is kept if it reads as those data. Otherwise they are
// spliced into our text, and their comments follow. A file with conflicts is merged twice, once for each side, and the
// markers go around the lines in which the two results differ.
package merge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/pair"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Side is one of the two that have changed the base.
type Side uint8

// The sides. Neither leaves conflicts to a person.
const (
	Neither Side = iota
	Ours
	Theirs
)

// Three holds something for each version.
type Three[T any] struct{ Base, Ours, Theirs T }

// All returns the three in that order.
func (t Three[T]) All() []T { return []T{t.Base, t.Ours, t.Theirs} }

// Text is one version of a file.
type Text struct {
	Text string
	// Documents is nil for a text that is merged by lines. Their texts together are Text as syntax.Normalize gives it, with our line ends.
	Documents []*pair.Document
}

// File is the versions of a file. One in which it does not exist is nil.
type File struct {
	Name string
	Three[*Text]
	// ByLines is whether it is no YAML.
	ByLines bool
	// OurField, if set, is a top-level key whose value stays ours whatever they have done to it.
	OurField string
	// Finish, if set, turns a merged text into the one to store.
	Finish func(text string) (string, error)
	// IsSecret is whether it has been decrypted. Its documents then stay in it, and its conflicts name no element or resource.
	IsSecret bool
	// WhyWhole, if set, is the conflict of a file that only one side can change.
	WhyWhole string
}

// Result is a merged file.
type Result struct {
	Name, Text string
	IsRemoved  bool
}

// Conflict is a place that the two sides have changed in different ways.
type Conflict struct {
	File, Resource, Path string
	// Line is in our version, or 0.
	Line    int
	Problem string
}

// Files merges each file. The conflicts are decided for the side that is preferred, or else get Git's markers.
func Files(b *budget.Budget, files []File, prefer Side) (results []Result, conflicts []Conflict, err error) {
	pairer := pair.New(b)
	placed, err := placeDocuments(pairer, slices.DeleteFunc(slices.Clone(files), func(f File) bool { return f.IsSecret }))
	if err != nil {
		return nil, nil, err
	}
	for _, f := range files {
		if f.IsSecret {
			alone, err := placeDocuments(pairer, []File{f})
			if err != nil {
				return nil, nil, err
			}
			placed[f.Name] = alone[f.Name]
		}
		first := merger{budget: b, pairer: pairer, side: cmp.Or(prefer, Ours), file: f}
		result, err := first.finished(placed[f.Name])
		if err == nil && prefer == Neither && first.conflicts != nil {
			second := merger{budget: b, pairer: pairer, side: Theirs, file: f}
			result, err = second.marked(result, placed[f.Name])
		}
		if err := cmp.Or(err, b.CountGrowth(len(result.Text))); err != nil {
			return nil, nil, err
		}
		results, conflicts = append(results, result), append(conflicts, first.conflicts...)
	}
	return results, conflicts, nil
}

// merger is one merge of a file, in which one side wins the conflicts.
type merger struct {
	budget *budget.Budget
	pairer *pair.Pairer
	file   File
	side   Side

	conflicts []Conflict
	// dataConflicts counts those that are about more than the text.
	dataConflicts int
	// resource names the document that is being merged.
	resource string
	// err ends the merge. What is merged after it means nothing.
	err error
}

func (m *merger) failed() bool {
	m.err = cmp.Or(m.err, m.budget.Err())
	return m.err != nil
}

func (m *merger) textConflict(path *pair.Path, line int, problem string) {
	c := Conflict{m.file.Name, m.resource, path.String(), line, problem}
	if m.file.IsSecret {
		c.Resource = ""
		c.Path, _, _ = strings.Cut(c.Path, "[")
	}
	m.conflicts = append(m.conflicts, c)
	m.err = cmp.Or(m.err, m.budget.Reserve(budget.ConflictBytes), m.budget.CountGrowth(len(c.Path)+len(c.Resource)))
}

func (m *merger) conflict(path *pair.Path, line int, problem string) {
	m.dataConflicts++
	m.textConflict(path, line, problem)
}

// winner returns what the side has that wins this merge.
func winner[T any](m *merger, ours, theirs T) T {
	if m.side == Theirs {
		return theirs
	}
	return ours
}

// marked merges again, and puts markers around all in which the result differs from ours.
func (m *merger) marked(ours Result, documents placement) (Result, error) {
	theirs, err := m.finished(documents)
	if err != nil {
		return Result{}, err
	}
	ourText, encoding := syntax.Normalize(ours.Text)
	theirText, _ := syntax.Normalize(theirs.Text)
	text, err := withMarkers(m.budget, ourText, theirText)
	return Result{Name: ours.Name, Text: encoding.Restore(text)}, err
}

func (m *merger) finished(documents placement) (result Result, err error) {
	merged := m.mergeFile(documents)
	result = Result{Name: m.file.Name, IsRemoved: merged == nil}
	if m.failed() || merged == nil {
		return result, m.err
	}
	result.Text = merged.Text
	if m.file.Finish != nil {
		result.Text, err = m.file.Finish(merged.Text)
	}
	return result, err
}

func isSame(a, b *Text) bool { return a == b || a != nil && b != nil && a.Text == b.Text }

func textOf(t *Text) string {
	if t == nil {
		return ""
	}
	return t.Text
}

// mergeFile returns nil if the file is removed.
func (m *merger) mergeFile(documents placement) *Text {
	f := m.file
	switch {
	case documents.hasTraffic:
	case isSame(f.Base, f.Theirs), isSame(f.Ours, f.Theirs):
		return f.Ours
	case isSame(f.Base, f.Ours):
		return f.Theirs
	case f.WhyWhole != "":
		m.conflict(nil, 0, f.WhyWhole)
		return winner(m, f.Ours, f.Theirs)
	case f.ByLines && (f.Ours == nil || f.Theirs == nil):
		m.conflict(nil, 0, removalProblem(f.Ours == nil))
		return winner(m, f.Ours, f.Theirs)
	case f.ByLines:
		text, lines := m.lines(textOf(f.Base), f.Ours.Text, f.Theirs.Text)
		for _, line := range lines {
			m.conflict(nil, line, "both sides changed these lines")
		}
		return &Text{Text: text}
	}
	return m.mergeDocuments(documents)
}

func (m *merger) documents(documents placement) (all []merged) {
	for _, versions := range documents.order {
		if d, isKept := m.document(*versions); isKept {
			all = append(all, d)
		}
	}
	m.resource = ""
	return all
}

func (m *merger) mergeDocuments(documents placement) *Text {
	f := m.file
	all := m.documents(documents)
	if (f.Ours == nil || f.Theirs == nil) && !slices.ContainsFunc(all, func(d merged) bool { return !tree.IsUnset(d.data) }) {
		return nil
	}
	if f.Ours != nil && f.Theirs != nil {
		text, clashes := m.lines(textOf(f.Base), f.Ours.Text, f.Theirs.Text)
		if clashes == nil && (m.dataConflicts == 0 && m.readsAs(text, all) || m.dataConflicts > 0 && !documents.hasTraffic && m.followsRenames(text)) {
			m.conflicts = nil
			return &Text{Text: text}
		}
	}
	ownText, encoding := syntax.Normalize(cmp.Or(f.Ours, f.Theirs, f.Base).Text)
	eol := cmp.Or(emit.LineEnding(ownText), "\n")
	text := encoding.Restore(joinDocuments(all, eol, mayBeginWithMarker(f)))
	if !m.readsAs(text, all) {
		m.conflict(nil, 0, "the merged documents cannot stand in one file as they are written")
		return winner(m, f.Ours, f.Theirs)
	}
	return &Text{Text: text}
}

func removalProblem(isRemovedByUs bool) string {
	if isRemovedByUs {
		return "we removed it, and they changed it"
	}
	return "we changed it, and they removed it"
}

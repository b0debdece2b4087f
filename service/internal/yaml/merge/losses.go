package merge

import (
	"cmp"
	"maps"
	"math"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/compare"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/source"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// This file reads a result back, and finds what it has lost: data, comments, aliases or tags.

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
		if d.side == Theirs {
			return d.asWritten(byLines, result)
		}
		return result
	}
	switch {
	case d.isDetached || marks.lacking(writtenMarks) != nil:
		return markConflict("an alias or a tag that one side has added cannot stay as it is beside the changes of the other")
	case marks.surplus(writtenMarks) > 0:
		return markConflict("an alias or a tag that they have removed cannot go beside our changes")
	case !compare.IsSame(written.Root, result.data):
		return markConflict("a tag that one side has changed cannot stay as it is beside the changes of the other")
	case lostComments != nil:
		d.textConflict(nil, lineOf(d.Ours), "a comment has lost the entry that it was about")
		if d.side == Theirs {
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
		if err != nil || tree.RepeatedAtAnyDepth(parsed.Root) != nil || parsed.Aliased > m.budget.AliasNodes {
			return false
		}
		if !tree.IsUnset(parsed.Root) {
			got[m.pairer.Hash(parsed.Root)]++
		}
	}
	return maps.Equal(wanted, got)
}

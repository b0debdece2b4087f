package mask

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// hideValue hides all that is written for a node. That includes its tag and anchor, as which YAML reads a password that begins with ! or &.
func (f *finder) hideValue(n *yaml.Node) {
	if f.hidden[n] && n.Kind != yaml.ScalarNode {
		return
	}
	f.hidden[n] = true
	if n.Kind != yaml.ScalarNode {
		f.hideCollection(n)
		return
	}
	start, end := f.layout.Content(n)
	if syntax.HasProperties(n) {
		start = f.layout.Start(n)
	}
	f.hide(start, end)
	// A comment can stand before the value too, as in "password: | # comment".
	f.hideComments(f.layout.Comments(f.layout.Start(n), start))
}

// hideCollection hides a collection in one piece, unless it lies in the one that was hidden last.
func (f *finder) hideCollection(n *yaml.Node) {
	start, end := f.layout.Start(n), f.layout.End(n)
	if f.collection.start < start && start < f.collection.end {
		return
	}
	f.collection = cover{start: start, end: end}
	f.hide(start, end)
	f.hideCommentsAfter(n)
}

// standsAlone reports whether a key has no colon. It is then the rest of a value, as b is in {password: a,b}.
func (f *finder) standsAlone(key, value *yaml.Node) bool {
	return key.Kind == yaml.ScalarNode && f.layout.Indicator(value) < 0
}

func (f *finder) hide(start, end int) {
	if start < end {
		f.show(start, end, Lines(f.text[start:end]))
	}
}

func (f *finder) show(start, end int, shown string) {
	if f.err == nil {
		f.err = f.masker.budget.Reserve(budget.MaskedSpanBytes)
	}
	f.covers = append(f.covers, cover{start: start, end: end, shown: shown})
}

// hideCommentsAfter hides the comments between a scalar and the next one. For nil, it hides those that open the document.
// Beside a Secret's value, people note its plain text or the value that it replaced.
func (f *finder) hideCommentsAfter(n *yaml.Node) {
	end := 0
	if n != nil {
		end = f.layout.End(n)
	}
	f.hideComments(f.layout.CommentsAfter(end))
}

// hideComments also remembers each comment, since a value that is copied may take it along.
func (f *finder) hideComments(comments []syntax.Comment) {
	f.hidesComments = true
	for _, c := range comments {
		f.hide(c.End()-len(f.layout.Words(c)), c.End())
		for _, text := range spellingsOf(f.layout, c) {
			if f.masker.phase != showing && f.err == nil {
				f.err = f.masker.remember(text, true)
			}
		}
	}
}

// withoutDisabledSecrets hides each run of comment lines that holds a Secret which was commented out.
func withoutDisabledSecrets(text string) string {
	if !looksLikeSecret(text) {
		return text
	}
	var covers []cover
	start, at := 0, 0
	endRun := func() {
		if looksLikeSecret(text[start:at]) {
			covers = append(covers, cover{start: start, end: at, shown: Lines(text[start:at])})
		}
	}
	for line := range strings.Lines(text) {
		if !syntax.IsBlankLine(line) && !syntax.IsCommentLine(line) {
			endRun()
			start = at + len(line)
		}
		at += len(line)
	}
	endRun()
	return withCovers(text, covers)
}

func looksLikeSecret(text string) bool {
	return hasKey(text, "stringData") || namesSecretKind(text) && hasKey(text, "data")
}

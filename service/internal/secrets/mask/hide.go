package mask

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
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
	start, end := emit.ValueSpan(f.text, n)
	if f.hasProperties(n) {
		start = tree.Origin(n)
	}
	f.hide(start, end)
	// A comment can stand before the value too, as in "password: | # comment".
	f.hideCommentBetween(tree.Origin(n), start)
}

// hideCollection hides a collection in one piece, unless it lies in the one that was hidden last.
func (f *finder) hideCollection(n *yaml.Node) {
	start := tree.Origin(n)
	if f.collection.start < start && start < f.collection.end {
		return
	}
	_, end := emit.ValueSpan(f.text, n)
	f.collection = cover{start: start, end: end}
	f.hide(start, end)
	f.hideCommentsFrom(end)
}

// hasProperties reports whether a scalar is written with a tag or an anchor.
func (f *finder) hasProperties(n *yaml.Node) bool {
	rest := f.text[min(tree.Origin(n), len(f.text)):]
	return strings.HasPrefix(rest, "!") || strings.HasPrefix(rest, "&")
}

// standsAlone reports whether a key has no colon. It is then the rest of a value, as b is in {password: a,b}.
func (f *finder) standsAlone(key *yaml.Node) bool {
	_, end := emit.ValueSpan(f.text, key)
	return key.Kind == yaml.ScalarNode && !strings.HasPrefix(strings.TrimLeft(f.text[end:], " \t\r\n"), ":")
}

func (f *finder) hide(start, end int) {
	if start < end {
		f.show(start, end, Lines(f.text[start:end]))
	}
}

func (f *finder) show(start, end int, shown string) {
	const bytesPerCover = 128
	if f.err == nil {
		f.err = f.masker.budget.Reserve(bytesPerCover)
	}
	f.covers = append(f.covers, cover{start: start, end: end, shown: shown})
}

// hideCommentBetween hides a comment in a part of the text that holds no scalar.
func (f *finder) hideCommentBetween(start, end int) {
	_, comment, _ := strings.Cut(f.text[min(start, end):end], "#")
	f.hideComment(end-len(comment), end)
}

// hideCommentsAfter hides the comments between a scalar and the next one. For nil, it hides those that open the document.
// Beside a Secret's value, people note its plain text or the value that it replaced.
func (f *finder) hideCommentsAfter(n *yaml.Node) {
	end := 0
	if n != nil {
		_, end = emit.ValueSpan(f.text, n)
	}
	f.hideCommentsFrom(end)
}

func (f *finder) hideCommentsFrom(at int) {
	for {
		rest := strings.TrimLeft(f.text[at:], " \t\r\n:,.-[]{}")
		if !strings.HasPrefix(rest, "#") {
			return
		}
		comment, _, _ := strings.Cut(rest, "\n")
		start := len(f.text) - len(rest)
		at = start + len(comment)
		f.hideComment(start+len("#"), at)
	}
}

// hideComment also remembers the comment, since a value that is copied may take it along.
func (f *finder) hideComment(start, end int) {
	f.hide(start, end)
	if comment := strings.TrimSpace(f.text[start:end]); comment != "" && f.masker.phase != showing && f.err == nil {
		f.err = f.masker.remember(comment, true)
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
		if content := strings.TrimSpace(line); content != "" && content[0] != '#' {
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

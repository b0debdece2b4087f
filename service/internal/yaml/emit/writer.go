package emit

import (
	"bytes"
	"errors"
	"strings"
	"unsafe"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// writer collects output. After its first error it writes nothing more.
type writer struct {
	Original
	budget *budget.Budget
	out    []byte
	err    error
	eol    string
	// style is the zero Style until it is needed.
	style Style
	// copiedTo is where in Text the output ends, or -1 after new text.
	copiedTo int
	open     openScalar
	// tabbed is whether Text has a tab. The next two fields matter only then.
	tabbed bool
	// atSeam is whether the lines since the last token have other neighbours than they had in Text.
	atSeam bool
	// tabColumn is the first column for a tab under the plain scalar that the output ends in, or 0 if there is none.
	tabColumn int
	// anchors holds what each anchor in the output so far stands for.
	anchors map[string]*yaml.Node

	// hasComments is whether some value that was written carries comments, which are put in afterwards.
	hasComments bool
	// copied holds the excerpts whose text was written, with the comments in it.
	copied map[*yaml.Node]bool
}

func newWriter(b *budget.Budget, original Original) *writer {
	if original.Workspace == nil {
		original.Workspace = &Workspace{}
	}
	w := &original.Workspace.writer
	*w = writer{Original: original, budget: b}
	if w.Layout == nil {
		w.Layout = &syntax.Layout{}
	}
	if original.Aliased {
		w.anchors = map[string]*yaml.Node{}
	}
	return w
}

func (w *writer) result() (string, error) {
	if w.err != nil {
		return "", w.err
	}
	// The string shares out's memory. If that is a Workspace's, which is used again, Splice copies it.
	return unsafe.String(unsafe.SliceData(w.out), len(w.out)), nil //nolint:gosec // see above
}

func (w *writer) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// stopped reports whether the writer has failed or the call has ended. Every loop over entries asks.
func (w *writer) stopped() bool {
	if w.err == nil {
		w.err = w.budget.Err()
	}
	return w.err != nil
}

func (w *writer) append(text string) {
	need := len(w.out) + len(text)
	if need > cap(w.out) && w.err == nil {
		w.grow(need)
	}
	if w.err == nil {
		w.out = append(w.out, text...)
	}
}

func (w *writer) grow(need int) {
	// The input may be over the result limit and still shrink to fit.
	limit := max(w.budget.ResultBytes, len(w.Text))
	if need > limit {
		w.fail(w.budget.TooLarge())
		return
	}
	size := min(max(need, 2*cap(w.out), 64), limit)
	const worthReserving = 1 << 20
	if size > worthReserving {
		w.fail(errors.Join(w.budget.Err(), w.budget.Reserve(size-cap(w.out))))
	}
	if w.err == nil {
		w.out = append(make([]byte, 0, size), w.out...)
	}
}

// write adds new text.
func (w *writer) write(text string) {
	if text != "" {
		w.append(text)
		w.copiedTo = -1
		w.open = openScalar{}
		w.tabColumn = 0
	}
}

func (w *writer) spaces(n int) {
	const some = "                                "
	for ; n > 0 && w.err == nil; n -= len(some) {
		w.write(some[:min(n, len(some))])
	}
}

func (w *writer) endsIn(c byte) bool { return len(w.out) > 0 && w.out[len(w.out)-1] == c }

func (w *writer) atLineStart() bool { return len(w.out) == 0 || w.endsIn('\n') }

// endsInCommentLine reports whether the last finished line of the output holds only a comment.
func (w *writer) endsInCommentLine() bool {
	lines := bytes.TrimSuffix(w.out, []byte("\n"))
	return syntax.IsCommentLine(string(lines[bytes.LastIndexByte(lines, '\n')+1:]))
}

// takeEOLFrom has new lines end as the line does that ends at an offset of the text, since a file may have both kinds.
func (w *writer) takeEOLFrom(end int) {
	if w.at(end-1) != '\n' || end == 0 {
		return
	}
	w.eol = "\n"
	if w.at(end-2) == '\r' {
		w.eol = "\r\n"
	}
}

func (w *writer) newline() {
	if w.eol == "" {
		w.eol = LineEnding(w.Text)
	}
	if w.eol == "" {
		w.eol = w.fileStyle().EOL
	}
	w.append(w.eol)
	w.copiedTo = -1
}

// endLine ends the line, if one is begun.
func (w *writer) endLine() {
	if w.atLineStart() {
		return
	}
	if at := w.open.header; at > 0 && w.err == nil {
		// The line break would become part of the value, so the header has to strip it: "|" becomes "|-".
		rest := string(w.out[at+1:])
		modifiers := rest[:len(rest)-len(strings.TrimLeft(rest, "+-123456789"))]
		w.out = w.out[:at+1]
		w.append(strings.Trim(modifiers, "+-") + "-" + rest[len(modifiers):])
		w.open.header, w.open.keeps = 0, false
	}
	w.newline()
}

// slice returns a part of the original text.
func (w *writer) slice(from, to int) string {
	if from < 0 || from > to || to > len(w.Text) {
		w.fail(ErrLayout)
		return ""
	}
	return w.Text[from:to]
}

package cli

import (
	"io"
	"slices"
	"strings"
)

// printUpdates prints each file of ours that would change, in full and under a heading. A unified diff would
// not do, since Secrets cannot be masked in a text that has conflict markers.
func (f *folderMerge) printUpdates() error {
	slices.SortFunc(f.updates, func(a, b update) int { return strings.Compare(a.name, b.name) })
	var out strings.Builder
	for _, u := range f.updates {
		remark, text := u.preview()
		out.WriteString("==> " + printable(f.ours.pathOf(u.name)+" ("+remark+")") + " <==\n" + text)
		if text != "" && !strings.HasSuffix(text, "\n") {
			out.WriteString("\n")
		}
	}
	_, err := io.WriteString(f.stdout, out.String())
	return err
}

// preview says what happens to the file, and returns its new text if it has one that can be shown.
func (u update) preview() (remark, text string) {
	kind := changeOfWholeFile(u.name, u.before, u.after).GetChange()
	switch {
	case u.after.isLink():
		return kind + ", a link to " + string(u.after.data), ""
	case u.after.isBinary(), u.after.isUndecodable():
		return kind + ", not shown as it is no valid text", ""
	}
	return kind, u.after.content()
}

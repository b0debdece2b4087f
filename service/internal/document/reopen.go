package document

import (
	"strings"
	"unicode/utf8"
)

// Reopen lets a visit go on after Store, with the text that was stored. It ends the use of the cursor's nodes.
// The list must track lines, or else those of the new tree are not the input's.
func (c *Cursor) Reopen() {
	c.worker.Reset()
	c.worker.arena.Reset()
	*c = Cursor{Resource: c.Resource, Index: c.Index, list: c.list, worker: c.worker}
}

// MayHaveAnchors reports whether a resource of the list might have an anchor, without parsing any.
func (l *List) MayHaveAnchors() bool {
	for r := range l.All() {
		if r.form == asNode || !r.src.JSON && maySpellAnchor(r.src.Text) {
			return true
		}
	}
	return false
}

// maySpellAnchor passes over the & of scripts and URLs, which real manifests are full of.
func maySpellAnchor(text string) bool {
	for {
		before, after, found := strings.Cut(text, "&")
		if !found || after == "" {
			return false
		}
		if (before == "" || mayPrecedeNode(before[len(before)-1])) && after[0] != '&' && after[0] != ' ' {
			return true
		}
		text = after
	}
}

// mayPrecedeNode takes any byte beyond ASCII, since it may be the end of a line break or of a byte order mark.
func mayPrecedeNode(c byte) bool {
	return c >= utf8.RuneSelf || strings.IndexByte(" \t\r\n[{,:?", c) >= 0
}

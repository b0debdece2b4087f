package keypath

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/spelling"
)

// SeenKeys holds, by the index of a path's member, the keys of all the mappings in which walks have looked for that member.
type SeenKeys map[int]map[string]bool

func (s SeenKeys) note(i int, m *yaml.Node) {
	if s == nil {
		return
	}
	if s[i] == nil {
		s[i] = map[string]bool{}
	}
	for key := range tree.Fields(m) {
		s[i][key] = true
	}
}

// Slip names the first key of the path that no mapping had, and the key that was probably meant. It returns "" if there is none.
func (p Path) Slip(seen SeenKeys) string {
	for i, m := range p.members {
		if seen[i] == nil || seen[i][m.key] || p.isInString(i) {
			continue
		}
		meant := spelling.Meant(m.key, slices.Values(slices.Sorted(maps.Keys(seen[i]))))
		if meant != "" {
			return fmt.Sprintf("there is no key %q; the nearest is %s", m.key, Spell(meant))
		}
	}
	return ""
}

// isInString reports whether member i is a key inside a string. Such keys are part of a value, so no message names them.
func (p Path) isInString(i int) bool { return p.EntersString() && p.first(insideMember) < i }

// adviceOnSlip returns what to tell of member i if a key of the mapping, which may be nil, is spelled much like it, and else "".
func (w *walker) adviceOnSlip(m *yaml.Node, i int) string {
	meant := spelling.Meant(w.members[i].key, func(yield func(string) bool) {
		for key := range tree.Fields(m) {
			if w.Budget.Err() != nil || !yield(key) {
				return
			}
		}
	})
	switch dotted := w.dottedKey(m, i); {
	case dotted != "":
		return "a key that has dots needs quotes, as in " + Spell(dotted)
	case meant == "":
		return ""
	case w.isInString(i):
		return "check its spelling"
	}
	return "the nearest is " + Spell(meant)
}

// dottedKey returns a key of the mapping that the members from i on spell together, or "".
func (w *walker) dottedKey(m *yaml.Node, i int) string {
	const mostParts = 10
	parts := []string{w.members[i].key}
	for _, next := range w.members[i+1 : min(i+mostParts, len(w.members))] {
		parts = append(parts, next.key)
		if key := strings.Join(parts, "."); tree.Get(m, key) != nil {
			return key
		}
	}
	return ""
}

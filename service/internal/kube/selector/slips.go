package selector

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/yaml/spelling"
)

// Slip names a kind, name or namespace of the selector that none of the identities has, and the nearest that one has.
// It returns "" if there is none.
func (s *Selector) Slip(ids []krm.ID) string {
	var kinds, names, namespaces []string
	for _, id := range ids {
		kinds = append(kinds, id.Kind)
		names = append(names, id.Name)
		namespaces = append(namespaces, id.Namespace)
	}
	slips := []string{slip("kind", s.id.Kind, kinds)}
	for _, kind := range slices.Sorted(maps.Keys(s.kinds)) {
		slips = append(slips, slip("kind", kind, kinds))
	}
	slips = append(slips, slip("name", s.id.Name, names), slip("namespace", s.id.Namespace, namespaces))
	return cmp.Or(slips...)
}

func slip(field, wanted string, present []string) string {
	if wanted == "" || slices.Contains(present, wanted) {
		return ""
	}
	nearest := spelling.Nearest(wanted, slices.Values(present))
	if nearest == "" {
		return ""
	}
	return fmt.Sprintf("no resource has the %s %q; the nearest is %s", field, wanted, nearest)
}

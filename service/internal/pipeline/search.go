package pipeline

import (
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/kube/selector"
	"github.com/krmd/krmd/service/internal/kube/transform"
)

const definitionKind = "CustomResourceDefinition"

// unsearched returns the key whose value a search does not enter in a resource, or "".
// A definition's schema has the keys of the fields that it describes, but is not what a search for those is after.
func unsearched(picks *selector.Selector, id krm.ID) string {
	if id.Kind != definitionKind || transform.MayHavePods(id) || picks.NamesKind(definitionKind) {
		return ""
	}
	return "openAPIV3Schema"
}

package pipeline

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// extent is how much of a resource an action may change. Each includes those after it, so the zero value is always safe.
type extent uint8

const (
	// anything includes the kind, so the action may make a definition of any resource.
	anything extent = iota
	// allButKind includes the rest of the identity.
	allButKind
	// content is all but the identity.
	content
	// markings are the fields of metadata that are no part of the identity, such as labels.
	markings
)

func (e extent) keepsIdentity() bool { return e >= content }

// extentOf returns that of an action which writes only at a path.
func extentOf(path keypath.Path) extent {
	switch {
	case path.MayLeadTo(yaml.KindField):
		return anything
	case path.MayLeadTo(yaml.APIVersionField), path.MayLeadTo(yaml.MetadataField, yaml.NameField), path.MayLeadTo(yaml.MetadataField, yaml.NamespaceField):
		return allButKind
	case path.IsBelow(yaml.MetadataField):
		return markings
	}
	return content
}

func (c *Call) extentOfJSONPatch(spec *krmdv1.JSONPatch) (extent, error) {
	patch, err := edit.Value(c.Budget, "patch", spec.GetPatch())
	if err != nil {
		return anything, err
	}
	operations, err := edit.ParseOperations(patch)
	widest := markings
	for _, operation := range operations {
		for _, keys := range operation.Writes() {
			// Only the first two keys can name a part of the identity.
			widest = min(widest, extentOf(keypath.Keys(keys[:min(len(keys), 2)]...)))
		}
	}
	return widest, err
}

// mayRedefine reports whether the action may change the kinds that a list with the given definitions defines.
func (a *action) mayRedefine(definitions []krm.ID) bool {
	isFor := func(id krm.ID) bool {
		return (a.picks == nil || a.picks.MatchesID(id)) && (a.accepts == nil || a.accepts(id))
	}
	return a.extent == anything || a.extent < markings && slices.ContainsFunc(definitions, isFor)
}

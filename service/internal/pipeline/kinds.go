package pipeline

import (
	"slices"

	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/kube/schema"
)

// knownKinds is what a call remembers of kinds from one step to the next.
type knownKinds struct {
	kinds *schema.Kinds
	// definitions holds those that kinds was made with, and byResource says where each came from.
	definitions []*schema.Definition
	byResource  map[*document.Resource]listedDefinition
}

type listedDefinition struct {
	snapshot   *document.Snapshot
	definition *schema.Definition
}

// kindsOf returns the built-in kinds and those that a list defines as it is now, or nil for plain documents.
// It parses nothing, and a definition is read at most once until it changes. Call it between visits, not during one.
func (c *Call) kindsOf(list *document.List) *schema.Kinds {
	if list.IsPlain() && !c.KnowsKindsOfPlain {
		return nil
	}
	var definitions []*schema.Definition
	byResource := map[*document.Resource]listedDefinition{}
	for r := range list.All() {
		if r.Kind != "CustomResourceDefinition" || r.Group() != "apiextensions.k8s.io" {
			continue
		}
		listed, seen := c.known.byResource[r]
		if !seen || !listed.snapshot.Shows(r) {
			listed.snapshot = list.Snapshot(r)
			listed.definition = schema.NewDefinition(r.Name, listed.snapshot.Read)
		}
		byResource[r] = listed
		definitions = append(definitions, listed.definition)
	}
	if c.known.kinds == nil {
		c.known.kinds = schema.NewKinds(c.Budget, c.Table)
	}
	if !slices.Equal(definitions, c.known.definitions) {
		c.known = knownKinds{c.known.kinds.With(definitions), definitions, byResource}
	}
	return c.known.kinds
}

// lookedUp is a kind, and the names by which it was found.
type lookedUp struct {
	apiVersion, name string
	kind             schema.Kind
	isSet            bool
}

// kind returns what is known of the resource's kind, by the definitions that the list had when the step began.
// For a plain document that is the zero Kind.
func (v *visit) kind() (schema.Kind, error) {
	if last := &v.lastKind; last.isSet && last.name == v.id.Kind && last.apiVersion == v.id.APIVersion {
		return last.kind, nil
	}
	kind, err := v.pass.kinds.Lookup(v.id.APIVersion, v.id.Kind)
	v.lastKind = lookedUp{v.id.APIVersion, v.id.Kind, kind, err == nil}
	return kind, err
}

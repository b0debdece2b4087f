package flux

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

// places is the set of places that a patch writes, as a tree of their paths.
type places struct {
	// whole is set where the patch writes the value itself, and so all that is inside it.
	whole bool
	// appends is set for a list that the patch adds to the end of.
	appends bool
	// byName is whether the keys of inside are the names of a list's elements.
	byName bool
	inside map[string]*places
}

// placesOf returns what a JSON Patch or a strategic merge patch writes. One that kustomize would refuse writes nothing.
func placesOf(patch *yaml.Node) *places {
	written := &places{}
	if tree.IsMap(patch) {
		written.addMerge("", withoutIdentity(patch))
	}
	if operations, err := edit.ParseOperations(patch); err == nil {
		for _, operation := range operations {
			for _, keys := range operation.Writes() {
				written.addPointer(keys)
			}
		}
	}
	return written
}

// withoutIdentity leaves out the fields that a strategic merge patch has only to name its target.
func withoutIdentity(patch *yaml.Node) *yaml.Node {
	metadata := tree.OrEmpty(tree.Get(patch, yaml.MetadataField))
	metadata = tree.Put(tree.Put(metadata, yaml.NameField, nil), yaml.NamespaceField, nil)
	patch = tree.Put(tree.Put(patch, yaml.APIVersionField, nil), yaml.KindField, nil)
	return tree.Put(patch, yaml.MetadataField, metadata)
}

func (p *places) at(key string) *places {
	if p.inside == nil {
		p.inside = map[string]*places{}
	}
	if p.inside[key] == nil {
		p.inside[key] = &places{}
	}
	return p.inside[key]
}

func (p *places) addPointer(keys []string) {
	for _, key := range keys {
		if key == "-" {
			p.appends = true
			return
		}
		p = p.at(key)
	}
	p.whole = true
}

// addMerge adds what a strategic merge patch writes with the value that it has under key.
func (p *places) addMerge(key string, value *yaml.Node) {
	switch {
	case tree.IsMap(value):
		for field, inner := range tree.Fields(value) {
			switch {
			case strings.HasPrefix(field, "$"):
				p.whole = true
			case !tree.IsMap(inner) || len(tree.Pairs(inner)) > 0:
				p.at(field).addMerge(field, inner)
			}
		}
	case tree.IsList(value) && mergesByName(key):
		p.byName = true
		for _, element := range tree.Elements(value) {
			name := tree.Text(tree.Get(element, yaml.NameField))
			p.whole = p.whole || name == ""
			p.at(name).addMerge("", tree.Put(tree.OrEmpty(element), yaml.NameField, nil))
		}
	default:
		p.whole = true
	}
}

// mergesByName knows the lists of a pod. Any other list counts as one place, which at worst moves an entry without need.
func mergesByName(key string) bool {
	return slices.Contains([]string{"containers", "initContainers", "env", "volumes", "imagePullSecrets"}, key)
}

func (p *places) isEmpty() bool { return !p.whole && !p.appends && len(p.inside) == 0 }

// overlaps reports whether one of the patches writes at or inside a place of the other.
func (p *places) overlaps(other *places) bool {
	switch {
	case p.isEmpty() || other.isEmpty():
		return false
	case p.whole || other.whole:
		return true
	case p.byName != other.byName:
		// An index might stand for any name.
		return len(p.inside) > 0 && len(other.inside) > 0
	}
	for key, inner := range p.inside {
		if twin := other.inside[key]; twin != nil && inner.overlaps(twin) {
			return true
		}
	}
	return false
}

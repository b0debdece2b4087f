package tosca

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
)

// artifactSection holds the definitions in one "artifacts" section, by name.
type artifactSection map[string][]written

// artifacts are a node's sections, from its root type's to its own.
type artifacts []artifactSection

// artifactIndex remembers the sections that have been read, since many nodes share those of a type.
type artifactIndex map[*yaml.Node]artifactSection

func (index artifactIndex) artifactsOf(b *budget.Budget, n *node) (artifacts, error) {
	var all artifacts
	for _, section := range append(n.kind.inherited("artifacts"), n.get("artifacts")) {
		if _, known := index[section.Node]; !known {
			group := groupEntries([]written{section})
			if err := cmp.Or(b.Err(), b.Reserve(len(group.names)*2*budget.IndexEntryBytes)); err != nil {
				return nil, err
			}
			index[section.Node] = group.things
		}
		all = append(all, index[section.Node])
	}
	return all, nil
}

// fileOf returns the file of a primary or a dependency that is an inline artifact or
// the name of one, and "" for any other. Only an artifact that is named is checked.
func (all artifacts) fileOf(given *yaml.Node) (string, error) {
	if tree.TypeOf(given) != tree.StringType {
		return artifactFile(given), nil
	}
	name := tree.Text(given)
	var nearest written
	for _, section := range slices.Backward(all) {
		definitions := section[name]
		if len(definitions) == 0 {
			continue
		}
		if len(definitions) > 1 {
			return "", definitions[1].errorf("the artifact %s is defined twice; remove one", shown(name))
		}
		nearest = cmp.Or(nearest, definitions[0])
		file := definitions[0].shortFor("file")
		if !file.isSet() {
			// A definition may refine an inherited one, and keep its file.
			continue
		}
		if tree.Text(file.Node) == "" {
			return "", file.errorf("the file of the artifact %s must be a string that is not empty", shown(name))
		}
		return tree.Text(file.Node), nil
	}
	if nearest.Node != nil {
		return "", nearest.errorf("the artifact %s has no file", shown(name))
	}
	return "", nil
}

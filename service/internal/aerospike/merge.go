package aerospike

import (
	"cmp"
	"slices"
	"strconv"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/aerospike/profile"
	"github.com/krmd/krmd/service/internal/tree"
)

// mergeMappings lays a part of a rack's configuration over the same part of the global one.
func mergeMappings(own *profile.Object, global *yaml.Node) *yaml.Node {
	if own.Failed() {
		return global
	}
	return tree.Layer(global, own.Node(), func(key string, below, above *yaml.Node) *yaml.Node { return mergeValues(own, key, below, above) })
}

func mergeValues(parent *profile.Object, key string, global, own *yaml.Node) *yaml.Node {
	has := func(n *yaml.Node, key string) bool { return tree.Get(n, key) != nil }
	switch kind := tree.TypeOf(own); {
	case kind != tree.TypeOf(global):
	case kind == tree.NullType:
		parent.Deny(key, "is null both here and in spec.aerospikeConfig; remove one")
	case kind == tree.MapType:
		switchesMedium := has(global, "files") && has(own, "devices") || has(global, "devices") && has(own, "files")
		if key != "storage-engine" || !switchesMedium {
			return mergeMappings(parent.Detached(key, own), global)
		}
	case kind == tree.ListType && (!holdsOnlyScalars(global) || !holdsOnlyScalars(own)):
		return mergeByName(parent, key, tree.Elements(global), tree.Elements(own))
	}
	return own
}

func holdsOnlyScalars(list *yaml.Node) bool {
	return !slices.ContainsFunc(tree.Elements(list), func(n *yaml.Node) bool { return !tree.IsScalar(n) || tree.IsUnset(n) })
}

func nameOf(element *yaml.Node) *yaml.Node { return tree.Get(element, "name") }

func mergeByName(parent *profile.Object, key string, global, own []*yaml.Node) *yaml.Node {
	const needsNames = "is merged with the list in spec.aerospikeConfig by name, so each element of both must be a mapping with a name"
	// The operator searches the rack's list from its start, and refuses what it meets there without a name.
	named := slices.IndexFunc(own, func(element *yaml.Node) bool { return nameOf(element) == nil })
	if named < 0 {
		named = len(own)
	}
	ownNames, globalNames := tree.NewBag(parent.Budget()), tree.NewBag(parent.Budget())
	position, nameTypes := map[*yaml.Node]int{}, map[tree.Type]bool{}
	for i, element := range own {
		name := nameOf(element)
		nameTypes[tree.TypeOf(name)] = true
		if _, seen := position[name]; i < named && !seen {
			ownNames.Add(name)
			position[name] = i
		}
	}

	var merged []*yaml.Node
	for _, element := range global {
		name := nameOf(element)
		twin := ownNames.Find(cmp.Or(name, tree.Null()))
		switch {
		case name == nil || twin == nil && named < len(own):
			parent.Deny(key, needsNames)
			return tree.List()
		case !tree.IsScalar(name) && nameTypes[tree.TypeOf(name)]:
			parent.Deny(key, "is merged by name, so a name cannot be a list or a mapping")
		case twin != nil:
			over := own[position[twin]]
			// One element of the rack's list may be laid over many global ones, so each use is charged.
			parent.Charge(over)
			element = mergeMappings(parent.Detached(key+"["+strconv.Itoa(position[twin])+"]", over), element)
		}
		globalNames.Add(name)
		merged = append(merged, element)
	}
	for _, element := range own {
		if !tree.IsMap(element) {
			parent.Deny(key, needsNames)
		}
		if globalNames.Find(cmp.Or(nameOf(element), tree.Null())) == nil {
			merged = append(merged, element)
		}
	}
	return tree.List(merged...)
}

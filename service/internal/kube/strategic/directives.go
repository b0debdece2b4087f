package strategic

import (
	"fmt"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// These keys of a patch are directives. Any other is data, even if it starts with a dollar sign.
const (
	modeKey   = "$patch"
	retainKey = "$retainKeys"
	// These two are followed by a slash and the key of a list.
	orderPrefix   = "$setElementOrder"
	removalPrefix = "$deleteFromPrimitiveList"
)

// These are the values of $patch.
const (
	mergeMode   = "merge"
	replaceMode = "replace"
	deleteMode  = "delete"
)

func modeOf(patch *yaml.Node) string { return tree.Text(tree.Get(patch, modeKey)) }

// fieldPatch is all that a patch says about one key. What it does not say is nil.
type fieldPatch struct {
	value *yaml.Node
	// order and removals are the lists of $setElementOrder and $deleteFromPrimitiveList.
	order, removals *yaml.Node
}

// fieldsOf sorts a mapping of a patch by the keys that it speaks of. keys is a mapping that has those keys, in order.
func fieldsOf(patch *yaml.Node) (keys *yaml.Node, fields map[string]fieldPatch) {
	var spokenOf []tree.Field
	fields = map[string]fieldPatch{}
	for key, given := range tree.Fields(patch) {
		if key == modeKey || key == retainKey {
			continue
		}
		prefix, listKey, _ := strings.Cut(key, "/")
		if prefix == orderPrefix || prefix == removalPrefix {
			key = listKey
		}
		field, seen := fields[key]
		if !seen {
			spokenOf = append(spokenOf, tree.F(key, given))
		}
		switch prefix {
		case orderPrefix:
			field.order = given
		case removalPrefix:
			field.removals = given
		default:
			field.value = given
		}
		fields[key] = field
	}
	return tree.Map(spokenOf...), fields
}

// retainedKeys returns the keys that $retainKeys lists, or nil if the patch does not have it.
func retainedKeys(patch *yaml.Node) map[string]bool {
	list := tree.Get(patch, retainKey)
	if list == nil {
		return nil
	}
	retained := map[string]bool{}
	for _, key := range tree.Elements(list) {
		retained[tree.Spelling(key)] = true
	}
	return retained
}

// listPatch is a list of a patch, sorted by what its elements ask for.
type listPatch struct {
	// mode is that of an element which has nothing but $patch, and so speaks of the whole list.
	mode               string
	written, deletions []*yaml.Node
}

func listPatchOf(list *yaml.Node) listPatch {
	var patch listPatch
	for _, element := range tree.Elements(list) {
		mode := modeOf(element)
		switch {
		case mode != "" && len(tree.Pairs(element)) == 2:
			patch.mode = mode
		case mode == deleteMode:
			patch.deletions = append(patch.deletions, element)
		default:
			patch.written = append(patch.written, element)
		}
	}
	return patch
}

// trail is the way from the root to a value. It is spelled as a path only for a message.
type trail struct {
	parent *trail
	key    string
	// position counts the elements of a list from 1. It is zero for a key.
	position int
}

func (t *trail) toKey(key string) *trail { return &trail{parent: t, key: key} }

func (t *trail) toIndex(index int) *trail { return &trail{parent: t, position: index + 1} }

func (t *trail) String() string {
	switch {
	case t == nil:
		return ""
	case t.position > 0:
		return fmt.Sprintf("%s[%d]", t.parent, t.position-1)
	case t.parent == nil:
		return keypath.Spell(t.key)
	}
	return t.parent.String() + "." + keypath.Spell(t.key)
}

// checkDirectives refuses a patch with a directive that could not act on any resource.
func checkDirectives(b *budget.Budget, patch *yaml.Node, at *trail) error {
	if err := b.Err(); err != nil {
		return err
	}
	for i, element := range tree.Elements(patch) {
		if err := checkDirectives(b, element, at.toIndex(i)); err != nil {
			return err
		}
	}
	if !tree.IsMap(patch) {
		return nil
	}
	retained := retainedKeys(patch)
	for key, given := range tree.Fields(patch) {
		if err := checkEntry(key, given, retained); err != nil {
			return fault.In(err, at.String())
		}
		if err := checkDirectives(b, given, at.toKey(key)); err != nil {
			return err
		}
	}
	keys, fields := fieldsOf(patch)
	for key := range tree.Fields(keys) {
		if err := checkOrder(b, fields[key]); err != nil {
			return fault.In(err, at.toKey(key).String())
		}
	}
	return nil
}

func checkEntry(key string, given *yaml.Node, retained map[string]bool) error {
	prefix, listKey, _ := strings.Cut(key, "/")
	switch {
	case key == modeKey:
		mode := tree.Text(given)
		if mode != mergeMode && mode != replaceMode && mode != deleteMode {
			return fault.Request("$patch must be merge, replace or delete")
		}
	case key == retainKey:
		return checkScalars(key, given)
	case prefix != orderPrefix && prefix != removalPrefix:
		if retained != nil && !retained[key] && !tree.IsUnset(given) {
			return fault.Request("it sets %q, which its $retainKeys does not list", key)
		}
	case listKey == "":
		return fault.Request("%s needs the key of a list, as in %s/finalizers", prefix, prefix)
	case prefix == removalPrefix:
		return checkScalars(key, given)
	default:
		return checkList(key, given)
	}
	return nil
}

func checkList(directive string, given *yaml.Node) error {
	if !tree.IsList(given) {
		return fault.Request("%s is %s; it must be a list", directive, tree.TypeOf(given))
	}
	return nil
}

func checkScalars(directive string, given *yaml.Node) error {
	for _, element := range tree.Elements(given) {
		if !tree.IsScalar(element) {
			return fault.Request("%s holds %s; it takes only scalars", directive, tree.TypeOf(element))
		}
	}
	return checkList(directive, given)
}

// checkOrder requires $setElementOrder to name the elements of the patch's own list, in their order.
// So a list that the patch writes whole is in order already.
func checkOrder(b *budget.Budget, field fieldPatch) error {
	order := tree.Elements(field.order)
	if len(order) == 0 {
		return nil
	}
	hasher := tree.NewHasher(b)
	for _, element := range listPatchOf(field.value).written {
		scalars := scalarsOf(hasher, element)
		for len(order) > 0 && !agree(scalarsOf(hasher, order[0]), scalars) {
			order = order[1:]
		}
		if len(order) == 0 {
			return fault.Request("its $setElementOrder must name each of its elements, in the same order")
		}
		order = order[1:]
	}
	return nil
}

// scalarsOf returns the hashes of an element's scalar fields by key, or the element's own under the empty key.
// The merge key is not known before the resource is, so any of them may be it.
func scalarsOf(hasher tree.Hasher, element *yaml.Node) map[string]uint64 {
	if tree.IsScalar(element) {
		return map[string]uint64{"": hasher.Hash(element)}
	}
	scalars := map[string]uint64{}
	for key, value := range tree.Fields(element) {
		if tree.IsScalar(value) {
			scalars[key] = hasher.Hash(value)
		}
	}
	return scalars
}

// agree reports whether an entry of $setElementOrder and an element have scalars in common, and differ in none of them.
func agree(entry, element map[string]uint64) bool {
	overlap := false
	for key, hash := range entry {
		own, shared := element[key]
		if shared && own != hash {
			return false
		}
		overlap = overlap || shared
	}
	return overlap
}

package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

// The relations of this file are for the kinds that extend the API server: webhooks, policies, APIServices and definitions.

func wildcardIsAlone(w *walk, list *place) {
	elements := list.elements()
	if len(elements) > 1 && namesOf(elements).names["*"] {
		w.reportf(list, "may have nothing else beside a wildcard")
	}
}

func hasKnownReviewVersion(w *walk, list *place) {
	versions := namesOf(list.elements())
	if list.isSet() && !versions.isOpen && !versions.names["v1"] && !versions.names["v1beta1"] {
		w.reportf(list, "must have v1 or v1beta1")
	}
}

// namedFor returns the relation for a resource whose name is a field of its spec, a dot, and its group.
func namedFor(keys ...string) relation {
	return func(w *walk, root *place) {
		name, spec := root.field("metadata", "name"), root.field("spec")
		first, group := spec.field(keys...), spec.field("group")
		if name.isSet() && first.isSet() && w.knows(name, first, group) && name.text() != first.text()+"."+group.text() {
			w.reportf(name, "must be spec.%s and spec.group, joined by a dot", strings.Join(keys, "."))
		}
	}
}

func oneVersionIsStored(w *walk, versions *place) {
	flags := fieldOfEach(versions.elements(), "storage")
	if !versions.isSet() || !w.knows(flags...) {
		return
	}
	if stored := slices.DeleteFunc(flags, func(flag *place) bool { return !tree.IsTrue(flag.value) }); len(stored) != 1 {
		w.reportf(versions, "must have exactly one version with storage: true")
	}
}

// schemaIsStructural checks that a definition's schema, and each within it, says of what type its values are.
func schemaIsStructural(w *walk, schema *place) {
	w.err = cmp.Or(w.err, w.budget.Err())
	if w.err != nil || !tree.IsMap(schema.value) {
		return
	}
	kind, items := schema.field("type"), schema.field("items")
	needsNoType := func(key string) bool {
		flag := schema.field(key)
		return flag.isSet() && (tree.IsTrue(flag.value) || flag.standsIn())
	}
	switch {
	case !kind.isSet() && !needsNoType("x-kubernetes-int-or-string") && !needsNoType("x-kubernetes-preserve-unknown-fields"):
		w.report(fault.MissingField, kind, "is missing")
	case tree.IsList(items.value) && items.isSet():
		w.report(fault.WrongType, items, "must be one schema, not a list")
	case kind.text() == "array" && tree.IsUnset(items.value):
		w.report(fault.MissingField, items, "is missing")
	}
	for property := range schema.field("properties").entries() {
		if tree.IsUnset(property.value) {
			w.report(fault.MissingField, property, "is empty")
		}
		schemaIsStructural(w, property)
	}
	w.checkListKeys(schema.field("x-kubernetes-list-map-keys"), items.field("properties"))
	schemaIsStructural(w, items)
	others := schema.field("additionalProperties")
	if tree.IsList(others.value) {
		w.report(fault.WrongType, others, "must be one schema or a boolean, not a list")
	}
	schemaIsStructural(w, others)
}

// checkListKeys checks that the keys of a list are among the properties of its elements.
func (w *walk) checkListKeys(keys, properties *place) {
	if !keys.isSet() || !w.knows(properties) {
		return
	}
	known := byKey(properties)
	if hasPlaceholderKey(known) {
		return
	}
	for key := range keys.entries() {
		if known[key.text()] == nil && !key.standsIn() {
			w.reportf(key, "names no property of the items")
		}
	}
}

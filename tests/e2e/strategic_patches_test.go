//go:build e2e

package e2e_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
)

type object = map[string]any

// patchGenerator draws strategic merge patches that fit a resource. It keeps clear of the differences
// from kubectl that docs/edits.md lists.
type patchGenerator struct {
	*rand.Rand
	directives bool
	// shapes counts what has been drawn, by the names in patchShapes.
	shapes map[string]int
}

func patchShapes() []string {
	return []string{
		"scalar", "null", "new key", "other type", "replaced list", "patched element", "new element", "repeated element", "merged scalars",
		"deleted element", "$patch: replace in a list", "$patch: replace", "$patch: delete", "$retainKeys", "$setElementOrder",
		"$deleteFromPrimitiveList",
	}
}

// draws is true once in n times, and counts the shape when it is.
func (g *patchGenerator) draws(shape string, n int) bool {
	drawn := g.IntN(n) == 0
	if drawn {
		g.shapes[shape]++
	}
	return drawn
}

func (g *patchGenerator) drawsDirective(shape string, n int) bool {
	return g.directives && g.draws(shape, n)
}

func (g *patchGenerator) word() string { return fmt.Sprint("w", g.IntN(6)) }

func (g *patchGenerator) shuffled(list []any) []any {
	list = slices.Clone(list)
	g.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	return list
}

// mergeKeyOf returns the key that names the elements of a list, if the list is merged.
func mergeKeyOf(parent, list string) string {
	if list == "ports" && parent == "spec" {
		return "port"
	}
	return map[string]string{
		"containers": "name", "initContainers": "name", "env": "name", "volumes": "name", "imagePullSecrets": "name",
		"schedulingGates": "name", "resourceClaims": "name", "volumeMounts": "mountPath", "ports": "containerPort",
		"hostAliases": "ip", "topologySpreadConstraints": "topologyKey", "ownerReferences": "uid",
	}[list]
}

// additions returns keys that a mapping may have, with values.
func (g *patchGenerator) additions(old object, name string) object {
	one := func(key string) []any { return []any{object{key: g.word()}, object{key: "last", "unset": nil}} }
	switch {
	case name == "metadata":
		return object{"finalizers": []any{"a.io/" + g.word(), "b.io/x", "c.io/" + g.word()}, "ownerReferences": one("uid"), "annotations": object{"on": "1", "gone": nil}}
	case name == "containers" || name == "initContainers":
		return object{"env": one("name"), "volumeMounts": one("mountPath"), "args": []any{"-v", "-v"}, "resources": object{"limits": object{"cpu": 1, "memory": nil}}}
	case old["containers"] != nil:
		return object{
			"initContainers": one("name"), "schedulingGates": one("name"), "resourceClaims": one("name"), "hostAliases": one("ip"),
			"topologySpreadConstraints": one("topologyKey"), "tolerations": one("key"), "nodeSelector": object{},
		}
	}
	return nil
}

// mapping returns a patch for a mapping, which lies under the key name.
func (g *patchGenerator) mapping(old object, name string) object {
	patch := object{}
	additions := g.additions(old, name)
	for _, key := range slices.Sorted(maps.Keys(additions)) {
		if old[key] == nil && g.draws("new key", 3) {
			patch[key] = additions[key]
		}
	}
	for _, key := range slices.Sorted(maps.Keys(old)) {
		isIdentity := name == "" && key != "metadata" && key != "spec" || name == "metadata" && (key == "name" || key == "namespace")
		leadsToPods := name == "" || slices.Contains([]string{"spec", "template", "jobTemplate", "containers"}, key)
		switch {
		case isIdentity || key == "protocol" || !leadsToPods && g.IntN(2) == 0:
		case !leadsToPods && g.draws("null", 8):
			patch[key] = nil
		default:
			g.change(patch, name, key, old[key], leadsToPods)
		}
	}
	isNested := name != "" && name != "metadata" && name != "spec" && name != "template"
	if isNested && g.drawsDirective("$retainKeys", 8) {
		retained := slices.Collect(maps.Keys(patch))
		// The merge key and the protocol stay, so that an element keeps its identity.
		retained = append(retained, "name", "mountPath", "port", "containerPort", "protocol", "ip", "topologyKey", "uid")
		slices.Sort(retained)
		patch["$retainKeys"] = retained
	}
	return patch
}

// change adds to the patch of a mapping what changes one of its keys.
func (g *patchGenerator) change(patch object, parent, key string, old any, mustStay bool) {
	switch old := old.(type) {
	case object:
		mustStay = mustStay || key == "metadata"
		// kubectl would write a directive in a disruption budget's selector, which is replaced whole.
		isBudgetSelector := key == "selector" && old["matchLabels"] != nil
		switch {
		case isBudgetSelector:
			patch[key] = object{"matchLabels": object{"app": g.word()}}
		case !mustStay && g.drawsDirective("$patch: delete", 8):
			patch[key] = object{"$patch": "delete"}
		case !mustStay && g.drawsDirective("$patch: replace", 7):
			patch[key] = object{"$patch": "replace", g.word(): "on", "unset": nil}
		case !mustStay && parent != "metadata" && g.draws("other type", 7):
			patch[key] = g.word()
		default:
			patch[key] = g.mapping(old, key)
		}
	case []any:
		switch mergeKey := mergeKeyOf(parent, key); {
		case mergeKey != "":
			g.keyedList(patch, key, mergeKey, old)
		case key == "finalizers":
			g.scalarList(patch, key, old)
		case g.draws("replaced list", 1):
			patch[key] = g.shuffled(old)[:g.IntN(len(old)+1)]
		}
	default:
		g.shapes["scalar"]++
		values := []any{old, g.word(), "on", "1", "", "two\nlines\n", 1, 2.5, true}
		// kubectl cannot read metadata of the wrong types, and the result is its next input.
		switch parent {
		case "metadata":
			values = values[:1]
		case "labels", "annotations", "ownerReferences":
			values = values[:6]
		}
		patch[key] = values[g.IntN(len(values))]
	}
}

func (g *patchGenerator) scalarList(patch object, key string, old []any) {
	old = g.shuffled(old)
	written := g.shuffled(append([]any{"new.io/x"}, old[len(old)/2:]...))
	switch {
	case g.drawsDirective("$deleteFromPrimitiveList", 2):
		patch["$deleteFromPrimitiveList/"+key] = append([]any{"absent"}, old[:len(old)/2]...)
		// Without an order, kubectl deletes and merges in either sequence.
		if g.draws("$setElementOrder", 2) {
			patch[key], patch["$setElementOrder/"+key] = written, written
		}
	case g.draws("merged scalars", 1):
		patch[key] = written
	}
}

func (g *patchGenerator) keyedList(patch object, key, mergeKey string, old []any) {
	fresh := func(i int) object {
		if key == "ports" {
			return object{mergeKey: 20_000 + 1_000_000*i + g.IntN(900_000), "name": g.word()}
		}
		return object{mergeKey: fmt.Sprintf("new%d-%d", i, g.IntN(1_000_000)), "extra": []any{g.word(), nil}[g.IntN(2)]}
	}
	if g.drawsDirective("$patch: replace in a list", 12) {
		patch[key] = g.shuffled([]any{object{"$patch": "replace"}, fresh(0), fresh(1)})
		return
	}
	// Each of these is an element of the patch, or only an entry of its $setElementOrder.
	var drawn, deletions []any
	isWritten, seen := map[any]bool{}, map[any]bool{}
	for _, element := range old {
		element := element.(object)
		id := element[mergeKey]
		if seen[id] || element["protocol"] == "UDP" {
			return
		}
		seen[id] = true
		switch {
		case g.drawsDirective("deleted element", 6):
			deletions = append(deletions, object{mergeKey: id, "$patch": "delete"})
		case g.draws("patched element", 2):
			changes := g.mapping(element, key)
			changes[mergeKey], isWritten[id] = id, true
			drawn = append(drawn, changes)
		case g.IntN(3) > 0:
			drawn = append(drawn, object{mergeKey: id})
		}
	}
	if g.IntN(3) == 0 {
		drawn = g.shuffled(drawn)
	}
	for i := 0; g.draws("new element", 2); i++ {
		element := fresh(i)
		isWritten[element[mergeKey]] = true
		drawn = slices.Insert(drawn, g.IntN(len(drawn)+1), any(element))
	}
	written, order := []any{}, []any{}
	for _, element := range drawn {
		id := element.(object)[mergeKey]
		order = append(order, object{mergeKey: id})
		if isWritten[id] {
			written = append(written, element)
		}
	}
	switch {
	case len(order) > 0 && g.drawsDirective("$setElementOrder", 3):
		patch["$setElementOrder/"+key] = order
	case len(written) > 0 && g.draws("repeated element", 10):
		written = append(written, object{mergeKey: written[0].(object)[mergeKey], "again": true})
	}
	if elements := slices.Concat(written, deletions); len(elements) > 0 {
		patch[key] = elements
	}
}

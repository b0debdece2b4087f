package tree

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Readers differ on merge keys (<<). For YAML and kustomize, a mapping's own key always wins.
// For kubectl, whichever comes last wins, be it an own key or a merge key.

func isMerge(key *yaml.Node) bool { return key.Tag == MergeTag }

func hasMerge(pairs []*yaml.Node) bool {
	for i := 0; i < len(pairs); i += 2 {
		if isMerge(pairs[i]) {
			return true
		}
	}
	return false
}

// mergeSources returns the mappings that the value of a "<<" key names.
func mergeSources(value *yaml.Node) []*yaml.Node {
	if IsList(value) {
		return Elements(value)
	}
	return []*yaml.Node{value}
}

// expandMerges returns pairs with each merge key replaced by what it supplies.
// Of two merge keys the later wins, and of the mappings that one of them names the earlier.
func expandMerges(pairs []*yaml.Node) []*yaml.Node {
	taken := make(map[string]bool, len(pairs)/2)
	for i := 0; i < len(pairs); i += 2 {
		taken[Spelling(pairs[i])] = true
	}
	parts := make([][]*yaml.Node, len(pairs)/2)
	for i := len(pairs) - 2; i >= 0; i -= 2 {
		if !isMerge(pairs[i]) {
			parts[i/2] = pairs[i : i+2]
			continue
		}
		for _, source := range mergeSources(pairs[i+1]) {
			for pair := range slices.Chunk(Pairs(source), 2) {
				if key := Spelling(pair[0]); !taken[key] {
					taken[key] = true
					parts[i/2] = append(parts[i/2], pair...)
				}
			}
		}
	}
	return slices.Concat(parts...)
}

// lastMerges returns, for each key that merge keys supply, the position among pairs of the last one that does.
func lastMerges(pairs []*yaml.Node) map[string]int {
	positions := map[string]int{}
	for i := 0; i < len(pairs); i += 2 {
		if !isMerge(pairs[i]) {
			continue
		}
		for _, source := range mergeSources(pairs[i+1]) {
			for key := range Fields(source) {
				positions[key] = i
			}
		}
	}
	return positions
}

// belowMerges returns pairs with each chosen key below the merge keys that supply it too, where all readers see it.
func belowMerges(pairs []*yaml.Node, chosen func(key string) bool) []*yaml.Node {
	if !hasMerge(pairs) {
		return pairs
	}
	suppliers := lastMerges(pairs)
	waiting := map[int][]*yaml.Node{}
	ordered := make([]*yaml.Node, 0, len(pairs))
	for i := 0; i < len(pairs); i += 2 {
		key := Spelling(pairs[i])
		if supplier := suppliers[key]; supplier > i && !isMerge(pairs[i]) && chosen(key) {
			waiting[supplier] = append(waiting[supplier], pairs[i], pairs[i+1])
			continue
		}
		ordered = append(ordered, pairs[i], pairs[i+1])
		ordered = append(ordered, waiting[i]...)
	}
	return ordered
}

// disputed returns the own keys of a mapping for which kubectl takes another value, that of a merge key below them.
func disputed(m *yaml.Node) map[string]bool {
	pairs := Resolve(m).Content
	if !hasMerge(pairs) {
		return nil
	}
	suppliers, inherited := lastMerges(pairs), Inherited(m)
	keys := map[string]bool{}
	for i := 0; i < len(pairs); i += 2 {
		if key := Spelling(pairs[i]); suppliers[key] > i && !isMerge(pairs[i]) && !Equal(inherited[key], pairs[i+1]) {
			keys[key] = true
		}
	}
	return keys
}

// Affirm returns the mapping m with key where kubectl too sees the value that m gives it. That is nearly always m itself.
func Affirm(m *yaml.Node, key string) *yaml.Node {
	if !disputed(m)[key] {
		return m
	}
	return WithContent(m, belowMerges(Resolve(m).Content, func(own string) bool { return own == key }))
}

// withMerges returns the mapping m with other pairs, in which merge keys have taken new values.
// An own key that a merge key has only now come to hide from kubectl moves below it.
func withMerges(m *yaml.Node, pairs []*yaml.Node) *yaml.Node {
	changed := WithContent(m, pairs)
	now := disputed(changed)
	if len(now) == 0 {
		return changed
	}
	before := disputed(m)
	return WithContent(m, belowMerges(pairs, func(key string) bool { return now[key] && !before[key] }))
}

//go:build e2e

package e2e_test

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// invalidText is of no form that Kubernetes asks for.
const invalidText = "Not valid!"

// spoiling is one change at one place of a value.
type spoiling struct {
	place, change string
	// isOtherValue is whether the place is still there, with another value.
	isOtherValue bool
	// apply returns the changed value, and leaves the sound one as it is. It is a function since a large resource has too many to hold.
	apply func() *yaml.Node
}

// spoilingsOfResource leaves alone the apiVersion and the kind, which say where the server takes a resource.
func spoilingsOfResource(resource *yaml.Node, others replacer) []spoiling {
	return slices.DeleteFunc(spoilingsWithin(resource, others), func(s spoiling) bool { return s.place == ".apiVersion" || s.place == ".kind" })
}

// spoilingsWithin returns those of each entry of a mapping or a list, at any depth.
func spoilingsWithin(parent *yaml.Node, others replacer) (all []spoiling) {
	for i, value := range parent.Content {
		isField := parent.Kind == yaml.MappingNode
		if isField && i%2 == 0 {
			continue
		}
		// spliced returns the parent with other nodes in the place of those from a position up to this value.
		spliced := func(from int, nodes ...*yaml.Node) *yaml.Node {
			return &yaml.Node{Kind: parent.Kind, Content: slices.Concat(parent.Content[:from], nodes, parent.Content[i+1:])}
		}
		place := fmt.Sprintf("[%d]", i)
		add := func(change string, from int, nodes ...*yaml.Node) {
			all = append(all, spoiling{place, change, false, func() *yaml.Node { return spliced(from, nodes...) }})
		}
		if isField {
			key := parent.Content[i-1].Value
			place = "." + key
			add("removed", i-1)
			add("misspelt", i-1, scalar(yaml.NodeTagString, key+"x"), value)
			if strings.ContainsAny(key, "./") {
				add("under an invalid key", i-1, scalar(yaml.NodeTagString, invalidText), value)
			}
		} else {
			add("removed", i)
			add("repeated", i, value, value)
		}
		for _, other := range others(value) {
			all = append(all, spoiling{place, other.change, true, func() *yaml.Node { return spliced(i, other.value) }})
		}
		for _, inner := range spoilingsWithin(value, others) {
			all = append(all, spoiling{place + inner.place, inner.change, inner.isOtherValue, func() *yaml.Node { return spliced(i, inner.apply()) }})
		}
	}
	return all
}

type otherValue struct {
	change string
	value  *yaml.Node
}

// replacer returns the values to try in the place of one.
type replacer func(value *yaml.Node) []otherValue

func standIns(value *yaml.Node) []otherValue {
	if value.Kind != yaml.ScalarNode {
		return nil
	}
	return []otherValue{
		{"a placeholder", scalar(yaml.NodeTagString, "${VALUE}")},
		{"ciphertext", scalar(yaml.NodeTagString, "ENC[AES256_GCM,data:AA==,iv:AA==,tag:AA==,type:str]")},
	}
}

func otherValues(value *yaml.Node) []otherValue {
	text := func(text string) *yaml.Node { return scalar(yaml.NodeTagString, text) }
	number := func(digits string) *yaml.Node { return scalar(yaml.NodeTagInt, digits) }
	null := otherValue{"null", scalar(yaml.NodeTagNull, "null")}
	switch value.ShortTag() {
	case yaml.NodeTagMap:
		return []otherValue{null, {"empty", &yaml.Node{Kind: yaml.MappingNode}}, {"a list", &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{text("a")}}}}
	case yaml.NodeTagSeq:
		return []otherValue{null, {"empty", &yaml.Node{Kind: yaml.SequenceNode}}, {"a string", text("a")}}
	case yaml.NodeTagInt, yaml.NodeTagFloat:
		return []otherValue{null, {"a string", text(value.Value)}, {"0", number("0")}, {"-1", number("-1")}, {"70000", number("70000")}}
	case yaml.NodeTagBool:
		opposite := fmt.Sprint(value.Value != "true")
		return []otherValue{null, {"a string", text(value.Value)}, {"the opposite", scalar(yaml.NodeTagBool, opposite)}}
	}
	return []otherValue{
		null, {"a number", number("7")}, {"empty", text("")}, {invalidText, text(invalidText)},
		{"in swapped case", text(strings.Map(swapCase, value.Value))}, {"too long", text(strings.Repeat("a", 300))},
	}
}

func swapCase(r rune) rune {
	if unicode.IsUpper(r) {
		return unicode.ToLower(r)
	}
	return unicode.ToUpper(r)
}

func scalar(tag, text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: tag, Value: text}
}

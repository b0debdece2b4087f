package schema

import (
	"slices"
	"strings"
	"unicode"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// Fit returns value with each number and boolean as a string, in its own spelling, where t takes only strings.
// Where t says nothing, that goes for those that replace a string, unless the string stood in for a value.
// value stands where old did, which may be nil. What it shares with old is left alone, and so is old's text where the two end up equal.
func (t *Type) Fit(old, value *yaml.Node) *yaml.Node {
	switch {
	case old == value, old == nil && t.Shape() == Any:
		return value
	case isNumberOrBoolean(value) && t.wantsString(old):
		text := tree.InPlaceOf(value, tree.String(tree.Spelling(value)))
		if tree.Equal(old, text) {
			return old
		}
		return text
	case tree.IsScalar(value), !t.Takes(value):
		return value
	}
	content := fitEntries(t, old, value)
	switch {
	case content == nil:
		return value
	case tree.TypeOf(old) == tree.TypeOf(value) && slices.Equal(content, tree.Resolve(old).Content):
		return old
	}
	return tree.WithContent(value, content)
}

func (t *Type) wantsString(old *yaml.Node) bool {
	if t.Shape() == Any {
		return tree.TypeOf(old) == tree.StringType && !StandsIn(tree.Text(old))
	}
	return t.shape == String
}

// StandsIn reports whether a string holds ${X}, $(X) or {{ x }}, or is $X. Such a string says nothing of its field's type.
func StandsIn(text string) bool {
	if !strings.Contains(text, "$") && !strings.Contains(text, "{") {
		return false
	}
	name, isVariable := strings.CutPrefix(text, "$")
	isVariable = isVariable && name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return isVariable || hasPlaceholder(text) || encloses(text, "$(", ")") || encloses(text, "{{", "}}")
}

// fitEntries returns the content of a collection with its new entries fitted, or nil if they all fit already.
func fitEntries(t *Type, before, after *yaml.Node) []*yaml.Node {
	var content []*yaml.Node
	former := formerValues{of: before}
	for change := range tree.Changes(before, after) {
		entry, position := t.Element(), change.Index
		if change.Key != nil {
			field, _ := t.Field(tree.Spelling(change.Key))
			entry, position = field.Type, 2*change.Index+1
		}
		fitted := entry.Fit(former.value(change), change.New)
		if fitted == change.New {
			continue
		}
		if content == nil {
			content = slices.Clone(tree.Resolve(after).Content)
		}
		content[position] = fitted
	}
	return content
}

// TakesAnything reports whether the field is free-form, or nothing is known of it.
func (t *Type) TakesAnything() bool { return t.Shape() == Any }

// TakesOnlyStrings reports whether the field is a string.
func (t *Type) TakesOnlyStrings() bool { return t.Shape() == String }

// OfValue returns the type that a value should have at a place in a resource of type t. A plain document has the nil Type.
func (t *Type) OfValue(place keypath.Trail) edit.Type {
	known := t.At(place)
	if known == nil && t != nil && IsStringEntry(place) {
		return stringEntry{}
	}
	return known
}

// OfElement returns the type of the elements of the list at a place.
func (t *Type) OfElement(place keypath.Trail) edit.Type { return t.At(place).Element() }

// stringEntry is the type of a label or the like, in a kind that is not known.
type stringEntry struct{}

func (stringEntry) Fit(old, value *yaml.Node) *yaml.Node {
	return (&Type{shape: String}).Fit(old, value)
}

func (stringEntry) TakesAnything() bool { return false }

func (stringEntry) TakesOnlyStrings() bool { return true }

// At returns the type of a place below t. Nothing is known of what a string holds.
func (t *Type) At(trail keypath.Trail) *Type {
	for _, hop := range trail {
		switch {
		case hop.Format != "":
			return nil
		case hop.IsKey:
			field, _ := t.Field(hop.Key)
			t = field.Type
		default:
			t = t.Element()
		}
	}
	return t
}

// IsStringEntry reports whether a place in a resource is one label, annotation, node selector or entry of data.
// By Kubernetes' conventions these are strings in every kind, known or not.
func IsStringEntry(trail keypath.Trail) bool {
	last := len(trail) - 1
	entersString := slices.ContainsFunc(trail, func(hop keypath.Hop) bool { return hop.Format != "" })
	if last < 1 || !trail[last].IsKey || entersString {
		return false
	}
	switch trail[last-1].Key {
	case "labels", "annotations":
		return last >= 2 && trail[last-2].Key == "metadata"
	case "data", "stringData":
		return last == 1
	case "nodeSelector":
		// Many custom kinds give this name to a whole selector.
		return !slices.Contains([]string{"matchLabels", "matchExpressions", "matchFields", "nodeSelectorTerms"}, trail[last].Key)
	case "matchLabels":
		return true
	}
	return false
}

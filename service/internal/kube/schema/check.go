package schema

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// Checker judges what edits write. It walks only the nodes that differ, so its time does not depend on the size of a resource.
type Checker struct {
	Budget *budget.Budget
	// Trail is empty between checks. It may be that of an earlier Checker, whose memory is then used again.
	Trail keypath.Trail

	findings []fault.Finding
	err      error
}

// Check returns the findings about what after has and before has not. t is their type. With a nil before, all of after is checked.
func (c *Checker) Check(t *Type, before, after *yaml.Node) ([]fault.Finding, error) {
	// This is room for the depth of most resources.
	c.Trail = slices.Grow(c.Trail, 10)
	c.findings, c.err = nil, nil
	c.value(t, before, after)
	return c.findings, c.err
}

// value checks a node that stands where old did. old is nil if nothing did.
func (c *Checker) value(t *Type, old, value *yaml.Node) {
	switch {
	case old == value, t.Shape() == Any:
	case !t.Takes(value):
		c.wrongType(t, old, value)
	case !tree.IsScalar(value):
		c.entries(t, old, value)
	}
}

func (c *Checker) entries(t *Type, before, after *yaml.Node) {
	if before == nil && tree.IsMap(after) {
		// What merge keys supply is new here too.
		after = tree.WithContentIfChanged(after, tree.Pairs(after))
	}
	former := formerValues{of: before}
	for change := range tree.Changes(before, after) {
		c.err = cmp.Or(c.err, c.Budget.Err())
		if c.err != nil {
			return
		}
		old := former.value(change)
		if change.Key == nil {
			c.Trail = append(c.Trail, keypath.Hop{Position: change.Index, Line: change.New.Line})
			c.value(t.Element(), old, change.New)
		} else {
			key := tree.Spelling(change.Key)
			c.Trail = append(c.Trail, keypath.Hop{Key: key, IsKey: true, Line: change.Key.Line})
			c.field(t, key, old, change.New)
		}
		c.Trail = c.Trail[:len(c.Trail)-1]
	}
}

func (c *Checker) field(mapping *Type, key string, old, value *yaml.Node) {
	field, allowed := mapping.Field(key)
	// SOPS adds its block to a resource of any kind, and removes it before the cluster sees it.
	isSOPS := len(c.Trail) == 1 && key == "sops"
	if allowed || old != nil || isSOPS || hasPlaceholder(key) {
		c.value(field.Type, old, value)
		return
	}
	c.report(fault.UnknownField, mapping.WhyUnknown(c.Budget, key))
}

// WhyUnknown words the problem with a key that a mapping of this type does not take.
func (t *Type) WhyUnknown(b *budget.Budget, key string) string {
	problem := "is not a field of this kind"
	if nearest := nearestField(b, t, key); nearest != "" {
		problem += "; the nearest is " + keypath.Spell(nearest)
	}
	return problem
}

func (c *Checker) wrongType(t *Type, old, value *yaml.Node) {
	found := tree.TypeOf(value)
	// A collection that had the wrong type already was only written inside of.
	if found == tree.TypeOf(old) && (!tree.IsScalar(value) || tree.Equal(old, value)) {
		return
	}
	c.report(fault.WrongType, t.WhyWrong(c.Trail, value))
}

// WhyWrong words the problem with a value, at the end of a trail, that t does not take.
func (t *Type) WhyWrong(trail keypath.Trail, value *yaml.Node) string {
	problem := "is " + string(tree.TypeOf(value)) + ", where Kubernetes needs " + t.shape.wanted()
	switch {
	case t.shape == String && IsStringEntry(trail):
		problem += "; quote the value, or a key that has dots"
	case t.shape == String && tree.IsScalar(value) && !tree.IsUnset(value):
		problem += "; quote the value"
	}
	return problem
}

// report adds a finding about the place at the end of the trail.
func (c *Checker) report(code fault.Code, problem string) {
	path := c.Trail.String()
	c.err = cmp.Or(c.err, c.Budget.Reserve(budget.SchemaFindingBytes+2*len(path)))
	c.findings = append(c.findings, fault.Findingf(code, "%s %s", path, problem).At(path, c.Trail.Line()))
}

// Takes reports whether a node has the shape of t, whatever lies inside it. Null unsets a field of any type.
func (t *Type) Takes(value *yaml.Node) bool {
	shape := t.Shape()
	switch tree.TypeOf(value) {
	case tree.MapType:
		return shape == Any || shape == Mapping
	case tree.ListType:
		return shape == Any || shape == List
	case tree.BoolType:
		return shape == Any || shape == Boolean
	case tree.NumberType:
		if shape == Integer || shape == IntOrString {
			return isWhole(value)
		}
		return shape == Any || shape == Number || shape == Quantity
	case tree.StringType:
		if shape == Boolean || shape == Integer || shape == Number {
			return hasPlaceholder(tree.Text(value))
		}
		return shape != List && shape != Mapping
	}
	return true
}

func isWhole(number *yaml.Node) bool {
	if tree.Resolve(number).Tag == tree.IntTag {
		return true
	}
	_, whole := tree.Whole(number)
	return whole
}

func isNumberOrBoolean(n *yaml.Node) bool {
	return tree.TypeOf(n) == tree.NumberType || tree.TypeOf(n) == tree.BoolType
}

func hasPlaceholder(text string) bool { return encloses(text, "${", "}") }

func encloses(text, opener, closer string) bool {
	_, rest, opened := strings.Cut(text, opener)
	return opened && strings.Contains(rest, closer)
}

// wanted words a shape for messages.
func (s Shape) wanted() string {
	return [...]string{
		String: "a string", Boolean: "a boolean", Integer: "a whole number", Number: "a number",
		IntOrString: "a whole number or a string", Quantity: "a quantity", List: "a list", Mapping: "a mapping",
	}[s]
}

// formerValues says what stood in a collection before an edit. A key that a merge key supplied is not new when it is written out.
type formerValues struct {
	of        *yaml.Node
	inherited map[string]*yaml.Node
	looked    bool
	// unwritten holds the mappings of a list that are in no text yet, by the nodes of their keys.
	unwritten map[*yaml.Node]*yaml.Node
}

// element returns what an element without an origin was made from, or nil. An earlier step of the same visit may have added
// that, and is the one to answer for it. An edit keeps the nodes of the keys that it leaves, so those tell.
func (f *formerValues) element(made *yaml.Node) *yaml.Node {
	if !f.looked {
		f.looked = true
		for _, element := range tree.Elements(f.of) {
			if tree.Origin(element) >= 0 || element.Kind != yaml.MappingNode {
				continue
			}
			if f.unwritten == nil {
				f.unwritten = map[*yaml.Node]*yaml.Node{}
			}
			for i := 0; i < len(element.Content); i += 2 {
				f.unwritten[element.Content[i]] = element
			}
		}
	}
	for i := 0; i < len(made.Content); i += 2 {
		if element := f.unwritten[made.Content[i]]; element != nil {
			return element
		}
	}
	return nil
}

func (f *formerValues) value(change tree.Change) *yaml.Node {
	if change.Key == nil && tree.Origin(change.New) < 0 {
		return cmp.Or(f.element(change.New), change.Old)
	}
	if change.Old != nil || change.Key == nil || !tree.IsMap(f.of) {
		return change.Old
	}
	if !f.looked {
		f.inherited, f.looked = tree.Inherited(f.of), true
	}
	return f.inherited[tree.Spelling(change.Key)]
}

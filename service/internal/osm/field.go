package osm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/spelling"
)

// field is a place in the model, and what stands there. Its methods record a fault in the renderer.
type field struct {
	r *renderer
	// node is nil if the field is absent. line is then that of the nearest parent.
	node *yaml.Node
	path string
	line int
}

func (f field) child(node *yaml.Node, step string) field {
	child := field{r: f.r, node: node, path: strings.TrimPrefix(f.path+step, "."), line: f.line}
	if node != nil {
		child.line = cmp.Or(node.Line, f.line)
	}
	return child
}

// get returns a field of a mapping. In an empty value, every field is absent.
func (f field) get(key string) field {
	return f.child(tree.Get(f.mapping(), key), "."+key)
}

// isUnset reports whether the field is absent or was written as null.
func (f field) isUnset() bool {
	return f.node == nil || tree.IsUnset(f.node) && !tree.IsSubstitutedNull(f.node)
}

func (f field) isEmpty() bool { return f.isUnset() || isEmpty(f.node) && tree.Spelling(f.node) == "" }

// isEmpty reports whether a value is absent, null, "", [] or {}.
func isEmpty(n *yaml.Node) bool {
	return tree.IsUnset(n) || tree.Spelling(n) == "" && len(tree.Resolve(n).Content) == 0
}

// required refuses an empty field.
func (f field) required() field {
	switch {
	case f.isUnset():
		f.fail("is missing")
	case f.isEmpty():
		f.fail("is empty")
	}
	return f
}

// text returns a scalar as it is spelled, so that 1.30 or 007 is not taken for a number.
func (f field) text() string {
	if f.isEmpty() {
		return ""
	}
	if !tree.IsScalar(f.node) {
		f.mustBe(tree.StringType)
	}
	return tree.Spelling(f.node)
}

// filledName is text for a name, in which a placeholder is a variable that the caller forgot.
func (f field) filledName() string {
	if !f.r.locationsOnly {
		f.warnIfUnfilled()
	}
	return f.text()
}

func (f field) warnIfUnfilled() {
	if _, rest, found := strings.Cut(f.text(), "$"); found {
		name := strings.TrimPrefix(rest, "{")
		end := strings.IndexFunc(name+" ", func(c rune) bool { return c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c) })
		if end > 0 {
			f.warn(fault.Unfilled, "has the placeholder ${%s}, which no variable fills; give that variable", f.r.shown(name[:end]))
		}
	}
}

// only returns a mapping with no other keys than the given ones.
func (f field) only(keys ...string) field {
	var fields []tree.Field
	values := tree.Index(f.mapping())
	for _, key := range keys {
		if value := values[key]; value != nil {
			fields = append(fields, tree.F(key, value))
		}
	}
	f.node = tree.Map(fields...)
	f.node.Line = f.line
	return f
}

func (f field) boolean(otherwise bool) bool {
	if f.isEmpty() {
		return otherwise
	}
	f.mustBe(tree.BoolType)
	return tree.IsTrue(f.node)
}

// mapping returns the field's mapping, or nil if it is empty.
func (f field) mapping() *yaml.Node {
	if f.isEmpty() || !f.mustBe(tree.MapType) {
		return nil
	}
	if key := tree.AnyRepeated(f.node); key != nil {
		f.child(key, "").fail("has the key %q twice", f.r.shown(tree.Spelling(key)))
	}
	return f.node
}

// elements returns the elements of a list.
func (f field) elements() []field {
	if f.isEmpty() || !f.mustBe(tree.ListType) {
		return nil
	}
	elements := make([]field, len(tree.Elements(f.node)))
	for i, element := range tree.Elements(f.node) {
		elements[i] = f.child(element, fmt.Sprintf("[%d]", i))
	}
	return elements
}

// entry returns the field for a key that the model's author chose.
func (f field) entry(key string, value *yaml.Node) field { return f.child(value, "."+f.r.shown(key)) }

// withKeys warns about the keys of a mapping that are not among the known ones.
func (f field) withKeys(known ...string) field {
	f.withoutSlips(known...)
	for pair := range slices.Chunk(tree.Pairs(f.mapping()), 2) {
		if key := tree.Spelling(pair[0]); !slices.Contains(known, key) {
			f.entry(key, pair[0]).warn(fault.UnknownField, "is not known, and was ignored; the keys here are %s", strings.Join(known, ", "))
		}
	}
	return f
}

// withoutSlips refuses a key that nearly spells a known one which the mapping lacks. To ignore it would drop what it holds.
func (f field) withoutSlips(known ...string) field {
	for pair := range slices.Chunk(tree.Pairs(f.mapping()), 2) {
		key := tree.Spelling(pair[0])
		if slices.Contains(known, key) {
			continue
		}
		for _, meant := range known {
			if spelling.IsSlip(key, meant) && tree.Get(f.node, meant) == nil {
				f.entry(key, pair[0]).fail("is not known; did you mean %s?", meant)
			}
		}
	}
	return f
}

// find returns the field inside this one whose key or value is the given node.
func (f field) find(node *yaml.Node) (field, bool) {
	if tree.Resolve(f.node) == node {
		return f, true
	}
	var children []field
	if tree.IsList(f.node) {
		children = f.elements()
	}
	for pair := range slices.Chunk(tree.Pairs(f.node), 2) {
		key := tree.Spelling(pair[0])
		children = append(children, f.entry(key, pair[0]), f.entry(key, pair[1]))
	}
	for _, child := range children {
		if found, ok := child.find(node); ok {
			return found, true
		}
	}
	return f, false
}

func (f field) mustBe(want tree.Type) bool {
	got := tree.TypeOf(f.node)
	if got != want {
		f.fail("is %s; it must be %s", got, want)
	}
	return got == want
}

func (f field) name() string { return cmp.Or(f.path, "the model") }

// errorf returns an error whose message goes on from the field's name.
func (f field) errorf(reason apierror.Reason, format string, args ...any) error {
	return &apierror.Error{Reason: reason, Message: f.name() + " " + fmt.Sprintf(format, args...), Path: f.path, Line: f.line}
}

// blame places an error from elsewhere at the field.
func (f field) blame(err error) error {
	return fault.Amend(fault.In(err, f.name()), func(e *apierror.Error) { e.Path, e.Line = f.path, f.line })
}

func (f field) fail(format string, args ...any) {
	f.r.record(f.errorf(apierror.InvalidRequest, format, args...))
}

func (f field) warn(code fault.Code, format string, args ...any) {
	f.r.log.Add(fault.Findingf(code, "%s %s", f.name(), fmt.Sprintf(format, args...)).At(f.path, f.line))
}

// record keeps err if it is the first fault in the model.
func (r *renderer) record(err error) { r.modelErr = cmp.Or(r.modelErr, err) }

// stopped reports whether it is pointless to read more of the model.
func (r *renderer) stopped() bool {
	r.record(r.budget.Err())
	return r.modelErr != nil
}

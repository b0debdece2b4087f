// Package profile is the vocabulary in which sets of defaulting rules are written.
package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// Profile is a set of rules for the resources of one kind.
type Profile struct {
	APIVersion, Kind string
	Rules            func(resource *Object)
}

// Accepts reports whether the rules are for a resource.
func (p Profile) Accepts(id krm.ID) bool { return id.APIVersion == p.APIVersion && id.Kind == p.Kind }

// Apply is the edit.Action that applies the rules.
func (p Profile) Apply(env *edit.Env, root *yaml.Node) (*yaml.Node, error) {
	// Rules read through aliases, which can make a resource far larger than its text.
	if env.Weigh(root).Bytes > env.Budget.ResultBytes {
		return nil, env.Budget.TooLarge()
	}
	resource := &Object{pass: &pass{env: env}, node: root}
	p.Rules(resource)
	return resource.node, resource.err
}

// pass is one run of the rules. The first failure stays and ends all changes,
// so that rules need no error handling.
type pass struct {
	env *edit.Env
	err error
}

// Object is a mapping that rules work on.
type Object struct {
	*pass
	// node is nil or null while the mapping does not exist.
	node *yaml.Node
	path string
	// subject, such as "rack 2: ", replaces the first subjectLength bytes of path in messages.
	subject       string
	subjectLength int
}

// Node returns the mapping as it now is, or nil or null if it does not exist.
func (o *Object) Node() *yaml.Node { return o.node }

// Failed reports whether the pass has failed, or the call has been cancelled.
func (o *Object) Failed() bool {
	o.err = cmp.Or(o.err, o.Budget().Err())
	return o.err != nil
}

// Warn reports a default that the operator would set too, and that is unlikely to be meant.
func (o *Object) Warn(warning string) {
	o.env.Report(fault.Findingf(fault.DoubtfulDefault, "%s", warning).At(o.path, 0))
}

// Budget returns the budget of the call.
func (o *Object) Budget() *budget.Budget { return o.env.Budget }

// Charge accounts for copies of values that are about to be made.
func (o *Object) Charge(values ...*yaml.Node) {
	for _, value := range values {
		if value != nil && o.err == nil {
			o.err = o.env.Charge(o.env.Weigh(value))
		}
	}
}

// Describe names the object in the messages about it and all below it.
func (o *Object) Describe(subject string) { o.subject, o.subjectLength = subject+": ", len(o.path+".") }

func (o *Object) pathTo(key string) string {
	if o.path == "" || key == "" {
		return o.path + key
	}
	return o.path + "." + key
}

// Deny refuses the resource for what is under key. The problem must quote no value.
func (o *Object) Deny(key, problem string) {
	if o.err != nil {
		return
	}
	path := o.pathTo(key)
	denial := apierror.Newf(apierror.Denied, "%s%s %s", o.subject, path[min(o.subjectLength, len(path)):], problem)
	denial.Path = path
	if at := tree.Get(o.node, key); at != nil && at.Line > 0 {
		denial.Line = at.Line
	} else if o.node != nil {
		denial.Line = o.node.Line
	}
	o.err = denial
}

// Get returns what is under key, or nil.
func (o *Object) Get(key string) *yaml.Node {
	if tree.IsMap(o.node) && o.err == nil {
		o.err = keypath.CheckUnique(o.node, key)
	}
	return tree.Get(o.node, key)
}

// Typed returns what is under key, or nil if that is missing or null. It denies any other type.
func (o *Object) Typed(key string, types ...tree.Type) *yaml.Node {
	if tree.IsUnset(o.Get(key)) {
		return nil
	}
	return o.Require(key, types...)
}

// Require returns what is under key. If that is missing or of another type, it denies and returns nil.
func (o *Object) Require(key string, types ...tree.Type) *yaml.Node {
	switch value := o.Get(key); {
	case value == nil:
		o.Deny(key, fmt.Sprintf("is missing; it must be %s", types[0]))
	case !slices.Contains(types, tree.TypeOf(value)):
		o.Deny(key, fmt.Sprintf("is %s; it must be %s", tree.TypeOf(value), types[0]))
	default:
		return value
	}
	return nil
}

// Text returns the string under key, or "".
func (o *Object) Text(key string) string { return tree.Text(o.Typed(key, tree.StringType)) }

// Flag returns the boolean under key, or false.
func (o *Object) Flag(key string) bool { return tree.IsTrue(o.Typed(key, tree.BoolType)) }

// Int returns the whole number under key, or 0.
func (o *Object) Int(key string) int64 {
	value := o.Typed(key, tree.NumberType)
	n, whole := tree.Whole(value)
	if value != nil && !whole {
		o.Deny(key, "must be a whole number")
	}
	return n
}

// Texts returns the list of strings under key. A null element is "".
func (o *Object) Texts(key string) []string {
	var texts []string
	for i, element := range tree.Elements(o.Typed(key, tree.ListType)) {
		if kind := tree.TypeOf(element); kind != tree.StringType && kind != tree.NullType {
			o.Deny(key, fmt.Sprintf("has %s as element %d; each must be a string", kind, i))
		}
		texts = append(texts, tree.Text(element))
	}
	return texts
}

// Change applies change to key, creating the mapping if need be.
func (o *Object) Change(key string, change keypath.Change) {
	if o.err != nil {
		return
	}
	changed, err := keypath.Keys(key).Rewrite(o.node, o.env.Walk(keypath.Create), change)
	o.err = err
	if err == nil {
		o.node = changed
	}
}

// Set writes value, and keeps the text of all that already says the same.
func (o *Object) Set(key string, value *yaml.Node) {
	o.Change(key, func(old *yaml.Node) (*yaml.Node, error) { return tree.Reconcile(o.Budget(), old, value), nil })
}

// Remove removes keys.
func (o *Object) Remove(keys ...string) {
	for _, key := range keys {
		o.Change(key, edit.Remove)
	}
}

// Default sets key if it is missing, and denies a given value of another type than the default's.
func (o *Object) Default(key string, value *yaml.Node) {
	o.Typed(key, tree.TypeOf(value))
	o.Change(key, edit.SetDefault(o.Budget(), value))
}

// Pin sets key if it is missing, and denies any other value. expected says in words what the value has to be.
func (o *Object) Pin(key string, value *yaml.Node, expected string) {
	o.Change(key, edit.Enforce(o.Budget(), value))
	if fault.Is(o.err, apierror.Conflict) {
		o.err = nil
		o.Deny(key, "is set by the operator: remove it, or make it "+expected)
	}
}

// MapTexts replaces each string of the list under key.
func (o *Object) MapTexts(key string, replace func(string) string) {
	elements := slices.Clone(tree.Elements(o.Get(key)))
	for i, text := range o.Texts(key) {
		value := tree.String(replace(text))
		o.Charge(value)
		if o.err != nil {
			return
		}
		elements[i] = tree.Replace(o.Budget(), elements[i], value)
	}
	o.setElements(key, elements)
}

func (o *Object) setElements(key string, elements []*yaml.Node) {
	if list := o.Get(key); !slices.Equal(elements, tree.Elements(list)) {
		o.put(key, tree.WithContent(list, elements))
	}
}

func (o *Object) put(key string, value *yaml.Node) {
	o.Change(key, func(*yaml.Node) (*yaml.Node, error) { return value, nil })
}

// Detached returns an object for node that is called key in messages. Changes to it go nowhere else.
func (o *Object) Detached(key string, node *yaml.Node) *Object {
	return &Object{o.pass, node, o.pathTo(key), o.subject, o.subjectLength}
}

// Peek returns the mapping under key for reading.
func (o *Object) Peek(key string) *Object { return o.Detached(key, o.Typed(key, tree.MapType)) }

// In applies rules to the mapping under key, which is created if they write to it.
func (o *Object) In(key string, rules func(*Object)) {
	inner := o.Peek(key)
	before := inner.node
	rules(inner)
	if inner.node != before {
		o.put(key, inner.node)
	}
}

// Ensure is In, and creates the mapping in any case.
func (o *Object) Ensure(key string, rules func(*Object)) {
	o.Default(key, tree.Map())
	o.In(key, rules)
}

// Each applies rules to each mapping in the list under key. A null counts as an empty one.
func (o *Object) Each(key string, rules func(*Object)) {
	elements := slices.Clone(tree.Elements(o.Typed(key, tree.ListType)))
	for i, element := range elements {
		inner := o.Detached(key+"["+strconv.Itoa(i)+"]", element)
		if !tree.IsUnset(element) && !tree.IsMap(element) {
			inner.Deny("", fmt.Sprintf("is %s; it must be a mapping", tree.TypeOf(element)))
		}
		if o.Failed() {
			return
		}
		rules(inner)
		elements[i] = tree.InPlaceOf(element, inner.node)
	}
	o.setElements(key, elements)
}

package edit

import (
	"slices"
	"strconv"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/source"
)

// patcher applies the operations of a JSON Patch to one tree.
type patcher struct {
	env *Env
	// root is nil after an operation has removed it.
	root *draft
}

// place is where a pointer leads.
type place struct {
	pointer
	// parents are the collections on the way, from the root down.
	parents []*draft
	// key or index is the place in the last parent.
	key   string
	index int
	// value is nil where nothing stands yet.
	value *draft
}

func (p *patcher) apply(o Operation) error {
	switch o.op {
	case "add":
		return p.add(o.path, o.value, nil)
	case "test":
		return p.test(o.path, o.value)
	case "copy", "move":
		return p.transfer(o)
	}
	at, err := p.find(o.path, false)
	if err != nil {
		return err
	}
	if o.op == "remove" {
		p.remove(at)
		return nil
	}
	return p.replace(at, o.value)
}

// find follows a pointer. If adding is set, its last token may name a key that is missing, or the end of a list.
func (p *patcher) find(path pointer, adding bool) (place, error) {
	at := place{pointer: path, value: p.root}
	if p.root == nil && (!adding || len(path.tokens) > 0) {
		return at, apierror.Newf(apierror.TypeMismatch, "an earlier operation has removed the whole resource")
	}
	for i := range path.tokens {
		at.parents = append(at.parents, at.value)
		if err := at.step(i, adding && i == len(path.tokens)-1); err != nil {
			return at, at.locate(err)
		}
	}
	return at, nil
}

// step looks token i up in the last parent.
func (at *place) step(i int, mayBeMissing bool) (err error) {
	parent, token := at.parents[i], at.tokens[i]
	mismatch := func(wanted string) error {
		return apierror.Newf(apierror.TypeMismatch, "%s is %s, where the path needs %s", at.parent(i), tree.TypeOf(parent.node), wanted)
	}
	if tree.IsMap(parent.node) {
		at.key = token
		at.value, err = parent.field(token)
		if err == nil && at.value == nil && !mayBeMissing {
			return apierror.Newf(apierror.KeyNotFound, "%s has no key %q", at.parent(i), token)
		}
		return err
	}
	if !tree.IsList(parent.node) {
		return mismatch("a mapping or a list")
	}
	parent.openList()
	length := len(parent.elements)
	at.index, at.value = length, nil
	if token != "-" {
		at.index, err = strconv.Atoi(token)
		if err != nil || at.index < 0 || strconv.Itoa(at.index) != token {
			return mismatch("a mapping")
		}
	}
	switch {
	case at.index < length:
		at.value = parent.elements[at.index]
	case at.index > length || !mayBeMissing:
		return apierror.Newf(apierror.IndexOutOfRange, "the index is out of range: %s has %d elements", at.parent(i), length)
	}
	return nil
}

// locate gives an error the pointer, and the line of the innermost parent that has one.
func (at *place) locate(err error) error {
	for _, parent := range slices.Backward(at.parents) {
		err = fault.OnLine(err, parent.node.Line)
	}
	return fault.InPath(err, at.text)
}

func (at *place) markChanged() {
	for _, parent := range at.parents {
		parent.changed = true
	}
}

// holder returns the collection that holds the place, or nil for the root.
func (at *place) holder() *draft {
	if len(at.parents) == 0 {
		return nil
	}
	return at.parents[len(at.parents)-1]
}

func (p *patcher) charge(at place, value *yaml.Node) error {
	if err := p.env.Charge(below(p.env.Weigh(value), len(at.tokens))); err != nil {
		return at.locate(err)
	}
	return nil
}

// add writes value at path. movedFrom is the place that it has left, or nil.
func (p *patcher) add(path pointer, value *yaml.Node, movedFrom *place) error {
	at, err := p.find(path, true)
	if err != nil {
		return err
	}
	holder := at.holder()
	inList := holder != nil && tree.IsList(holder.node)
	// Among its own neighbours a value keeps its origin, and with that its text.
	keepsText := movedFrom != nil && movedFrom.holder() == holder && (inList || at.value == nil)
	if movedFrom != nil && !keepsText {
		value = p.env.Text.Borrow(value, source.KeepLinks)
	}
	if at.value != nil && !inList {
		return p.replace(at, value)
	}
	at.markChanged()
	switch added := (&draft{node: value}); {
	case holder == nil:
		p.root = added
	case inList:
		holder.elements = slices.Insert(holder.elements, at.index, added)
	default:
		key := addedKey{key: at.key}
		if keepsText {
			key.formerly = holder.firstName(movedFrom.key)
		}
		holder.addKey(key, added)
	}
	return p.charge(at, value)
}

func (p *patcher) replace(at place, value *yaml.Node) error {
	old := at.value.finish()
	fitted := tree.Replace(p.env.Budget, old, value)
	if fitted == old {
		return nil
	}
	at.markChanged()
	*at.value = draft{node: fitted}
	return p.charge(at, value)
}

func (p *patcher) remove(at place) {
	at.markChanged()
	switch holder := at.holder(); {
	case holder == nil:
		p.root = nil
	case tree.IsList(holder.node):
		holder.elements = slices.Delete(holder.elements, at.index, at.index+1)
	default:
		holder.fields[at.key] = nil
	}
}

func (p *patcher) transfer(o Operation) error {
	from, err := p.find(o.from, false)
	if err != nil {
		return err
	}
	value := from.value.finish()
	if o.op == "copy" {
		return p.add(o.path, p.env.Text.Borrow(value, source.SpellOutLinks), nil)
	}
	if o.from.text == o.path.text {
		return nil
	}
	p.remove(from)
	return p.add(o.path, value, &from)
}

func (p *patcher) test(path pointer, wanted *yaml.Node) error {
	at, err := p.find(path, false)
	if p.root == nil || fault.Is(err, apierror.InvalidDocument) {
		return err
	}
	line := p.root.node.Line
	if err == nil {
		found := at.value.finish()
		if tree.Equal(found, wanted) {
			return nil
		}
		line = found.Line
	}
	return fault.InPath(fault.At(line, apierror.Conflict, "the test failed: another value is there, or none"), path.text)
}

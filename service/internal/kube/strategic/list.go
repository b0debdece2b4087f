package strategic

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// list applies a list of the patch, $setElementOrder or both to the list old.
func (m *merger) list(old *yaml.Node, field fieldPatch, rules schema.Field, at *trail) (*yaml.Node, error) {
	patch, order := listPatchOf(field.value), tree.Elements(field.order)
	key, merges := rules.MergeKey, rules.Merge
	switch {
	case field.value == nil && len(order) == 0:
		return old, nil
	case patch.mode == replaceMode || patch.mode == deleteMode:
		return m.write(old, field.value, keepNulls)
	case field.value != nil && !merges:
		m.reportReplaced(old, patch, at)
		return m.write(old, field.value, keepNulls)
	case !merges:
		// A list that has no merge key can still be put in order, by the key that the directive uses.
		key = firstKey(order[0])
	}
	l := &listMerger{merger: m, old: old, key: key, rules: schema.Field{Type: rules.Type.Element()}, at: at}
	if err := l.read(field.value != nil && key == ""); err != nil {
		return nil, err
	}
	deleted, err := l.delete(patch.deletions)
	if err != nil {
		return nil, err
	}
	if err := l.merge(patch.written); err != nil {
		return nil, err
	}
	var elements []*yaml.Node
	if len(order) == 0 {
		elements = l.inOrder(l.ranksIn(patch.written, defaultProtocol))
	} else {
		l.countAsLast(deleted)
		elements = l.inOrder(l.ranksIn(order, anyProtocol))
	}
	merged := tree.WithContentIfChanged(old, elements)
	return merged, m.chargeCopy(old, merged)
}

func firstKey(m *yaml.Node) string {
	for key := range tree.Fields(m) {
		return key
	}
	return ""
}

// reportReplaced speaks up if a list is replaced whole where the patch seems to mean only some of its elements.
func (m *merger) reportReplaced(old *yaml.Node, patch listPatch, at *trail) {
	mentioned := map[string]bool{}
	example := ""
	for _, element := range slices.Concat(patch.written, patch.deletions) {
		mentioned[nameOf(element)] = true
		example = cmp.Or(example, nameOf(element))
	}
	dropsNamed := slices.ContainsFunc(tree.Elements(old), func(element *yaml.Node) bool {
		return nameOf(element) != "" && !mentioned[nameOf(element)]
	})
	var finding fault.Finding
	switch {
	case dropsNamed && (!m.builtIn || len(patch.deletions) > 0):
		finding = fault.Findingf(fault.ListReplaced,
			"%s has no merge key, so the patch replaced it and dropped a named element; to change one element, edit the path %s[name=%s]",
			at, at, keypath.Spell(cmp.Or(example, "NAME")))
	case len(patch.deletions) > 0 && len(tree.Elements(old)) > len(patch.deletions)+len(patch.written):
		finding = fault.Findingf(fault.ListReplaced,
			"%s has no merge key, so the patch replaced it and dropped more than it deletes; to remove one element, use reject or drop", at)
	default:
		return
	}
	m.env.Report(finding.At(at.String(), old.Line))
}

func nameOf(element *yaml.Node) string { return tree.Text(tree.Get(element, yaml.NameField)) }

// A port is known by its number and its protocol.
const (
	defaultProtocol = "TCP"
	// anyProtocol is that of an entry of $setElementOrder which has only a number, as kubectl writes them.
	anyProtocol = "*"
)

// identity tells the elements of a list apart.
type identity struct {
	// hash is that of the merge key's value, or of the element itself in a list of scalars.
	hash     uint64
	protocol string
}

// entry is an element of the list that is being merged.
type entry struct {
	node *yaml.Node
	// id is zero if the element lacks the merge key. No patch can name such an element.
	id identity
	// index is where the old list has it, and first where the old list first has its identity. Both are -1 if it is new.
	index, first int
	patched      bool
}

// listMerger merges one list by its merge key, which is empty for a list of scalars.
type listMerger struct {
	*merger
	old *yaml.Node
	key string
	// rules are those of an element.
	rules schema.Field
	at    *trail

	entries []*entry
	// byID holds the first entry of each identity, which is the one that a patch changes.
	byID map[identity]*entry
}

// identify returns an element's identity, or the zero one if it has none. protocol stands in for a missing one.
func (l *listMerger) identify(element *yaml.Node, protocol string) identity {
	value := element
	if l.key != "" {
		value = tree.Get(element, l.key)
	}
	if tree.IsUnset(value) || !tree.IsScalar(value) {
		return identity{}
	}
	id := identity{hash: l.hasher.Hash(value)}
	if l.key == "port" || l.key == "containerPort" {
		id.protocol = cmp.Or(tree.Text(tree.Get(element, "protocol")), protocol)
	}
	return id
}

// identifyGiven is identify for an element of the patch, which must have an identity.
func (l *listMerger) identifyGiven(element *yaml.Node) (identity, error) {
	id := l.identify(element, defaultProtocol)
	switch {
	case id != identity{}:
		return id, l.env.Budget.Err()
	case l.key == "":
		return id, mismatch(l.old, l.at, "it is a list of scalars, and the patch has %s in it", tree.TypeOf(element))
	}
	return id, mismatch(l.old, l.at, "an element in the patch lacks %q, by which this list is merged", l.key)
}

// read takes in the old list. As a set, it keeps only the first of equal elements.
func (l *listMerger) read(asSet bool) error {
	l.byID = map[identity]*entry{}
	for i, element := range tree.Elements(l.old) {
		if err := l.env.Budget.Err(); err != nil {
			return err
		}
		e := &entry{node: element, id: l.identify(element, defaultProtocol), index: i, first: i}
		twin := l.byID[e.id]
		switch {
		case twin != nil && asSet:
			continue
		case twin != nil:
			e.first = twin.first
		case e.id != identity{}:
			l.byID[e.id] = e
		}
		l.entries = append(l.entries, e)
	}
	return nil
}

// delete removes every element that has the identity of a deletion, and counts them.
func (l *listMerger) delete(deletions []*yaml.Node) (int, error) {
	unwanted := map[identity]bool{}
	for _, deletion := range deletions {
		id, err := l.identifyGiven(deletion)
		if err != nil {
			return 0, err
		}
		unwanted[id] = true
		delete(l.byID, id)
	}
	before := len(l.entries)
	l.entries = slices.DeleteFunc(l.entries, func(e *entry) bool { return unwanted[e.id] })
	return before - len(l.entries), nil
}

// merge patches the elements that the list has, and adds the others.
func (l *listMerger) merge(written []*yaml.Node) error {
	for _, given := range written {
		id, err := l.identifyGiven(given)
		if err != nil {
			return err
		}
		e := l.byID[id]
		switch {
		case e == nil:
			e = &entry{id: id, index: -1, first: -1}
			l.entries, l.byID[id] = append(l.entries, e), e
			e.node, err = l.write(nil, given, keepNulls)
		case l.key != "":
			err = l.patchElement(e, given)
		}
		if err != nil {
			return err
		}
		e.patched = true
	}
	return nil
}

func (l *listMerger) patchElement(e *entry, given *yaml.Node) (err error) {
	// A patch may name one element many times, and each time walks it again. Counting it as written bounds that work.
	if e.patched {
		if err := l.env.Charge(tree.Weight{Bytes: l.env.Weigh(e.node).Bytes}); err != nil {
			return err
		}
	}
	at := l.at
	if e.index >= 0 {
		at = at.toIndex(e.index)
	}
	e.node, err = l.mapping(e.node, given, l.rules, at)
	return err
}

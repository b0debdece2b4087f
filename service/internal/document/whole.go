package document

import (
	"cmp"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/source"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// This file is about lists that are held as one tree, as those are whose items share anchors.

// readWhole holds a list as one tree.
func (l *List) readWhole(f *file, d *doc) error {
	whole, err := source.Open(l.keptTrees, d.Source)
	if err != nil {
		return err
	}
	_, header, err := krm.Classify(whole.Root)
	if err != nil {
		return err
	}
	d.resource, d.list = nil, &itemList{whole: whole, envelope: whole.Root, header: header}
	items := tree.Elements(tree.Get(whole.Root, krm.ItemsField))
	if err := l.reserveResources(len(items)); err != nil {
		return err
	}
	for i, item := range items {
		header, err := krm.Identify(item)
		if err := cmp.Or(err, l.budget.Err()); err != nil {
			return err
		}
		r := &Resource{Header: header, src: syntax.Source{Line: item.Line}, node: item, within: d.list, from: f, form: asNode, slot: i}
		d.list.items = append(d.list.items, r)
	}
	return fault.OnLine(l.budget.CountAliased(whole.Aliased), d.Line)
}

// writeWhole writes a list that is held as one tree.
func (l *List) writeWhole(f *file, d *doc) (string, error) {
	elements := make([]*yaml.Node, len(d.list.items))
	for i, r := range d.list.items {
		elements[i] = r.node
		if !r.foreign {
			continue
		}
		var err error
		if elements[i], err = l.asElement(r, f); err != nil {
			return "", err
		}
	}
	root := tree.Put(d.list.envelope, krm.ItemsField, tree.List(elements...))
	written, err := d.list.whole.Write(root, source.Options{Style: f.fileStyle})
	if err != nil {
		return "", err
	}
	if written.Afresh {
		finding := WrittenAfresh().At("", d.Line)
		finding.Message, finding.File = "the list: "+finding.Message, f.name
		l.log.Add(finding)
	}
	return written.Text, l.budget.CountGrowth(len(written.Text) - len(d.Text))
}

// aliasedLists returns the lists in which one item might hold an alias of another's anchor.
func (l *List) aliasedLists() []*itemList {
	var lists []*itemList
	for _, f := range l.files {
		for _, d := range f.docs {
			if d.list != nil && d.list.whole.Aliased > 0 {
				lists = append(lists, d.list)
			}
		}
	}
	return lists
}

// SharesAnchors reports whether some resource might hold an alias of another's anchor.
func (l *List) SharesAnchors() bool { return len(l.aliasedLists()) > 0 }

// currentTree returns the list's tree as it is now, with the items that it was read with, and those items.
func (list *itemList) currentTree() (*yaml.Node, []*Resource) {
	var own []*Resource
	var nodes []*yaml.Node
	for _, r := range list.items {
		if !r.foreign {
			own, nodes = append(own, r), append(nodes, r.node)
		}
	}
	return tree.Put(list.envelope, krm.ItemsField, tree.List(nodes...)), own
}

// SharedAliasTargets returns the nodes that aliases point at, in the lists whose resources share anchors.
func (l *List) SharedAliasTargets() map[*yaml.Node]bool {
	targets := map[*yaml.Node]bool{}
	for _, list := range l.aliasedLists() {
		root, _ := list.currentTree()
		tree.AliasTargets(root, targets)
	}
	return targets
}

// FollowSharedAnchors points aliases at the new values of their anchors, in the lists whose resources share anchors.
// It does so for the rewritten anchors, and for any other where that changes no data.
func (l *List) FollowSharedAnchors(rewritten []tree.Rewritten) {
	successors := tree.NewSuccessors(rewritten)
	for _, list := range l.aliasedLists() {
		root, own := list.currentTree()
		list.envelope = tree.Reattach(successors.Follow(root))
		for i, node := range tree.Elements(tree.Get(list.envelope, krm.ItemsField)) {
			if r := own[i]; node != r.node {
				r.node, r.state, r.Header = node, edited, r.HeaderOf(node)
			}
		}
	}
}

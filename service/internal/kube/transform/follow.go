package transform

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

// place is a mapping on the way to references. The paths of a kind share their places, so one walk serves them all.
type place struct {
	below map[string]*place
	// references holds those whose name stands in this mapping, by its key.
	references map[string]reference
}

// newPlaces returns the place of the root, or nil if there are no references.
func newPlaces(references []reference) *place {
	if len(references) == 0 {
		return nil
	}
	newPlace := func() *place { return &place{map[string]*place{}, map[string]reference{}} }
	root := newPlace()
	for _, r := range references {
		at, keys := root, strings.Fields(r.path)
		for _, key := range keys[:len(keys)-1] {
			if at.below[key] == nil {
				at.below[key] = newPlace()
			}
			at = at.below[key]
		}
		at.references[keys[len(keys)-1]] = r
	}
	return root
}

// Action returns what the plan does to the resource at an index, or nil if it certainly does nothing.
// mayContain reports whether the resource's text might have a word.
func (p *Plan) Action(index int, mayContain func(word string) bool) edit.Action {
	from, own := p.resources[index], p.changes[index]
	kind := kindOf(from.ID)
	mayHavePods := MayHavePods(from.ID) && (kind == groupKind{"", "Pod"} || mayContain(ContainersWord) || mayContain("template"))
	if own == (change{}) && p.inKinds[kind] == nil && !mayHavePods {
		return nil
	}
	return rewriting(func(w walker, root *yaml.Node) (*yaml.Node, error) {
		f := follower{w, p, from, own}
		root, err := f.at(p.inKinds[kind], root)
		if err == nil && mayHavePods {
			root, err = f.inPodSpecs("", "", root)
		}
		if err != nil || own == (change{}) {
			return root, err
		}
		if kind.isNamespace() && p.inhabited[from.Name] {
			w.Report(fault.Findingf(fault.BrokenReference, "it was renamed, but resources stay in the old namespace; use setNamespace to move them"))
		}
		identity := tree.Map(tree.F(yaml.NameField, tree.StringIfSet(own.name)), tree.F(yaml.NamespaceField, tree.StringIfSet(own.namespace)))
		return w.write(root, identity, yaml.MetadataField)
	})
}

// follower rewrites the references of one resource.
type follower struct {
	walker
	plan *Plan
	from Resource
	// own is what happens to that resource itself.
	own change
}

// inPodSpecs follows the references of each pod spec in n, which stands under key, and that under parent.
func (f follower) inPodSpecs(parent, key string, n *yaml.Node) (*yaml.Node, error) {
	if tree.IsList(n) {
		return f.eachElement(n, func(element *yaml.Node) (*yaml.Node, error) { return f.inPodSpecs(parent, key, element) })
	}
	if !tree.IsMap(n) || f.isElsewhere(n) {
		return n, nil
	}
	n, err := f.eachValue(n, func(inner string, value *yaml.Node) (*yaml.Node, error) { return f.inPodSpecs(key, inner, value) })
	if err != nil {
		return nil, err
	}
	// A patch may have a pod spec without containers.
	isUsualPlace := key == "spec" && (parent == "template" || parent == "" && kindOf(f.from.ID) == groupKind{"", "Pod"})
	if !isUsualPlace && !hasContainers(n) {
		return n, nil
	}
	return f.at(f.plan.inPods, n)
}

// isElsewhere reports whether a mapping is an embedded resource of another namespace.
func (f follower) isElsewhere(m *yaml.Node) bool {
	if tree.Get(m, yaml.KindField) == nil {
		return false
	}
	namespace := krm.HeaderOf(m).Namespace
	return namespace != "" && namespace != krm.NamespaceOrDefault(f.from.Namespace)
}

// at follows the references at and below a place, which may be nil.
func (f follower) at(p *place, n *yaml.Node) (*yaml.Node, error) {
	if p == nil {
		return n, nil
	}
	if tree.IsList(n) {
		return f.eachElement(n, func(element *yaml.Node) (*yaml.Node, error) { return f.at(p, element) })
	}
	result, err := f.eachValue(n, func(key string, value *yaml.Node) (*yaml.Node, error) { return f.at(p.below[key], value) })
	if err != nil || len(p.references) == 0 {
		return result, err
	}
	var done []string
	for key := range tree.Fields(n) {
		r, isReference := p.references[key]
		// A repeated key is read once, and refused if it has to change.
		if !isReference || slices.Contains(done, key) {
			continue
		}
		done = append(done, key)
		result, err = f.follow(r, result, key)
		if err != nil {
			return nil, err
		}
	}
	return result, nil
}

// follow rewrites the reference whose name stands under key in holder.
func (f follower) follow(r reference, holder *yaml.Node, key string) (*yaml.Node, error) {
	if r.form == ruleNames {
		return f.inRule(holder, key)
	}
	written := tree.Get(holder, key)
	name, namespace := scalarText(written), ""
	if r.namespaceKey != "" {
		namespace = scalarText(tree.Get(holder, r.namespaceKey))
	}
	if r.form == qualifiedName && strings.Contains(name, "/") {
		namespace, name, _ = strings.Cut(name, "/")
	}
	kind := r.kindIn(holder)
	found, exists := f.find(r, kind, namespace, name)
	if !exists {
		return holder, nil
	}
	if found.ambiguous {
		f.reportAmbiguous(written)
		return holder, nil
	}
	c := change{found.name, f.namespaceToWrite(r, namespace, found)}
	switch {
	case c == change{}:
		return holder, nil
	case c.namespace != "" && namespace == "" && (r.namespaceKey == "" || !f.from.isPlaced()):
		f.reportSeparated(kind, written)
		return holder, nil
	case r.form == qualifiedName && namespace != "":
		return f.write(holder, entry(key, cmp.Or(c.namespace, namespace)+"/"+cmp.Or(c.name, name)))
	}
	return f.write(holder, tree.Map(tree.F(key, tree.StringIfSet(c.name)), tree.F(r.namespaceKey, tree.StringIfSet(c.namespace))))
}

// find also knows the account default, which every namespace has without its being in the list.
func (f follower) find(r reference, kind groupKind, namespace, name string) (target, bool) {
	found, exists := f.plan.find(f.from, kind, namespace, name)
	home := cmp.Or(namespace, f.from.home())
	// A bundle may bring a Role for kube-system, but that namespace's account is never its own.
	isOwnAccount := r.needsNamespace && kind == parseKind(serviceAccount) && name == "default" && !strings.HasPrefix(home, "kube-")
	if !exists && isOwnAccount && f.plan.vacated[home] {
		return target{outcome{change: change{namespace: f.plan.destination}}, home}, true
	}
	return found, exists
}

// namespaceToWrite returns the namespace that a reference must be given to reach its target, or "" if it does so as it is.
func (f follower) namespaceToWrite(r reference, given string, found target) string {
	if given != "" || r.needsNamespace && found.namespace != "" {
		return found.namespace
	}
	if found.home == clusterWide || found.home == anyNamespace {
		return ""
	}
	theirs := cmp.Or(found.namespace, found.home)
	if theirs == cmp.Or(f.own.namespace, f.from.home()) {
		return ""
	}
	return theirs
}

func (f follower) reportAmbiguous(at *yaml.Node) {
	finding := fault.Findingf(fault.Ambiguous, "a reference fits several resources, of which only some were changed, so it was left as it is")
	f.Report(finding.At("", at.Line))
}

func (f follower) reportSeparated(kind groupKind, at *yaml.Node) {
	finding := fault.Findingf(fault.BrokenReference, "the %s that it refers to is now in another namespace; put both in the same one", kind.kind)
	f.Report(finding.At("", at.Line))
}

// kindIn returns the kind that a reference names, given the mapping that holds the name.
func (r reference) kindIn(holder *yaml.Node) groupKind {
	usual := parseKind(r.to)
	if !r.typed {
		return usual
	}
	kind := cmp.Or(tree.Text(tree.Get(holder, yaml.KindField)), usual.kind)
	if version := tree.Text(tree.Get(holder, yaml.APIVersionField)); version != "" {
		return kindOf(krm.ID{APIVersion: version, Kind: kind})
	}
	// An empty group is the core one, except in a roleRef, where the API server fills in that of RBAC.
	group := cmp.Or(tree.Get(holder, "apiGroup"), tree.Get(holder, "group"))
	if !tree.IsUnset(group) && usual.group != rbacGroup {
		return currentKind(tree.Text(group), kind)
	}
	return groupKind{impliedGroup(kind, usual.group), kind}
}

// scalarText returns a name as it is spelled, even if it reads as a number, and "" for anything else.
func scalarText(n *yaml.Node) string {
	if tree.IsUnset(n) {
		return ""
	}
	return tree.Spelling(n)
}

package transform

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/kube/schema"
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
	from, own := p.resources[index].withLikelyScope(), p.changes[index]
	if own == (change{}) && !p.former.mayBeIn(mayContain) {
		return nil
	}
	kind := kindOf(from.ID)
	return rewriting(func(w walker, root *yaml.Node) (*yaml.Node, error) {
		root, err := follower{w, p, from, own}.in(position{place: p.inKinds[kind]}, root)
		if err != nil || own == (change{}) {
			return root, err
		}
		if kind.isNamespace() && p.inhabited[from.Name] {
			w.Report(fault.Findingf(fault.BrokenReference, "it was renamed, but resources stay in the old namespace; set their namespace instead"))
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

// position is where a node stands in its resource. An element has that of its list.
type position struct {
	// place is nil if no row of the kind leads here.
	place *place
	// key is the one under which the node stands, and parent the one above that.
	key, parent string
	// depth counts the keys above the node.
	depth int
}

func (at position) below(key string) position {
	inner := position{key: key, parent: at.key, depth: at.depth + 1}
	if at.place != nil {
		inner.place = at.place.below[key]
	}
	return inner
}

func (at position) isHeader() bool {
	return at.depth == 0 || at.depth == 1 && at.key == yaml.MetadataField
}

// in follows the references in a node. It comes to each place once.
func (f follower) in(at position, n *yaml.Node) (*yaml.Node, error) {
	switch {
	case tree.IsList(n):
		return f.eachElement(n, func(element *yaml.Node) (*yaml.Node, error) { return f.in(at, element) })
	case tree.IsMap(n):
		return f.inMapping(at, n)
	case isRefKey(at.key):
		f.checkUnknown(n, "")
	}
	return f.inText(n)
}

func (f follower) inMapping(at position, m *yaml.Node) (*yaml.Node, error) {
	if at.depth > 0 && tree.Get(m, yaml.KindField) != nil {
		// An embedded resource has a namespace of its own.
		f = f.within(krm.HeaderOf(m).Namespace, "")
	}
	if f.isPodSpec(at, m) {
		at.place = f.plan.inPods
	}
	// keys holds those that have references, and passed the names and values that have none. Telling which is which reads
	// the whole mapping, so a repeated key is judged once. It is refused if it has to change.
	var keys, passed []string
	result, err := f.eachValue(m, func(key string, value *yaml.Node) (*yaml.Node, error) {
		if slices.Contains(keys, key) {
			return value, nil
		}
		if slices.Contains(passed, key) {
			return f.in(at.below(key), value)
		}
		r, isReference := f.referenceAt(at, m, key)
		switch {
		case r.form == opaque:
			return value, nil
		case isReference && !tree.IsMap(value):
			keys = append(keys, key)
			return value, nil
		case key == yaml.NameField || key == "values":
			passed = append(passed, key)
		}
		return f.entering(at, m, key).in(at.below(key), value)
	})
	for _, key := range keys {
		if err != nil {
			return nil, err
		}
		r, _ := f.referenceAt(at, m, key)
		result, err = f.follow(r, result, key)
	}
	if err == nil && !at.isHeader() {
		f.checkUnfollowed(at, m, result, keys)
	}
	return result, err
}

// entering returns the follower for the value of a key. What a chart makes of its values is in the release's target namespace.
func (f follower) entering(at position, m *yaml.Node, key string) follower {
	if key != "values" || at.depth != 1 || kindOf(f.from.ID) != helmRelease() {
		return f
	}
	namespace := tree.ScalarText(tree.Get(m, "targetNamespace"))
	return f.within(namespace, f.plan.successorOf(namespace))
}

// within returns the follower for a part that belongs to a namespace, which may be empty, and goes to another, which may be too.
func (f follower) within(namespace, destination string) follower {
	if namespace != "" && namespace != f.from.home() {
		f.from.Namespace, f.from.Scope, f.own = namespace, schema.Namespaced, change{namespace: destination}
	}
	return f
}

func (f follower) isPodSpec(at position, m *yaml.Node) bool {
	// A patch may have a pod spec without containers.
	isUsualPlace := at.key == "spec" && (at.parent == "template" || at.depth == 1 && kindOf(f.from.ID) == groupKind{"", "Pod"})
	// The rows of the kind take precedence in its own spec.
	return (at.place == nil || at.depth > 1) && (isUsualPlace || hasContainers(m))
}

// referenceAt returns the reference that a key of a mapping holds, if it holds one.
func (f follower) referenceAt(at position, m *yaml.Node, key string) (reference, bool) {
	if at.place != nil {
		if r, found := at.place.references[key]; found {
			return r, true
		}
	}
	switch {
	case at.depth == 0 && key == "sops":
		return closed(key), true
	case at.isHeader():
		return reference{}, false
	case key == "values" && tree.Text(tree.Get(m, "key")) == namespaceLabel:
		return namespaceAt(key), true
	case key == yaml.NameField:
		return f.referenceByName(at, m)
	}
	return referenceUnder(key)
}

// referenceByName returns the reference that a mapping with a name is, by its kind or by the key that it stands under.
func (f follower) referenceByName(at position, m *yaml.Node) (reference, bool) {
	r := reference{typed: true}
	if tree.Get(m, yaml.NamespaceField) != nil {
		// Nobody knows whether a schema has that key unless it is there.
		r.namespaceKey = yaml.NamespaceField
	}
	if isRefKey(at.key) {
		r.to = customaryTarget(at.key, f.from.Group())
	}
	if tree.Text(tree.Get(m, yaml.KindField)) == "" {
		return r, r.to != ""
	}
	r.among = ofGivenKind
	return r, !f.holdsLabels(at.key)
}

// holdsLabels reports whether the keys of the mapping under a key are the user's own, and so mean nothing.
func (f follower) holdsLabels(key string) bool {
	switch key {
	case yaml.LabelsField, yaml.AnnotationsField, "matchLabels", "nodeSelector":
		return true
	}
	return key == "selector" && f.from.Group() == ""
}

// follow rewrites the reference whose name stands under key in holder.
func (f follower) follow(r reference, holder *yaml.Node, key string) (*yaml.Node, error) {
	switch r.form {
	case ruleNames:
		return f.inRule(holder, key)
	case namespaceNames:
		return f.under(holder, key, f.inNamespaceNames)
	case grantedNamespace:
		return f.inGrant(r.kindIn(holder), holder, key)
	case dnsNames:
		return f.under(holder, key, f.inDNSNames)
	case dependencies:
		return f.under(holder, key, f.inDependencies)
	default:
		return f.inName(r, holder, key)
	}
}

// inName follows a reference to one resource.
func (f follower) inName(r reference, holder *yaml.Node, key string) (*yaml.Node, error) {
	written := tree.Get(holder, key)
	name, namespace := tree.ScalarText(written), ""
	if r.namespaceKey != "" {
		namespace = tree.ScalarText(tree.Get(holder, r.namespaceKey))
	}
	if r.form == qualifiedName && strings.Contains(name, "/") {
		namespace, name, _ = strings.Cut(name, "/")
	}
	found, kind, exists := f.findAmong(r, f.kindsIn(r, holder, name), namespace, name)
	if !exists {
		// Whatever makes the target has to do so in the new namespace, since the old one is gone.
		found.namespace = f.plan.former.namespaces[namespace]
		if found.namespace == "" {
			return holder, nil
		}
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

// kindsIn returns the kinds that a reference may name, given the mapping that holds the name.
func (f follower) kindsIn(r reference, holder *yaml.Node, name string) []groupKind {
	givesGroup := tree.Text(tree.Get(holder, yaml.APIVersionField)) != "" || !tree.IsUnset(r.groupIn(holder))
	if r.among == nil || givesGroup {
		return []groupKind{r.kindIn(holder)}
	}
	var kinds []groupKind
	for _, kind := range f.plan.former.kinds[name] {
		if r.among(kind, tree.Text(tree.Get(holder, yaml.KindField))) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// findAmong is find for several kinds. Its target is ambiguous unless the same happens to all that it finds.
func (f follower) findAmong(r reference, kinds []groupKind, namespace, name string) (agreed target, kind groupKind, exists bool) {
	for _, candidate := range kinds {
		found, isThere := f.find(r, candidate, namespace, name)
		if !isThere {
			continue
		}
		found.ambiguous = found.ambiguous || exists && agreed.outcome != found.outcome
		agreed, kind, exists = found, candidate, true
	}
	return agreed, kind, exists
}

// find also knows the account default, which every namespace has without its being in the list.
func (f follower) find(r reference, kind groupKind, namespace, name string) (target, bool) {
	found, exists := f.plan.find(f.from, kind, namespace, name)
	if isClusterKind(kind.kind) && f.plan.former.unplaced[address{kind: kind, name: name}] {
		found, exists = f.plan.find(f.from, kind, anyNamespace, name)
		return target{found.outcome, clusterWide}, exists
	}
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
	kind := cmp.Or(tree.Text(tree.Get(holder, r.typePrefix+yaml.KindField)), usual.kind)
	if version := tree.Text(tree.Get(holder, yaml.APIVersionField)); version != "" {
		return kindOf(krm.ID{APIVersion: version, Kind: kind})
	}
	// An empty group is the core one, except in a roleRef or an issuerRef, where their own is filled in.
	group := r.groupIn(holder)
	isFilledIn := usual.group == rbacGroup || usual.group == certManager && tree.Text(group) == ""
	if !tree.IsUnset(group) && !isFilledIn {
		return currentKind(tree.Text(group), kind)
	}
	return groupKind{impliedGroup(kind, usual.group), kind}
}

func (r reference) groupIn(holder *yaml.Node) *yaml.Node {
	return cmp.Or(tree.Get(holder, "apiGroup"), tree.Get(holder, r.typePrefix+"group"))
}

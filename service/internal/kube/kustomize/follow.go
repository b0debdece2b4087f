package kustomize

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/kube/transform"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

// Move is what a step that sets a namespace asks for. It is zero for a rename.
type Move struct {
	From, To string
	// IsForAll is whether the step has no selector.
	IsForAll bool
}

// takes reports whether the move is for selected resources that are in a namespace.
func (m Move) takes(namespace string) bool {
	return m.To != "" && m.To != namespace && (m.From == "" || m.From == namespace)
}

// Renaming takes the kustomizations of a model along with a rename or a move.
type Renaming struct {
	model *Model
	move  Move
	// Resources is what the plan is to be made for: the documents in their order, and then what only a kustomization has.
	Resources []transform.Resource
	indexes   map[part]int

	plan        *transform.Plan
	changes     changes
	occurrences map[part][]transform.Occurrence
}

// NewRenaming starts a rename or a move. described has an entry for each document of the model.
// A kustomization is selected there only if the selector names its file.
func (m *Model) NewRenaming(described []transform.Resource, move Move, report Report) *Renaming {
	r := &Renaming{model: m, move: move, Resources: described, indexes: map[part]int{}}
	for i, d := range m.documents {
		r.indexes[part{d.Key, wholeDocument}] = i
	}
	for _, d := range m.documents {
		r.addLayer(d, report)
		if d.layer.namespace != "" && move.To != "" {
			r.takeForNamespaced(m.seen[d.Key])
		}
	}
	for i, d := range m.documents {
		if d.Role != Whole {
			r.Resources[i] = transform.Resource{}
		}
		if d.layer.namespace != "" && d.Role == Kustomization && move.To != "" {
			r.leaveToLayer(d)
		}
	}
	return r
}

func (r *Renaming) isSelected(key int) bool {
	return r.Resources[r.indexes[part{key, wholeDocument}]].Selected
}

// addLayer lets the namespace of a kustomization, and the resources that it generates, take part in the plan.
func (r *Renaming) addLayer(d *Document, report Report) {
	scopes := r.model.seen[d.Key]
	if d.Role != Kustomization && scopes == nil {
		return
	}
	some, all := r.areSelected(scopes)
	if b := r.model.builds[d.Key]; b != nil && b.isOpen {
		all = false
	}
	moves := r.move.To != "" && (r.move.IsForAll || some && all || d.Role != Whole && r.isSelected(d.Key))
	add := func(item int, id krm.ID, isSelected bool) {
		r.indexes[part{d.Key, item}] = len(r.Resources)
		r.Resources = append(r.Resources, transform.Resource{ID: id, File: d.File, Scope: schema.Namespaced, Selected: isSelected})
	}
	if namespace := d.layer.namespace; namespace != "" {
		add(layerNamespace, krm.ID{Namespace: namespace}, moves)
		if some && !moves && r.move.takes(namespace) {
			report(d.Key, fault.Findingf(fault.BrokenReference,
				"this line would keep the selected resources in the namespace %s, and it is for others too; select them all, or this file", namespace).At("", d.layer.namespaceLine))
		}
	}
	for i, l := range d.links {
		if l.rule == creates && (l.namespace != "" || d.layer.namespace == "" || r.move.To == "") {
			add(i, krm.ID{APIVersion: "v1", Kind: l.kind, Name: l.name, Namespace: l.namespace}, moves)
		}
	}
}

// areSelected tests the namespaced resources that a kustomization works on.
func (r *Renaming) areSelected(scopes []*scope) (some, all bool) {
	all = true
	for _, s := range scopes {
		for _, m := range s.members {
			if !m.isGenerated() && !m.isClusterScoped() {
				some, all = some || r.isSelected(m.part.key), all && r.isSelected(m.part.key)
			}
		}
	}
	return some, all
}

// takeForNamespaced lets resources of unknown kinds move with the others, since a kustomization gives them a namespace too.
func (r *Renaming) takeForNamespaced(scopes []*scope) {
	for _, s := range scopes {
		for _, m := range s.members {
			if index, isListed := r.indexes[m.part]; isListed && r.Resources[index].Scope == schema.UnknownScope {
				r.Resources[index].Scope = schema.Namespaced
			}
		}
	}
}

// leaveToLayer keeps a move from writing a namespace into the files of a kustomization that gives them one.
func (r *Renaming) leaveToLayer(d *Document) {
	for _, p := range d.paths {
		for _, listed := range r.model.byFile[p.name] {
			if described := &r.Resources[r.indexes[part{listed.Key, wholeDocument}]]; p.role == Whole && listed.Namespace == "" && !listed.ClusterScoped {
				described.Scope = schema.UnknownScope
			}
		}
	}
}

// Adopt takes the plan that was made for Resources, and tells it under which names the builds have each resource.
func (r *Renaming) Adopt(plan *transform.Plan, report Report) error {
	r.plan, r.changes, r.occurrences = plan, changes{}, map[part][]transform.Occurrence{}
	for p, index := range r.indexes {
		if newName, newNamespace := plan.Change(index); newName != "" || newNamespace != "" {
			r.changes[p] = name{newName, newNamespace}
		}
	}
	for i, b := range r.model.tops {
		for _, m := range b.members {
			r.occurrences[m.part] = append(r.occurrences[m.part], r.occurrenceOf(m, i+1))
		}
	}
	var configured []transform.ConfiguredReference
	for _, d := range r.model.documents {
		r.reportOverrides(d, report)
		configured = append(configured, d.references...)
	}
	listed := make([][]transform.Occurrence, len(r.Resources))
	var unlisted []transform.Occurrence
	for p, occurrences := range r.occurrences {
		if index, isListed := r.indexes[p]; isListed {
			listed[index] = occurrences
		} else {
			unlisted = append(unlisted, occurrences...)
		}
	}
	if err := plan.SetOccurrences(r.model.budget, listed, unlisted); err != nil {
		return err
	}
	return plan.Configure(r.model.budget, configured)
}

func (r *Renaming) occurrenceOf(m *member, build int) transform.Occurrence {
	occurrence := transform.Occurrence{Build: build, ID: m.ID, ClusterScoped: m.isClusterScoped()}
	for at := m; at != nil; at = at.earlier {
		next := r.changes.of(at)
		occurrence.Names = append(occurrence.Names, transform.Naming{Name: at.Name, Namespace: at.Namespace, NewName: next.name, NewNamespace: next.namespace})
	}
	return occurrence
}

// reportOverrides reports the patches that would undo the change.
func (r *Renaming) reportOverrides(d *Document, report Report) {
	for i, l := range d.links {
		isOverwritten := func(key int) bool {
			next := r.changes[part{key, wholeDocument}]
			return l.overwrites.name && next.name != "" || l.overwrites.namespace && next.namespace != ""
		}
		if some, _ := r.model.targetsAre(part{d.Key, i}, isOverwritten); some {
			report(d.Key, fault.Findingf(fault.BrokenReference, "this replacement writes the name or namespace that is to change; change its source instead").At("", l.line))
		}
		if r.model.isNaming[part{d.Key, i}] && !r.keepsInStep(part{d.Key, i}) {
			l.sets.name = l.name
		}
		l.sets = name{cmp.Or(l.sets.name, l.tests.name), cmp.Or(l.sets.namespace, l.tests.namespace)}
		if l.sets == (name{}) {
			continue
		}
		isUndone := func(key int) bool {
			isRenamed := r.move.To == "" && r.changes[part{key, wholeDocument}].name != ""
			return l.sets.name != "" && isRenamed || l.sets.namespace != "" && r.move.takes(l.sets.namespace) && (r.move.IsForAll || r.isSelected(key))
		}
		if some, _ := r.model.targetsAre(part{d.Key, i}, isUndone); some {
			report(d.Key, fault.Findingf(fault.BrokenReference, "this patch sets or tests the name or namespace that is to change; change it here instead").At("", l.line))
		}
	}
}

// keepsInStep reports whether the header of a patch gets a new name too.
func (r *Renaming) keepsInStep(patch part) bool {
	l := r.model.byKey[patch.key].links[patch.item]
	next := r.follow(l, r.model.hits[patch]).name
	return next != "" && next != l.name
}

// Action returns what is to be done to the document of a key, beside what the plan does to a whole resource, or nil.
func (r *Renaming) Action(key int) edit.Action {
	d := r.model.byKey[key]
	namespace := r.changes[part{key, layerNamespace}].namespace
	if len(d.links) == 0 && namespace == "" {
		return nil
	}
	return func(env *edit.Env, root *yaml.Node) (*yaml.Node, error) {
		w := walker{env: env, document: d}
		w.link = func(index int, l link, holder *yaml.Node) (*yaml.Node, error) {
			next := r.changes[part{key, index}]
			if l.rule != creates {
				next = r.follow(l, r.model.hits[part{key, index}])
			}
			return put(put(holder, next.name, yaml.NameField), next.namespace, yaml.NamespaceField), nil
		}
		w.patch = func(index int, patch *yaml.Node) (*yaml.Node, error) { return r.inPatch(env, part{key, index}, patch) }
		root, err := w.walk(root)
		if err != nil {
			return nil, err
		}
		return put(root, namespace, d.namespaceKeys()...), nil
	}
}

// follow returns what a link has to say to select the same resources. What no one name can say stays, and Compare reports it.
func (r *Renaming) follow(l link, all []hits) name {
	if l.name == "" && l.namespace == "" {
		return name{}
	}
	var names, namespaces []string
	for _, in := range all {
		for _, h := range in.members {
			if h.named.Name == l.name {
				names = append(names, r.changes.of(h.named).name)
			}
			isPlaced := l.rule == byIdentity || l.namespace == krm.NamespaceOrDefault(h.placed.Namespace)
			if next := r.changes.of(h.placed).namespace; isPlaced && next != h.placed.Namespace {
				namespaces = append(namespaces, next)
			} else if isPlaced {
				namespaces = append(namespaces, "")
			}
		}
	}
	return name{agreed(names), agreed(namespaces)}
}

func agreed(values []string) string {
	if len(slices.Compact(values)) != 1 {
		return ""
	}
	return values[0]
}

// inPatch follows the references that a patch writes, as they would be followed in the resource that it applies to.
func (r *Renaming) inPatch(env *edit.Env, at part, patch *yaml.Node) (*yaml.Node, error) {
	target := r.model.firstTarget(at)
	if target == nil {
		return r.inStrayPatch(env, at, patch)
	}
	var occurrences []transform.Occurrence
	for _, occurrence := range r.occurrences[target.part] {
		if r.model.tops[occurrence.Build-1].usesAny(r.model.patched[at]) {
			occurrences = append(occurrences, occurrence)
		}
	}
	if occurrences == nil {
		occurrences = []transform.Occurrence{r.occurrenceOf(target, transform.NoBuild)}
	}
	return asPartOf(target.ID, r.plan.InPatch(r.model.byKey[at.key].File, occurrences), env, patch)
}

// inStrayPatch is inPatch for a resource that is not in the folder, such as one of a remote base. The patch may still name others that are.
func (r *Renaming) inStrayPatch(env *edit.Env, at part, patch *yaml.Node) (*yaml.Node, error) {
	d := r.model.byKey[at.key]
	s := d.links[at.item].selection
	if l := d.links[at.item]; l.hasTarget {
		s = d.links[l.target].selection
	}
	stray := &member{ID: krm.ID{APIVersion: apiVersionOf(s), Kind: s.kind, Namespace: s.namespace}, document: d, part: at}
	var occurrences []transform.Occurrence
	for _, in := range r.model.patched[at] {
		placed := stray
		if in.build != nil && in.build.top.layer.namespace != "" {
			placed = stray.after(step{namespace: in.build.top.layer.namespace}, in.build.top)
		}
		occurrences = append(occurrences, r.occurrenceOf(placed, max(slices.Index(r.model.tops, in.build)+1, transform.NoBuild)))
	}
	if occurrences == nil {
		return patch, nil
	}
	return asPartOf(stray.ID, r.plan.InPatch(d.File, occurrences), env, patch)
}

// apiVersionOf returns one in the group of a selection. Flux's targets mostly name a HelmRelease without its group.
func apiVersionOf(s selection) string {
	if s.kind == "HelmRelease" {
		s.group = cmp.Or(s.group, "helm.toolkit.fluxcd.io")
	}
	if s.group == "" {
		return "v1"
	}
	return s.group + "/v1"
}

// usesAny reports whether one of the builds in which a patch is applied is part of this one.
func (b *build) usesAny(all []hits) bool {
	return slices.ContainsFunc(all, func(in hits) bool { return in.build == nil || b.layers[in.build.top.Key] })
}

package transform

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

// kustomize resolves a reference within one build, and by any name that its target has had there.

// Occurrence is a resource as one build of kustomize has it.
type Occurrence struct {
	// Build numbers the builds from 1.
	Build int
	// ID is the resource's identity in a cluster.
	krm.ID
	ClusterScoped bool
	// Names runs from that identity back to the one in the resource's file.
	Names []Naming
}

// Naming is a name that a resource has at some stage of a build, and the one that the plan will give it there.
type Naming struct{ Name, Namespace, NewName, NewNamespace string }

// An address has one of these for its build, if it is not within one.
const (
	// NoBuild has the resources as their files name them.
	NoBuild = 0
	// inCluster has them as a cluster would, which is how those of different builds find each other.
	inCluster = -1
)

// beside starts the namespace of an address for the references that give none, and so mean their own.
const beside = "/beside/"

// Change returns the new name and namespace of the resource at an index. What stays as it is, is empty.
func (p *Plan) Change(index int) (name, namespace string) {
	return p.changes[index].name, p.changes[index].namespace
}

// SetOccurrences tells the plan where the resource at each index stands in builds. others are the occurrences of resources that are in no file.
func (p *Plan) SetOccurrences(b *budget.Budget, occurrences [][]Occurrence, others []Occurrence) error {
	for i, own := range occurrences {
		r := &p.resources[i]
		r.occurrences, r.isBuilt = own, own != nil
		if own == nil && r.Name != "" {
			naming := Naming{r.Name, r.Namespace, cmp.Or(p.changes[i].name, r.Name), cmp.Or(p.changes[i].namespace, r.Namespace)}
			r.occurrences = []Occurrence{{Build: NoBuild, ID: r.ID, ClusterScoped: r.home() == clusterWide, Names: []Naming{naming}}}
			p.recordOccurrence(r.occurrences[0])
		}
		others = append(others, own...)
	}
	for _, occurrence := range others {
		if err := cmp.Or(b.Reserve(len(occurrence.Names)*budget.PlannedResourceBytes), b.Err(), p.learn(b, kindOf(occurrence.ID))); err != nil {
			return err
		}
		p.recordOccurrence(occurrence)
		p.former.noteOccurrence(occurrence)
		if occurrence.Namespace != "" {
			delete(p.onlyCandidates, address{kind: kindOf(occurrence.ID), name: occurrence.Names[len(occurrence.Names)-1].Name})
		}
	}
	return nil
}

// noteOccurrence adds the names that kustomizations give to a resource that changes.
func (f former) noteOccurrence(s Occurrence) {
	for _, n := range s.Names {
		if n.Name != n.NewName {
			f.renamed[n.Name] = true
		}
		if (n.Name != n.NewName || n.Namespace != n.NewNamespace) && !slices.Contains(f.kinds[n.Name], kindOf(s.ID)) {
			f.kinds[n.Name] = append(f.kinds[n.Name], kindOf(s.ID))
		}
	}
}

// ConfiguredReference is a place that a kustomizeconfig file declares to hold a name.
type ConfiguredReference struct {
	// In and To are the kinds of the resource that has the place, and of the one that it names.
	In, To string
	Keys   []string
}

// Configure makes the plan follow more references. Those that it knows itself take precedence.
func (p *Plan) Configure(b *budget.Budget, configured []ConfiguredReference) error {
	byName := map[string][]groupKind{}
	for kind := range p.inKinds {
		byName[kind.kind] = append(byName[kind.kind], kind)
	}
	rows := map[groupKind][]reference{}
	for _, c := range configured {
		if len(byName[c.To]) != 1 || len(c.Keys) == 0 {
			continue
		}
		path, to := strings.Join(c.Keys, " "), c.To+"."+byName[c.To][0].group
		for _, in := range byName[c.In] {
			// The place holds either the name, or a mapping with the name and a namespace.
			own := local(path, to)
			if c.Keys[len(c.Keys)-1] == yaml.NameField {
				own = remote(path, to)
			}
			rows[in] = append(rows[in], own, remote(path+" name", to))
		}
		if err := cmp.Or(b.Err(), b.Reserve(len(byName[c.In])*len(c.Keys)*budget.PlannedResourceBytes)); err != nil {
			return err
		}
	}
	for kind, added := range rows {
		p.inKinds[kind] = newPlaces(append(added, referencesOf(kind)...))
	}
	return nil
}

func differing(old, next string) string {
	if old == next {
		return ""
	}
	return next
}

func (s Occurrence) home() string {
	if s.ClusterScoped {
		return clusterWide
	}
	return krm.NamespaceOrDefault(s.Namespace)
}

func (s Occurrence) newHome() string { return krm.NamespaceOrDefault(s.Names[0].NewNamespace) }

func (p *Plan) recordOccurrence(s Occurrence) {
	final, written := s.Names[0], s.Names[len(s.Names)-1]
	// Stages can have the same name, and then the later one counts.
	isRecorded := map[address]bool{}
	record := func(build int, home string, named, placed Naming) {
		at := address{kind: kindOf(s.ID), namespace: home, name: named.Name, build: build}
		if build == NoBuild || isRecorded[at] {
			return
		}
		isRecorded[at] = true
		p.record(at, outcome{change: change{differing(named.Name, named.NewName), differing(placed.Namespace, placed.NewNamespace)}, endsIn: s.newHome()})
	}
	inNamespace := func(build int, named Naming) {
		record(build, s.home(), named, final)
		if !s.ClusterScoped {
			record(build, beside+s.home(), named, written)
			record(build, anyNamespace, named, written)
			record(build, krm.NamespaceOrDefault(named.Namespace), named, named)
		}
	}
	for _, named := range s.Names {
		inNamespace(s.Build, named)
	}
	inNamespace(inCluster, Naming{final.Name, final.Namespace, final.NewName, final.NewNamespace})
}

// findFromOccurrences is find for a resource that is in builds. Its one reference has to serve them all.
func (p *Plan) findFromOccurrences(occurrences []Occurrence, kind groupKind, namespace, name string) (agreed target, exists bool) {
	for _, occurrence := range occurrences {
		found, isFound := p.findFromOccurrence(occurrence, kind, namespace, name)
		switch {
		case !isFound:
		case !exists:
			agreed, exists = found, true
		case found.ambiguous || found.change != agreed.change:
			agreed.ambiguous = true
		}
	}
	return agreed, exists
}

func (p *Plan) findFromOccurrence(from Occurrence, kind groupKind, namespace, name string) (target, bool) {
	home := namespace
	switch {
	case namespace == "" && from.ClusterScoped:
		home = anyNamespace
	case namespace == "":
		home = beside + from.home()
	}
	for _, build := range [...]int{from.Build, inCluster} {
		if found, exists := p.outcomes[address{kind: kind, namespace: clusterWide, name: name, build: build}]; exists {
			return target{found, clusterWide}, true
		}
		found, exists := p.outcomes[address{kind: kind, namespace: home, name: name, build: build}]
		switch {
		case !exists:
		case namespace != "":
			return target{found, namespace}, true
		case from.ClusterScoped || found.endsIn == from.newHome():
			// The two stay together, so the reference needs no namespace.
			return target{found, anyNamespace}, true
		default:
			found.namespace = found.endsIn
			return target{found, from.home()}, true
		}
	}
	return target{}, false
}

// InPatch returns the action that follows the references in a patch, which stands in a file and applies to a resource with these occurrences.
func (p *Plan) InPatch(file string, occurrences []Occurrence) edit.Action {
	from := Resource{ID: occurrences[0].ID, File: file, Scope: schema.Namespaced, occurrences: occurrences, isBuilt: true}
	if occurrences[0].ClusterScoped {
		from.Scope = schema.Cluster
	}
	// The patch is no resource of the plan, and its own header is not the plan's to change.
	forPatch := *p
	forPatch.resources, forPatch.changes = []Resource{from}, []change{{}}
	if kind := kindOf(from.ID); p.inKinds[kind] == nil {
		forPatch.inKinds = map[groupKind]*place{kind: newPlaces(referencesOf(kind))}
	}
	if action := forPatch.Action(0, func(string) bool { return true }); action != nil {
		return action
	}
	return edit.InTurn()
}

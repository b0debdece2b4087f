package transform

import (
	"cmp"
	"path"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/kube/schema"
)

// Resource is what a plan needs to know of one resource of a list.
type Resource struct {
	krm.ID
	File     string
	Scope    schema.Scope
	Selected bool
	// occurrences is nil unless the list has kustomizations. isBuilt is whether one of those builds the resource.
	occurrences []Occurrence
	isBuilt     bool
}

// home returns the namespace in which the resource is found by references.
func (r Resource) home() string {
	// The table of kinds does not have the Gateway API.
	if r.Scope == schema.Cluster || kindOf(r.ID) == parseKind(gatewayClass) {
		return clusterWide
	}
	return krm.NamespaceOrDefault(r.Namespace)
}

// These stand in for a namespace in an address. No real one has a slash.
const (
	clusterWide  = "/cluster"
	anyNamespace = "/any"
)

// address is what a reference says of its target. folder is set only to tell apart twins, such as those of two overlays.
type address struct {
	kind                    groupKind
	namespace, name, folder string
	build                   int
}

// change is what happens to a resource. A field that stays as it is is empty.
type change struct{ name, namespace string }

// outcome is what happens to the resources at an address.
type outcome struct {
	change
	// ambiguous is whether there are several, to which different things happen.
	ambiguous bool
	// endsIn is the namespace that a build will give it.
	endsIn string
}

// Plan is what a rename or a move does to each resource of a list. Once made, it is safe for concurrent use.
type Plan struct {
	// Matched counts the resources that the step is for.
	Matched int

	resources []Resource
	changes   []change
	outcomes  map[address]outcome
	// onlyCandidates holds the resources that have no namespace, and no namesake of their kind. A chart's have none until it is installed.
	onlyCandidates map[address]change
	// vacated holds the namespaces that resources leave, and in which none stays. They go to destination.
	vacated     map[string]bool
	destination string
	// inhabited holds the namespaces that resources name and do not leave.
	inhabited map[string]bool
	former    former

	inPods    *place
	inKinds   map[groupKind]*place
	ruleKinds []ruleKind
}

func newPlan(resources []Resource) *Plan {
	return &Plan{resources: resources, changes: make([]change, len(resources))}
}

// index prepares the plan for following references, once its changes are known.
func (p *Plan) index(b *budget.Budget) error {
	p.inPods, p.inKinds, p.ruleKinds = newPlaces(podReferences()), map[groupKind]*place{}, ruleKinds()
	p.outcomes = make(map[address]outcome, 2*len(p.resources))
	p.inhabited, p.onlyCandidates = map[string]bool{}, map[address]change{}
	p.former = p.formerNames()
	for i, r := range p.resources {
		kind := kindOf(r.ID)
		if err := cmp.Or(p.learn(b, kind), b.Err()); err != nil {
			return err
		}
		p.record(address{kind: kind, namespace: r.home(), name: r.Name}, outcome{change: p.changes[i]})
		if r.isNamespaced() && r.Namespace != "" && p.changes[i].namespace == "" {
			p.inhabited[r.Namespace] = true
		}
		if r.Scope != schema.Cluster {
			anywhere, alone := address{kind: kind, namespace: anyNamespace, name: r.Name}, address{kind: kind, name: r.Name}
			if _, hasNamesake := p.outcomes[anywhere]; hasNamesake {
				delete(p.onlyCandidates, alone)
			} else if r.Namespace == "" {
				p.onlyCandidates[alone] = p.changes[i]
			}
			p.record(anywhere, outcome{change: p.changes[i]})
		}
	}
	for i, r := range p.resources {
		for _, namespace := range []string{r.home(), anyNamespace} {
			at := address{kind: kindOf(r.ID), namespace: namespace, name: r.Name}
			if r.File != "" && p.outcomes[at].ambiguous {
				at.folder = path.Dir(r.File)
				p.record(at, outcome{change: p.changes[i]})
			}
		}
	}
	return b.Err()
}

// learn looks up the references of a kind, once.
func (p *Plan) learn(b *budget.Budget, kind groupKind) error {
	if _, known := p.inKinds[kind]; known {
		return nil
	}
	references := referencesOf(kind)
	p.inKinds[kind] = newPlaces(references)
	return b.Reserve(len(references) * budget.ReferenceBytes)
}

func (p *Plan) record(at address, o outcome) {
	known, found := p.outcomes[at]
	o.ambiguous = known.ambiguous || found && known.change != o.change
	p.outcomes[at] = o
}

// target is a resource that a reference has found.
type target struct {
	outcome
	// home is where it was found: a namespace, clusterWide or anyNamespace.
	home string
}

// find looks up what a resource refers to. namespace is the one that the reference gives, or empty.
func (p *Plan) find(from Resource, kind groupKind, namespace, name string) (target, bool) {
	if name == "" {
		return target{}, false
	}
	found, exists := target{}, false
	if !from.isBuilt {
		found, exists = p.findInFiles(from, kind, namespace, name)
	}
	if !exists {
		found, exists = p.findFromOccurrences(from.occurrences, kind, namespace, name)
	}
	if c, isOnly := p.onlyCandidates[address{kind: kind, name: name}]; !exists && isOnly && namespace != "" {
		return target{outcome{change: c}, namespace}, true
	}
	return found, exists
}

// findInFiles is find for the names that the files themselves have.
func (p *Plan) findInFiles(from Resource, kind groupKind, namespace, name string) (target, bool) {
	home := cmp.Or(namespace, from.home())
	if home == clusterWide {
		home = anyNamespace
	}
	for _, home := range [...]string{clusterWide, home} {
		found, exists := p.outcomes[address{kind: kind, namespace: home, name: name}]
		if found.ambiguous {
			if nearby, exists := p.outcomes[address{kind: kind, namespace: home, name: name, folder: path.Dir(from.File)}]; exists {
				found = nearby
			}
		}
		if exists {
			return target{found, home}, true
		}
	}
	return target{}, false
}

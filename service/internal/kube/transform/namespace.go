package transform

import (
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/schema"
)

type move struct{ from, to string }

// SetNamespace checks a move to a namespace.
func SetNamespace(spec *krmdv1.SetNamespaceStep) (Planner, error) {
	m := move{spec.GetFrom(), spec.GetNamespace()}
	rule := labelRule()
	switch {
	case m.to == "":
		return nil, fault.Request("setNamespace needs a namespace")
	case !rule.allows(m.to):
		return nil, fault.Request("the namespace %.80q must be at most %d %s", m.to, rule.longest, rule.form)
	case m.from != "" && !loosestRule().allows(m.from):
		return nil, fault.Request("from %.80q is not the name of a namespace", m.from)
	}
	return m.plan, nil
}

// isNamespaced goes by the resource itself where its kind is not known.
func (r Resource) isNamespaced() bool {
	return r.Scope == schema.Namespaced || r.Scope == schema.UnknownScope && r.Namespace != ""
}

// isPlaced is false for a resource of an unknown kind with no namespace, of which nobody can say where it will be.
func (r Resource) isPlaced() bool { return r.Scope != schema.UnknownScope || r.Namespace != "" }

func (m move) plan(b *budget.Budget, resources []Resource, _ func(int, error) error) (*Plan, error) {
	p := newPlan(resources)
	p.destination, p.vacated = m.to, map[string]bool{}
	for i, r := range resources {
		if !r.isNamespaced() {
			continue
		}
		matches := r.Selected && (m.from == "" || r.Namespace == m.from)
		if matches {
			p.Matched++
		}
		moves := matches && r.Namespace != m.to
		if moves {
			p.changes[i].namespace = m.to
		}
		allSoFar, seen := p.vacated[r.home()]
		p.vacated[r.home()] = moves && (allSoFar || !seen)
	}
	for i, r := range resources {
		// A Namespace in which something stays is still needed.
		if kindOf(r.ID).isNamespace() && p.vacated[r.Name] {
			p.changes[i].name = m.to
		}
	}
	return p, p.index(b)
}

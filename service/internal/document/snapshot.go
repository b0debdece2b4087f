package document

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Snapshot is a resource as it was at one moment. It can be read while the list is being visited and changed.
type Snapshot struct {
	budget   *budget.Budget
	resource Resource
}

// Snapshot returns the resource as it is now, without parsing it. It must not be called during a visit.
func (l *List) Snapshot(r *Resource) *Snapshot { return &Snapshot{budget: l.budget, resource: *r} }

// Shows reports whether a resource has the same content as the snapshot.
func (s *Snapshot) Shows(r *Resource) bool {
	return s.resource.node == r.node && s.resource.src.Text == r.src.Text
}

// Read calls use with the resource's tree, whose nodes last until use returns.
func (s *Snapshot) Read(use func(root *yaml.Node) error) error {
	parser := syntax.NewParser(s.budget)
	defer parser.Release()
	_, root, err := s.resource.open(parser)
	if err != nil {
		return err
	}
	return use(root)
}

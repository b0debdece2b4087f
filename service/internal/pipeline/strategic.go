package pipeline

import (
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/kube/strategic"
)

// strategicMerge returns the action that applies a strategic merge patch by the rules of each resource's kind.
func (c *Call) strategicMerge(spec *krmdv1.StrategicMerge) (action, error) {
	patch, err := strategic.Compile(c.Budget, spec)
	return action{isFor: patch.IsFor, extent: allButKind, apply: func(v *visit) (bool, error) {
		if v.list.IsPlain() {
			return v.run(patch.OnPlain)
		}
		kind, err := v.kind()
		if err != nil {
			return false, err
		}
		return v.run(patch.OnKind(v.id, kind))
	}}, err
}

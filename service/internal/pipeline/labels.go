package pipeline

import (
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/kube/transform"
)

func (c *Call) setLabels(spec *krmdv1.SetLabels) (action, error) {
	labels, err := transform.SetLabels(c.Budget, spec)
	apply := func(v *visit) (bool, error) { return v.run(labels.Action(v.id)) }
	if spec.GetTemplates() || spec.GetSelectors() {
		return action{apply: apply, extent: content}, err
	}
	return action{apply: apply, inMetadata: true, extent: markings}, err
}

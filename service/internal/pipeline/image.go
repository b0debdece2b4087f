package pipeline

import (
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/kube/transform"
)

func setImage(spec *krmdv1.SetImage) (action, error) {
	change, err := transform.SetImage(spec)
	// It has the same faults, which are reported once.
	plainChange, _ := transform.SetPlainImage(spec)
	apply := func(v *visit) (bool, error) {
		// An earlier edit may have added containers that the text does not have yet.
		if v.root == nil && !transform.MayHaveImages(v.cursor.MayContain) {
			return false, nil
		}
		if v.list.IsPlain() {
			return v.run(plainChange)
		}
		return v.run(change)
	}
	return action{accepts: transform.MayHavePods, apply: apply, extent: content}, err
}

package pipeline

import (
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/kube/transform"
)

func setImage(spec *krmdv1.SetImage) (action, error) {
	change, err := transform.SetImage(spec)
	apply := func(v *visit) (bool, error) {
		// An earlier edit may have added containers that the text does not have yet.
		if v.root == nil && !transform.MayHaveImages(v.cursor.MayContain) {
			return false, nil
		}
		return v.run(change)
	}
	return action{accepts: transform.MayHavePods, apply: apply, extent: content}, err
}

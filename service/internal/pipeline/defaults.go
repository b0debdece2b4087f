package pipeline

import (
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/aerospike"
	"github.com/krmd/krmd/service/internal/fault"
)

// DefaultsSpec is an ApplyDefaults request or step.
type DefaultsSpec interface {
	GetProfile() string
	GetSelector() *krmdv1.Selector
}

// ApplyDefaults returns the step that applies a profile to the kinds that it knows.
func (c *Call) ApplyDefaults(spec DefaultsSpec) (Step, error) {
	operators := map[string]aerospike.Operator{"aerospike": aerospike.Operator3, "aerospike-4": aerospike.Operator4}
	operator, known := operators[spec.GetProfile()]
	if !known {
		return Step{}, fault.Request("the profile %q is unknown; use aerospike or aerospike-4", spec.GetProfile())
	}
	profile := operator.Profile()
	picks, err := c.selector(spec.GetSelector())
	defaults := onTree(profile.Apply)
	defaults.accepts, defaults.picks, defaults.extent = profile.Accepts, picks, allButKind
	defaults.reach = wholeResources
	conclude := func(t *tally) ([]*krmdv1.Outcome, error) {
		if t.failure == nil && t.matched(0) == 0 {
			c.Log.Addf(fault.NoMatch, "the profile %s applies to none of the selected resources", spec.GetProfile())
		}
		return inTotal(t)
	}
	return c.editingStep(conclude, defaults), err
}

package pipeline

import (
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/aerospike"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/edit"
	"github.com/krmd/krmd/service/internal/fault"
)

// DefaultsSpec is an ApplyDefaults request or step.
type DefaultsSpec interface {
	GetProfile() string
	GetSelector() *krmdv1.Selector
}

func profile(name string) (edit.Action, error) {
	if name == "aerospike" {
		return aerospike.Profile(), nil
	}
	return edit.Action{}, fault.Request("the profile %q is unknown; use aerospike", name)
}

// ApplyDefaults returns the step that applies a profile to the kinds that it knows.
func (k *Compiler) ApplyDefaults(spec DefaultsSpec) (Step, error) {
	action, err := profile(spec.GetProfile())
	if err != nil {
		return nil, err
	}
	picks, err := k.selector(spec.GetSelector())
	return func(list *document.List) ([]*krmdv1.Outcome, error) {
		t, err := applyOne(list, targeted{action, picks})
		if err != nil {
			return nil, err
		}
		if t.byAny.matched.Load() == 0 {
			k.Budget.Warnf("the profile %s applies to none of the selected resources", spec.GetProfile())
		}
		return t.total(), nil
	}, err
}

package transform

import (
	"cmp"
	"strings"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
)

// Planner is a checked step that changes identities. blame says that an error is about the resource at an index.
type Planner func(b *budget.Budget, resources []Resource, blame func(index int, err error) error) (*Plan, error)

type renaming struct{ name, prefix, suffix string }

// Rename checks a rename.
func Rename(spec *krmdv1.RenameStep) (Planner, error) {
	r := renaming{spec.GetName(), spec.GetPrefix(), spec.GetSuffix()}
	rule := loosestRule()
	switch {
	case r == renaming{}:
		return nil, fault.Request("rename needs a name, or a prefix or a suffix")
	case r.name != "" && r.prefix+r.suffix != "":
		return nil, fault.Request("give a name, or a prefix and a suffix, not both")
	case !rule.allows(r.apply("a")):
		return nil, fault.Request("a name must be at most %d %s", rule.longest, rule.form)
	}
	return r.plan, nil
}

func (r renaming) apply(name string) string { return cmp.Or(r.name, r.prefix+name+r.suffix) }

func (r renaming) isFor(resource Resource) bool {
	return resource.Selected && (r.name != "" || resource.Name != "" && !hasTiedName(resource))
}

// hasTiedName reports whether Kubernetes ties a resource's name to something else, so that it takes no prefix or suffix.
func hasTiedName(r Resource) bool {
	switch kindOf(r.ID) {
	case groupKind{"", "Namespace"},
		groupKind{"apiextensions.k8s.io", "CustomResourceDefinition"}, // its plural and group
		groupKind{"apiregistration.k8s.io", "APIService"},             // its version and group
		groupKind{"internal.apiserver.k8s.io", "StorageVersion"},      // a group and a resource
		groupKind{"storage.k8s.io", "CSIDriver"},                      // what the driver calls itself
		groupKind{"storage.k8s.io", "CSINode"},                        // its node
		groupKind{"", "Node"},                                         // what the kubelet calls itself
		groupKind{"networking.k8s.io", "IPAddress"}:                   // the address
		return true
	case groupKind{"certificates.k8s.io", "ClusterTrustBundle"}:
		// It begins with its signer's name, if it has one.
		return strings.Contains(r.Name, ":")
	case groupKind{"", "ServiceAccount"}:
		// Pods that name no account get this one.
		return r.Name == "default"
	case groupKind{"", "ConfigMap"}:
		return r.Name == "kube-root-ca.crt"
	case groupKind{"", "Secret"}:
		return r.Namespace == "kube-system" && strings.HasPrefix(r.Name, "bootstrap-token-")
	}
	return false
}

func (r renaming) plan(b *budget.Budget, resources []Resource, blame func(int, error) error) (*Plan, error) {
	p := newPlan(resources)
	previous := 0
	for i, resource := range resources {
		if !r.isFor(resource) {
			continue
		}
		p.Matched++
		if r.name != "" && p.Matched > 1 {
			return nil, blame(i, apierror.Newf(apierror.Conflict,
				"the selector matches %s too, and only one resource can take a name; narrow it, or give a prefix or a suffix", resources[previous].ID))
		}
		previous = i
		name := r.apply(resource.Name)
		if err := cmp.Or(r.check(resource), b.Reserve(len(name)), b.Err()); err != nil {
			return nil, blame(i, err)
		}
		if name != resource.Name {
			p.changes[i].name = name
		}
	}
	return p, p.index(b)
}

// check refuses a new name that Kubernetes would refuse, unless the fault lies in the old one.
func (r renaming) check(resource Resource) error {
	rule := ruleFor(kindOf(resource.ID))
	if rule.allows(r.apply(resource.Name)) || !rule.allows(resource.Name) && rule.allows(r.apply("a")) {
		return nil
	}
	return fault.Request("its new name would not be valid: it must be at most %d %s", rule.longest, rule.form)
}

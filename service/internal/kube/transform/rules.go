package transform

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// inRule follows the names in a rule of RBAC, for the kinds that the rule is about.
func (f follower) inRule(rule *yaml.Node, key string) (*yaml.Node, error) {
	kinds := f.kindsInRule(rule)
	old := tree.Get(rule, key)
	names, err := f.eachElement(old, func(written *yaml.Node) (*yaml.Node, error) {
		var agreed *target
		for _, kind := range kinds {
			found, exists := f.plan.find(f.from, kind, "", tree.ScalarText(written))
			if !exists {
				continue
			}
			if found.ambiguous && f.plan.destination == "" || agreed != nil && agreed.name != found.name {
				f.reportAmbiguous(written)
				return written, nil
			}
			if !found.ambiguous && f.namespaceToWrite(reference{}, "", found) != "" {
				f.reportSeparated(kind, written)
			}
			agreed = &found
		}
		if agreed == nil || agreed.name == "" {
			return written, nil
		}
		name := tree.String(agreed.name)
		return name, f.Charge(f.Weigh(name))
	})
	if err != nil || names == old {
		return rule, err
	}
	return f.overlay(rule, tree.Map(tree.F(key, names)))
}

func (f follower) kindsInRule(rule *yaml.Node) []groupKind {
	groups, resources := map[string]bool{}, map[string]bool{}
	for _, group := range tree.Elements(tree.Get(rule, "apiGroups")) {
		groups[tree.Text(group)] = true
	}
	for _, resource := range tree.Elements(tree.Get(rule, "resources")) {
		whole, _, _ := strings.Cut(tree.Text(resource), "/")
		resources[whole] = true
	}
	var kinds []groupKind
	for _, known := range f.plan.ruleKinds {
		kind := parseKind(known.kind)
		if (resources[known.resource] || resources["*"]) && (groups[kind.group] || groups["*"] || len(groups) == 0) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

package transform

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

// Labels is a checked SetLabels.
type Labels struct {
	entries              *yaml.Node
	values               map[string]string
	templates, selectors bool
}

// SetLabels checks labels, and where they are to go.
func SetLabels(b *budget.Budget, spec *krmdv1.SetLabels) (Labels, error) {
	values := spec.GetLabels()
	if len(values) == 0 {
		return Labels{}, fault.Request("setLabels needs at least one label")
	}
	var fields []tree.Field
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if err := checkLabel(key, values[key]); err != nil {
			return Labels{}, err
		}
		if err := b.Reserve(2 * budget.NodeBytes); err != nil {
			return Labels{}, err
		}
		if err := b.Err(); err != nil {
			return Labels{}, err
		}
		fields = append(fields, tree.F(key, tree.String(values[key])))
	}
	return Labels{tree.Map(fields...), values, spec.GetTemplates() || spec.GetSelectors(), spec.GetSelectors()}, nil
}

func checkLabel(key, value string) error {
	const form = "at most 63 letters, digits, dashes, underscores and dots, with a letter or digit at each end"
	if len(content.IsLabelKey(filledIn(key))) > 0 {
		return fault.Request("the label %.320q must be %s, after an optional prefix such as example.org/", key, form)
	}
	if len(content.IsLabelValue(filledIn(value))) > 0 {
		return fault.Request("the value of the label %.320q must be empty, or %s", key, form)
	}
	return nil
}

// Action returns the action that labels a resource of this identity.
func (l Labels) Action(id krm.ID) edit.Action {
	return rewriting(func(w walker, root *yaml.Node) (*yaml.Node, error) {
		root, err := w.write(root, l.entries, yaml.MetadataField, yaml.LabelsField)
		if err != nil || !l.templates || !MayHavePods(id) {
			return root, err
		}
		return labeler{w, l}.inResource(kindOf(id), root)
	})
}

type labeler struct {
	walker
	Labels
}

func (l labeler) inResource(kind groupKind, root *yaml.Node) (*yaml.Node, error) {
	switch kind {
	case groupKind{"", "Service"}:
		return l.inSelector(root, "spec", "selector")
	case groupKind{"policy", "PodDisruptionBudget"}:
		return l.inLabelSelector(root, "spec", "selector")
	case groupKind{"", "PodTemplate"}:
		return l.inTemplate(root, "template")
	case groupKind{"", "ReplicationController"}:
		l.checkSelector(tree.Get(root, "spec", "selector"))
		root, err := l.inTemplate(root, "spec", "template")
		if err != nil {
			return nil, err
		}
		return l.inSelector(root, "spec", "selector")
	case groupKind{"batch", "CronJob"}:
		return l.inJobTemplate(root, "spec", "jobTemplate")
	case groupKind{"apps", "Deployment"}, groupKind{"apps", "ReplicaSet"}, groupKind{"apps", "DaemonSet"},
		groupKind{"apps", "StatefulSet"}, groupKind{"batch", "Job"}:
		return l.inWorkload(root, "spec")
	}
	return l.everyMapping("", root, l.inCustomKind)
}

// inCustomKind knows a pod template by its containers, since other things are called template too.
func (l labeler) inCustomKind(key string, m *yaml.Node) (*yaml.Node, error) {
	switch {
	case hasContainers(tree.Get(m, "template", "spec")):
		return l.inWorkload(m)
	case key == "jobTemplate" && hasContainers(tree.Get(m, "spec", "template", "spec")):
		return l.inTemplate(m)
	case strings.HasSuffix(key, "Template") && hasContainers(tree.Get(m, "spec")):
		return l.inTemplate(m)
	}
	return m, nil
}

func hasContainers(spec *yaml.Node) bool {
	return tree.IsList(tree.Get(spec, "containers")) || tree.IsList(tree.Get(spec, "initContainers"))
}

func below(keys []string, more ...string) []string { return slices.Concat(keys, more) }

func (l labeler) inJobTemplate(n *yaml.Node, at ...string) (*yaml.Node, error) {
	n, err := l.inTemplate(n, at...)
	if err != nil {
		return nil, err
	}
	return l.inWorkload(n, below(at, "spec")...)
}

// inWorkload labels a pod template, and the selector beside it.
func (l labeler) inWorkload(n *yaml.Node, at ...string) (*yaml.Node, error) {
	if tree.IsMap(tree.Get(n, below(at, "template")...)) {
		l.checkSelector(tree.Get(n, below(at, "selector", "matchLabels")...))
	}
	n, err := l.inTemplate(n, below(at, "template")...)
	if err != nil {
		return nil, err
	}
	return l.inLabelSelector(n, below(at, "selector")...)
}

func (l labeler) inTemplate(n *yaml.Node, at ...string) (*yaml.Node, error) {
	if !tree.IsMap(tree.Get(n, at...)) {
		return n, nil
	}
	return l.write(n, l.entries, below(at, yaml.MetadataField, yaml.LabelsField)...)
}

// inSelector narrows a selector that is a plain mapping of labels. An empty one means that there is none.
func (l labeler) inSelector(n *yaml.Node, at ...string) (*yaml.Node, error) {
	if !l.selectors || len(tree.Pairs(tree.Get(n, at...))) == 0 {
		return n, nil
	}
	return l.write(n, l.entries, at...)
}

// inLabelSelector narrows a selector of matchLabels and matchExpressions. An empty one is meant for all pods.
func (l labeler) inLabelSelector(n *yaml.Node, at ...string) (*yaml.Node, error) {
	if l.selectors && len(tree.Elements(tree.Get(n, below(at, "matchExpressions")...))) > 0 {
		return l.write(n, l.entries, below(at, "matchLabels")...)
	}
	return l.inSelector(n, below(at, "matchLabels")...)
}

// checkSelector reports a selector that stays as it is, and so no longer matches its template.
func (l labeler) checkSelector(selector *yaml.Node) {
	if l.selectors {
		return
	}
	for key, old := range tree.Fields(selector) {
		if value, isSet := l.values[key]; isSet && value != tree.Spelling(old) {
			finding := fault.Findingf(fault.BrokenReference, "its selector has another value for the label %s than its template now has; label the selectors too", key)
			l.Report(finding.At("", old.Line))
		}
	}
}

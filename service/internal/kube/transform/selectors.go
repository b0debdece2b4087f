package transform

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

// Pods holds the labels that the pods of a list have before a SetLabels, so that selectors can follow those that change.
type Pods struct {
	labels Labels
	// relabelled and kept index the pods that the edit is for, and the others.
	relabelled, kept podIndex
	// replaced holds the labels that some pod loses.
	replaced map[label]bool
}

type label struct{ key, value string }

// A pod's namespace and folder are indexed as if they were labels. No real key begins with a slash.
const podNamespace, podFolder = "/namespace", "/folder"

// podIndex holds the labels of pods, under each of them.
type podIndex map[label][]map[string]string

// NewPods returns an empty Pods.
func (l Labels) NewPods() *Pods { return &Pods{l, podIndex{}, podIndex{}, map[label]bool{}} }

// MayMakePods reports whether Add might find anything in a resource. mayContain reports whether its text might have a word.
func MayMakePods(id krm.ID, mayContain func(word string) bool) bool {
	return MayHavePods(id) && (kindOf(id) == groupKind{"", "Pod"} || mayContain("emplate"))
}

// MaySelectPods is MayMakePods for Follow.
func MaySelectPods(id krm.ID, mayContain func(word string) bool) bool {
	return MayHavePods(id) && mayContain("elector")
}

// Add takes note of the pods of a resource. It keeps none of its nodes.
func (p *Pods) Add(memory budget.Reserver, r Resource, root *yaml.Node) error {
	index := p.kept
	if r.Selected {
		index = p.relabelled
	}
	for _, pod := range podsIn(kindOf(r.ID), root) {
		labels := textsOf(tree.Get(pod, yaml.MetadataField, yaml.LabelsField))
		labels[podNamespace], labels[podFolder] = r.Namespace, path.Dir(r.File)
		if err := memory.Reserve(len(labels) * budget.PodLabelBytes); err != nil {
			return err
		}
		for key, value := range labels {
			index[label{key, value}] = append(index[label{key, value}], labels)
			if given, isSet := p.labels.values[key]; isSet && r.Selected && given != value {
				p.replaced[label{key, value}] = true
			}
		}
	}
	return nil
}

// LoseLabels reports whether some pod gets another value for a label that it had.
func (p *Pods) LoseLabels() bool { return len(p.replaced) > 0 }

// podsIn returns the pods and pod templates that a SetLabels labels in a resource.
func podsIn(kind groupKind, root *yaml.Node) []*yaml.Node {
	switch {
	case kind == groupKind{"", "Pod"}:
		return []*yaml.Node{root}
	case kind == groupKind{"", "PodTemplate"}:
		return []*yaml.Node{tree.Get(root, "template")}
	case kind == groupKind{"batch", "CronJob"}:
		return []*yaml.Node{tree.Get(root, "spec", "jobTemplate", "spec", "template")}
	case kind.group == "" || kind.group == "apps" || kind.group == "batch":
		return []*yaml.Node{tree.Get(root, "spec", "template")}
	}
	return appendTemplates(nil, "", root)
}

func appendTemplates(found []*yaml.Node, key string, n *yaml.Node) []*yaml.Node {
	if (key == "template" || strings.HasSuffix(key, "Template")) && hasContainers(tree.Get(n, "spec")) {
		return append(found, n)
	}
	for _, element := range tree.Elements(n) {
		found = appendTemplates(found, key, element)
	}
	for inner, value := range tree.Fields(n) {
		found = appendTemplates(found, inner, value)
	}
	return found
}

func textsOf(m *yaml.Node) map[string]string {
	texts := map[string]string{}
	for key, value := range tree.Fields(m) {
		texts[key] = tree.ScalarText(value)
	}
	return texts
}

// has reports whether some pod has all the wanted labels and passes a test. It looks only at those with the rarest label.
func (index podIndex) has(wanted map[string]string, passes func(pod map[string]string) bool) bool {
	var fewest []map[string]string
	for key, value := range wanted {
		pods := index[label{key, value}]
		if len(pods) == 0 {
			return false
		}
		if fewest == nil || len(pods) < len(fewest) {
			fewest = pods
		}
	}
	return slices.ContainsFunc(fewest, func(pod map[string]string) bool {
		for key, value := range wanted {
			if had, isSet := pod[key]; !isSet || had != value {
				return false
			}
		}
		return passes(pod)
	})
}

// Follow returns the action that gives the selectors of a resource the new values of the pods that they matched.
func (p *Pods) Follow(r Resource) edit.Action {
	return rewriting(func(w walker, root *yaml.Node) (*yaml.Node, error) {
		kind := kindOf(r.ID)
		return w.everyMapping("", root, func(_ string, holder *yaml.Node) (*yaml.Node, error) {
			return w.eachValue(holder, func(key string, value *yaml.Node) (*yaml.Node, error) {
				if !selectsPods(kind, key, holder) || !tree.IsMap(value) {
					return value, nil
				}
				s := podSelector{walker: w, Pods: p, folder: path.Dir(r.File)}
				if r.Namespace != "" && tree.Get(holder, "namespaceSelector") == nil && tree.Get(holder, "namespaces") == nil {
					s.namespace = r.Namespace
				}
				return s.follow(kind, key, value)
			})
		})
	})
}

// selectsPods reports whether a key of a mapping holds a selector of pods. A workload's own is left to SetLabels.
func selectsPods(kind groupKind, key string, holder *yaml.Node) bool {
	switch key {
	case "podSelector", "endpointSelector", "workloadSelector":
		return true
	case "labelSelector":
		return tree.Get(holder, "topologyKey") != nil
	case "selector":
		isMeshPolicy := strings.HasSuffix(kind.group, ".istio.io")
		return isMeshPolicy || slices.Contains([]groupKind{{"", "Service"}, {"policy", "PodDisruptionBudget"}, {"monitoring.coreos.com", "PodMonitor"}}, kind)
	}
	return false
}

// podSelector rewrites one selector.
type podSelector struct {
	walker
	*Pods
	// namespace is empty if the pods may be in any.
	namespace, folder string
	wanted            map[string]string
	expressions       []*yaml.Node
}

func (s podSelector) follow(kind groupKind, key string, selector *yaml.Node) (*yaml.Node, error) {
	if kind == (groupKind{"", "Service"}) || kind == (groupKind{"networking.istio.io", "Gateway"}) {
		s.wanted = textsOf(selector)
		return s.inLabels(selector)
	}
	labelsKey := "matchLabels"
	if key == "workloadSelector" && tree.Get(selector, labelsKey) == nil {
		labelsKey = yaml.LabelsField
	}
	s.wanted, s.expressions = textsOf(tree.Get(selector, labelsKey)), tree.Elements(tree.Get(selector, "matchExpressions"))
	selector, err := s.under(selector, labelsKey, s.inLabels)
	if err != nil {
		return nil, err
	}
	return s.under(selector, "matchExpressions", func(list *yaml.Node) (*yaml.Node, error) { return s.eachElement(list, s.inExpression) })
}

func (s podSelector) inLabels(labels *yaml.Node) (*yaml.Node, error) {
	return s.eachValue(labels, s.inValue)
}

func (s podSelector) inExpression(expression *yaml.Node) (*yaml.Node, error) {
	key := tree.ScalarText(tree.Get(expression, "key"))
	return s.under(expression, "values", func(values *yaml.Node) (*yaml.Node, error) {
		return s.eachElement(values, func(value *yaml.Node) (*yaml.Node, error) { return s.inValue(key, value) })
	})
}

// inValue follows one value of a label, whether the selector asks for it or rules it out.
func (s podSelector) inValue(key string, written *yaml.Node) (*yaml.Node, error) {
	old := label{key, tree.ScalarText(written)}
	if !s.replaced[old] {
		return written, nil
	}
	wanted := maps.Clone(s.wanted)
	wanted[key] = old.value
	changes, stays := s.reaches(s.relabelled, key, wanted), s.reaches(s.kept, key, wanted)
	if changes && stays {
		// Two overlays may have the same pods. Then those in the selector's own folder count.
		wanted[podFolder] = s.folder
		changes, stays = s.reaches(s.relabelled, key, wanted), s.reaches(s.kept, key, wanted)
		if changes == stays {
			finding := fault.Findingf(fault.BrokenReference, "a selector matches several pods, of which only some get another value for the label %s; label them all", key)
			s.Report(finding.At("", written.Line))
			return written, nil
		}
	}
	if !changes {
		return written, nil
	}
	value := tree.String(s.labels.values[key])
	return value, cmp.Or(s.Charge(s.Weigh(value)), s.Budget.Err())
}

// reaches reports whether the selector is about some pod of an index, whatever its expressions say of one key.
func (s podSelector) reaches(index podIndex, key string, wanted map[string]string) bool {
	passes := func(pod map[string]string) bool {
		return !slices.ContainsFunc(s.expressions, func(e *yaml.Node) bool { return tree.ScalarText(tree.Get(e, "key")) != key && !holds(e, pod) })
	}
	if s.namespace == "" {
		return index.has(wanted, passes)
	}
	// A pod that names no namespace may be deployed to this one.
	return slices.ContainsFunc([]string{s.namespace, ""}, func(namespace string) bool {
		wanted[podNamespace] = namespace
		return index.has(wanted, passes)
	})
}

func holds(expression *yaml.Node, pod map[string]string) bool {
	value, isSet := pod[tree.ScalarText(tree.Get(expression, "key"))]
	isListed := isSet && slices.ContainsFunc(tree.Elements(tree.Get(expression, "values")), func(n *yaml.Node) bool { return tree.ScalarText(n) == value })
	switch tree.Text(tree.Get(expression, "operator")) {
	case "In":
		return isListed
	case "NotIn":
		return !isListed
	case "DoesNotExist":
		return !isSet
	}
	return isSet
}

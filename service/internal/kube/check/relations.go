package check

import (
	"slices"

	"github.com/krmd/krmd/service/internal/fault"
)

// relation checks how the fields of a mapping agree. It has to allow for values of the wrong type, and for those that stand in.
type relation func(w *walk, p *place)

// relations returns those that rules.yaml may name.
func relations() map[string]relation {
	return map[string]relation{
		"selector-matches-template": selectorMatchesTemplate,
		"mounts-have-volumes":       mountsHaveVolumes,
	}
}

// selectorMatchesTemplate is for the spec of a workload.
func selectorMatchesTemplate(w *walk, spec *place) {
	selector := spec.field("selector")
	labels, isKnown := knownLabels(spec.field("template", "metadata", "labels"))
	if !isKnown {
		return
	}
	fits := true
	for label := range selector.field("matchLabels").entries() {
		fits = fits && (standsIn(label.key) || labels.has(label.key, label))
	}
	for term := range selector.field("matchExpressions").entries() {
		fits = fits && labels.meet(term)
	}
	if !fits {
		w.reportf(selector, "does not match the labels of the template")
	}
}

// labelSet holds the labels of a template by their keys.
type labelSet map[string]*place

// knownLabels returns false if a placeholder hides which labels there are.
func knownLabels(p *place) (labelSet, bool) {
	labels := labelSet{}
	for label := range p.entries() {
		if standsIn(label.key) {
			return nil, false
		}
		labels[label.key] = label
	}
	return labels, !p.standsIn() && !p.parent.standsIn() && !p.parent.parent.standsIn()
}

func (l labelSet) has(key string, value *place) bool {
	label := l[key]
	return label != nil && (label.text() == value.text() || label.standsIn() || value.standsIn())
}

func (l labelSet) meet(term *place) bool {
	key, values := term.field("key"), slices.Collect(term.field("values").entries())
	label := l[key.text()]
	switch operator := term.field("operator").text(); {
	case key.standsIn(), term.field("values").standsIn():
		return true
	case operator == "In":
		return slices.ContainsFunc(values, func(value *place) bool { return l.has(key.text(), value) })
	case operator == "NotIn":
		return label == nil || !slices.ContainsFunc(values, func(value *place) bool { return value.text() == label.text() })
	case operator == "Exists":
		return label != nil
	case operator == "DoesNotExist":
		return label == nil
	}
	return true
}

// mountsHaveVolumes is for the spec of a pod. In a StatefulSet, its claims count as volumes.
func mountsHaveVolumes(w *walk, pod *place) {
	volumes := pod.field("volumes")
	names, isKnown := map[string]bool{}, !volumes.standsIn()
	note := func(name *place) {
		names[name.text()] = true
		isKnown = isKnown && !name.standsIn()
	}
	for volume := range volumes.entries() {
		note(volume.field("name"))
	}
	if workload := pod.parent.parent; workload != nil {
		for claim := range workload.field("volumeClaimTemplates").entries() {
			note(claim.field("metadata", "name"))
		}
	}
	if !isKnown || w.subject.mayRewrite(volumes) || w.subject.mayRewrite(pod.field("volumeClaimTemplates")) {
		return
	}
	for _, list := range []string{"initContainers", "containers"} {
		for container := range pod.field(list).entries() {
			for _, mount := range slices.Concat(slices.Collect(container.field("volumeMounts").entries()), slices.Collect(container.field("volumeDevices").entries())) {
				if name := mount.field("name"); name.isSet() && !name.standsIn() && !names[name.text()] {
					w.add(fault.InvalidValue, name, "names no volume of the pod", false)
				}
			}
		}
	}
}

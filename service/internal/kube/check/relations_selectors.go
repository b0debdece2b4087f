package check

import (
	"slices"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

// selectorHasTerms is for the selector of a workload, which may not select every pod.
func selectorHasTerms(w *walk, selector *place) {
	labels, expressions := selector.field("matchLabels"), selector.field("matchExpressions")
	if w.knows(labels, expressions) && len(tree.Pairs(labels.value)) == 0 && !expressions.isSet() {
		w.report(fault.MissingField, selector, "needs an entry in matchLabels or matchExpressions")
	}
}

// selectorMatchesTemplate is for the spec of a workload.
func selectorMatchesTemplate(w *walk, spec *place) {
	selector := spec.field("selector")
	labels, isKnown := knownLabels(spec.field("template", "metadata", "labels"))
	if !isKnown || w.subject.mayRewrite(spec.field("template", "metadata", "labels")) {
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

// labelsMatchTemplate is for the spec of a ReplicationController, whose selector is a mapping of labels.
func labelsMatchTemplate(w *walk, spec *place) {
	ofTemplate := spec.field("template", "metadata", "labels")
	labels, isKnown := knownLabels(ofTemplate)
	if !isKnown || w.subject.mayRewrite(ofTemplate) {
		return
	}
	for label := range spec.field("selector").entries() {
		if !standsIn(label.key) && !labels.has(label.key, label) {
			w.reportf(label.parent, "does not match the labels of the template")
			return
		}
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
	return labels, !isHidden(p)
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

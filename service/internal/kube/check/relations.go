package check

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/krmd/krmd/service/internal/tree"
)

// relation checks how the parts of a mapping or a list agree, in a time that is linear in their size.
// It has to allow for values of the wrong type, for those that stand in, and for those that a build may rewrite.
type relation func(w *walk, p *place)

// relations returns those that rules.yaml may name.
func relations() map[string]relation {
	return map[string]relation{
		"selector-matches-template": selectorMatchesTemplate,
		"selector-has-terms":        selectorHasTerms,
		"labels-match-template":     labelsMatchTemplate,

		"deadline-follows-readiness": deadlineFollowsReadiness,
		"deployment-can-roll":        deploymentCanRoll,
		"daemon-set-rolls-one-way":   daemonSetRollsOneWay,
		"job-name-fits-label":        jobNameFitsLabel,
		"exit-codes-name-containers": exitCodesNameContainers,
		"failures-fit-completions":   failuresFitCompletions,
		"replicas-in-order":          replicasInOrder,
		"priority-is-for-users":      priorityIsForUsers,

		"containers-differ":       containersDiffer,
		"claims-are-declared":     claimsAreDeclared,
		"host-ports-are-free":     hostPortsAreFree,
		"sleep-fits-grace-period": sleepFitsGracePeriod,
		"has-profile":             hasProfile,

		"mounts-have-volumes":       mountsHaveVolumes,
		"propagation-is-privileged": propagationIsPrivileged,
		"projected-paths-differ":    projectedPathsDiffer,
		"single-pod-mode-is-alone":  singlePodModeIsAlone,

		"requests-fit-limits": requestsFitLimits,
		"limits-in-order":     limitsInOrder,

		"annotations-fit":    annotationsFit,
		"data-fits":          dataFits,
		"config-keys-differ": configKeysDiffer,
		"secret-suits-type":  secretSuitsType,

		"ports-are-named":       portsAreNamed,
		"service-ports-differ":  servicePortsDiffer,
		"port-range-in-order":   portRangeInOrder,
		"exceptions-lie-within": exceptionsLieWithin,

		"wildcard-is-alone":           wildcardIsAlone,
		"has-known-review-version":    hasKnownReviewVersion,
		"named-for-version-and-group": namedFor("version"),
		"named-for-plural-and-group":  namedFor("names", "plural"),
		"one-version-is-stored":       oneVersionIsStored,
		"schema-is-structural":        schemaIsStructural,
	}
}

// finders returns those that rules.yaml may name.
func finders() map[string]finder { return map[string]finder{"claimed-volumes": claimedVolumes} }

func fieldsNamed(keys []string) finder {
	return func(p *place) (found []*place) {
		for _, key := range keys {
			if field := p.field(key); field.first != nil {
				found = append(found, field)
			}
		}
		return found
	}
}

// isHidden reports whether a placeholder or ciphertext stands for a place, or for something that would hold it.
func isHidden(p *place) bool {
	for p.value == nil && p.parent != nil {
		p = p.parent
	}
	return p.standsIn()
}

// knows reports whether the cluster will get what the resource has at some places, or lacks there.
func (w *walk) knows(places ...*place) bool {
	return !slices.ContainsFunc(places, func(p *place) bool { return isHidden(p) || w.subject.mayRewrite(p) })
}

// number returns the number at a place, if there is one and the cluster will get it.
func (w *walk) number(p *place) (_ float64, isKnown bool) {
	if tree.TypeOf(p.value) != tree.NumberType || !w.knows(p) {
		return 0, false
	}
	return tree.Float(p.value), true
}

// numberOr is number for a field with a default.
func (w *walk) numberOr(p *place, fallback float64) (_ float64, isKnown bool) {
	if tree.IsUnset(p.value) {
		return fallback, w.knows(p)
	}
	return w.number(p)
}

// amount is number for a quantity, which the server rounds up to thousandths.
func (w *walk) amount(p *place) (_ resource.Quantity, isKnown bool) {
	if !p.isSet() || !tree.IsScalar(p.value) || !w.knows(p) {
		return resource.Quantity{}, false
	}
	quantity, isRead := quantityOf(p.value)
	quantity.RoundUp(resource.Milli)
	return quantity, isRead
}

// entriesOf returns the entries of the collections under a chain of keys in each of some places.
func entriesOf(places []*place, keys ...string) (all []*place) {
	for _, p := range places {
		all = slices.AppendSeq(all, p.field(keys...).entries())
	}
	return all
}

// hasPlaceholderKey reports whether one of some entries may turn out to have any key.
func hasPlaceholderKey(entries map[string]*place) bool {
	for key := range entries {
		if standsIn(key) {
			return true
		}
	}
	return false
}

// nameSet holds the names that a reference may have.
type nameSet struct {
	names map[string]bool
	// isOpen is whether a placeholder may stand for any other name.
	isOpen bool
}

// namesOf returns the names under a chain of keys in each of some elements.
func namesOf(elements []*place, keys ...string) nameSet {
	set := nameSet{names: map[string]bool{}}
	for _, element := range elements {
		name := element.field(keys...)
		set.names[name.text()] = true
		set.isOpen = set.isOpen || isHidden(name)
	}
	return set
}

func (s nameSet) lacks(name *place) bool {
	return name.isSet() && !name.standsIn() && !s.isOpen && !s.names[name.text()]
}

// reportRepeats reports each value that an earlier place has too.
func (w *walk) reportRepeats(places []*place, problem string) {
	isTaken := map[string]bool{}
	for _, p := range places {
		if p.text() == "" || p.standsIn() {
			continue
		}
		if isTaken[p.text()] {
			w.reportf(p, "%s", problem)
		}
		isTaken[p.text()] = true
	}
}

// fieldOfEach returns the place under a key in each of some places.
func fieldOfEach(places []*place, key string) []*place {
	fields := make([]*place, len(places))
	for i, p := range places {
		fields[i] = p.field(key)
	}
	return fields
}

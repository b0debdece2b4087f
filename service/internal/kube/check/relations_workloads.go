package check

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/krmd/krmd/service/internal/tree"
)

// deadlineFollowsReadiness is for the spec of a Deployment.
func deadlineFollowsReadiness(w *walk, spec *place) {
	const defaultDeadline = 600
	field := spec.field("progressDeadlineSeconds")
	deadline, hasDeadline := w.numberOr(field, defaultDeadline)
	readiness, hasReadiness := w.numberOr(spec.field("minReadySeconds"), 0)
	if hasDeadline && hasReadiness && deadline <= readiness {
		w.reportf(field, "must be more than minReadySeconds, and is %d unless it is set", defaultDeadline)
	}
}

// isNoPods reports whether a number or a percentage of pods is written as zero.
func isNoPods(p *place) bool {
	digits := strings.TrimSuffix(p.text(), "%")
	return digits != "" && strings.Trim(digits, "0") == ""
}

// deploymentCanRoll is for a rolling update whose two numbers have defaults above zero.
func deploymentCanRoll(w *walk, update *place) {
	surge, unavailable := update.field("maxSurge"), update.field("maxUnavailable")
	if w.knows(surge, unavailable) && isNoPods(surge) && isNoPods(unavailable) {
		w.reportf(unavailable, "may not be 0 when maxSurge is 0")
	}
}

// daemonSetRollsOneWay is for a rolling update that by default has no surge, and one pod unavailable.
func daemonSetRollsOneWay(w *walk, update *place) {
	surge, unavailable := update.field("maxSurge"), update.field("maxUnavailable")
	surges := surge.isSet() && !isNoPods(surge)
	if w.knows(surge, unavailable) && surges != isNoPods(unavailable) {
		w.reportf(update, "must have either maxSurge or maxUnavailable above 0, and not both; maxUnavailable is 1 unless it is set")
	}
}

// jobNameFitsLabel is for a Job, whose name the server puts in a label unless the selector is manual.
func jobNameFitsLabel(w *walk, job *place) {
	name, manual := job.field("metadata", "name"), job.field("spec", "manualSelector")
	if w.knows(name, manual) && !tree.IsTrue(manual.value) && len(name.text()) > validation.LabelValueMaxLength {
		w.reportf(name, "must have at most %d characters", validation.LabelValueMaxLength)
	}
}

// exitCodesNameContainers is for the spec of a Job.
func exitCodesNameContainers(w *walk, spec *place) {
	rules, pod := spec.field("podFailurePolicy", "rules"), spec.field("template", "spec")
	if !rules.isSet() || !w.knows(pod.field("containers"), pod.field("initContainers")) {
		return
	}
	containers := namesOf(containersOf(pod), "name")
	for rule := range rules.entries() {
		if name := rule.field("onExitCodes", "containerName"); containers.lacks(name) {
			w.reportf(name, "names no container of the pod")
		}
	}
}

// failuresFitCompletions is for the spec of a Job.
func failuresFitCompletions(w *walk, spec *place) {
	field := spec.field("maxFailedIndexes")
	failures, hasFailures := w.number(field)
	completions, hasCompletions := w.number(spec.field("completions"))
	if hasFailures && hasCompletions && failures > completions {
		w.reportf(field, "must be at most completions")
	}
}

// replicasInOrder is for the spec of a HorizontalPodAutoscaler.
func replicasInOrder(w *walk, spec *place) {
	least, hasLeast := w.number(spec.field("minReplicas"))
	most, hasMost := w.number(spec.field("maxReplicas"))
	if hasLeast && hasMost && most > 0 && most < least {
		w.reportf(spec.field("maxReplicas"), "must be at least minReplicas")
	}
	metrics := spec.field("metrics")
	needsNoPods := func(kind *place) bool { return isHidden(kind) || kind.text() == "Object" || kind.text() == "External" }
	// In version 1, other metrics than that of the CPU are in an annotation.
	hasAllMetrics := w.knows(metrics) && versionOf(w.subject.ID) != "v1"
	if hasLeast && least == 0 && hasAllMetrics && !slices.ContainsFunc(fieldOfEach(metrics.elements(), "type"), needsNoPods) {
		w.reportf(spec.field("minReplicas"), "may be 0 only with a metric of the type Object or External")
	}
}

// priorityIsForUsers is for a PriorityClass.
func priorityIsForUsers(w *walk, class *place) {
	const highest = 1_000_000_000
	name := class.field("metadata", "name")
	if !w.knows(name) || name.text() == "system-node-critical" || name.text() == "system-cluster-critical" {
		return
	}
	if strings.HasPrefix(name.text(), "system-") {
		w.reportf(name, "may not begin with system-")
	}
	if value, isKnown := w.number(class.field("value")); isKnown && value > highest {
		w.reportf(class.field("value"), "must be at most %d", highest)
	}
}

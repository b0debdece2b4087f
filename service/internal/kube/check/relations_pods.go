package check

import (
	"slices"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

// The relations of this file are for the spec of a pod, unless they say otherwise.

func containersOf(pod *place) []*place {
	return slices.AppendSeq(pod.field("containers").elements(), pod.field("initContainers").entries())
}

func containersDiffer(w *walk, pod *place) {
	w.reportRepeats(fieldOfEach(containersOf(pod), "name"), "repeats the name of another container")
}

func claimsAreDeclared(w *walk, pod *place) {
	claims := pod.field("resourceClaims")
	if !w.knows(claims) {
		return
	}
	declared := namesOf(claims.elements(), "name")
	for _, claim := range entriesOf(containersOf(pod), "resources", "claims") {
		if name := claim.field("name"); declared.lacks(name) {
			w.reportf(name, "names none of the pod's resourceClaims")
		}
	}
}

func hostPortsAreFree(w *walk, pod *place) {
	ports := entriesOf(pod.field("containers").elements(), "ports")
	w.reportRepeatedPorts(ports, "hostPort")
	if network := pod.field("hostNetwork"); !tree.IsTrue(network.value) || !w.knows(network) {
		return
	}
	for _, port := range ports {
		outer, hasOuter := w.number(port.field("hostPort"))
		inner, hasInner := w.number(port.field("containerPort"))
		if hasOuter && hasInner && outer != 0 && outer != inner {
			w.reportf(port.field("hostPort"), "must be the same as containerPort in the host's network")
		}
	}
}

func sleepFitsGracePeriod(w *walk, pod *place) {
	const defaultPeriod = 30
	period, isKnown := w.numberOr(pod.field("terminationGracePeriodSeconds"), defaultPeriod)
	if !isKnown || period < 0 {
		return
	}
	for _, hook := range entriesOf(containersOf(pod), "lifecycle") {
		field := hook.field("sleep", "seconds")
		if seconds, isKnown := w.number(field); isKnown && seconds > period {
			w.reportf(field, "must be at most terminationGracePeriodSeconds, which is %d unless it is set", defaultPeriod)
		}
	}
}

// hasProfile is for a seccomp profile on the node, whose name the server needs but lets be empty.
func hasProfile(w *walk, profile *place) {
	if name := profile.field("localhostProfile"); tree.IsUnset(name.value) {
		w.report(fault.MissingField, name, "is missing")
	}
}

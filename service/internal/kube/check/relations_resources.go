package check

import (
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/krmd/krmd/service/internal/fault"
)

// requestsFitLimits is for the resources of a container or a pod.
func requestsFitLimits(w *walk, resources *place) {
	field := resources.field("limits")
	if !w.knows(field) {
		return
	}
	limits := byKey(field)
	hasUnknownLimit := hasPlaceholderKey(limits)
	for request := range resources.field("requests").entries() {
		requested, isKnown := w.amount(request)
		isExact := isExtendedResource(request.key) || isHugePages(request.key)
		switch limit := limits[request.key]; {
		case !isKnown, standsIn(request.key):
		case limit != nil:
			w.checkRequest(request, requested, limit, isExact)
		case isExact && !hasUnknownLimit:
			w.report(fault.MissingField, request, "needs a limit of the same amount")
		}
	}
}

// checkRequest compares a request with its limit. isExact is for what a node cannot promise to more pods than it has.
func (w *walk) checkRequest(request *place, requested resource.Quantity, limit *place, isExact bool) {
	allowed, isKnown := w.amount(limit)
	switch {
	case !isKnown:
	case isExact && requested.Cmp(allowed) != 0:
		w.reportf(request, "must be the same as its limit")
	case requested.Cmp(allowed) > 0:
		w.reportf(request, "must be at most its limit")
	}
}

// limitsInOrder is for an element of a LimitRange.
func limitsInOrder(w *walk, item *place) {
	// below holds, for each resource, its amount in the last field that has one.
	below := map[string]*place{}
	for _, key := range []string{"min", "defaultRequest", "default", "max"} {
		for entry := range item.field(key).entries() {
			upper, isKnown := w.amount(entry)
			if !isKnown {
				continue
			}
			if previous := below[entry.key]; previous != nil {
				if lower, _ := w.amount(previous); lower.Cmp(upper) > 0 {
					w.reportf(previous, "must be at most the amount in %s", key)
				}
			}
			below[entry.key] = entry
		}
	}
	for entry := range item.field("maxLimitRequestRatio").entries() {
		if ratio, isKnown := w.amount(entry); isKnown && ratio.CmpInt64(1) < 0 {
			w.reportf(entry, "must be at least 1")
		}
	}
}

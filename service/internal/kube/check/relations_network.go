package check

import (
	"cmp"
	"net/netip"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

// portsAreNamed is for the spec of a Service, or a subset of Endpoints.
func portsAreNamed(w *walk, p *place) {
	ports := p.field("ports").elements()
	if len(ports) < 2 {
		return
	}
	for _, port := range ports {
		if name := port.field("name"); tree.IsMap(port.value) && !name.isSet() {
			w.report(fault.MissingField, name, "is needed when there are several ports")
		}
	}
}

// servicePortsDiffer is for the spec of a Service.
func servicePortsDiffer(w *walk, spec *place) {
	ports := spec.field("ports").elements()
	w.reportRepeatedPorts(ports, "port")
	w.reportRepeatedPorts(ports, "nodePort")
}

// reportRepeatedPorts reports each number under a key that an earlier port has for the same protocol and address.
func (w *walk) reportRepeatedPorts(ports []*place, key string) {
	type binding struct {
		number            float64
		protocol, address string
	}
	isTaken := map[binding]bool{}
	for _, port := range ports {
		field, protocol, address := port.field(key), port.field("protocol"), port.field("hostIP")
		number, isKnown := w.number(field)
		if !isKnown || number == 0 || !w.knows(protocol, address) {
			continue
		}
		wanted := binding{number, cmp.Or(protocol.text(), "TCP"), address.text()}
		if isTaken[wanted] {
			w.reportf(field, "repeats that of an earlier port with the same protocol")
		}
		isTaken[wanted] = true
	}
}

// portRangeInOrder is for a port of a NetworkPolicy.
func portRangeInOrder(w *walk, p *place) {
	start, end := p.field("port"), p.field("endPort")
	last, hasLast := w.number(end)
	if !hasLast || !start.isSet() || !w.knows(start) {
		return
	}
	if first, isNumber := w.number(start); !isNumber {
		w.reportf(end, "may not be set when the port is a name")
	} else if last < first {
		w.reportf(end, "must be at least the port")
	}
}

// exceptionsLieWithin is for an ipBlock of a NetworkPolicy.
func exceptionsLieWithin(w *walk, block *place) {
	field := block.field("cidr")
	whole, err := netip.ParsePrefix(field.text())
	if err != nil || whole.Addr().Is4In6() || !w.knows(field) {
		return
	}
	for exception := range block.field("except").entries() {
		part, err := netip.ParsePrefix(exception.text())
		if err != nil || part.Addr().Is4In6() {
			continue
		}
		if !whole.Contains(part.Addr()) || part.Bits() <= whole.Bits() {
			w.reportf(exception, "must be a smaller range within the cidr")
		}
	}
}

package tosca

// hosting is a node's part in the search for hosts.
type hosting struct {
	// leads are the nodes whose host it takes, in order of preference.
	leads []*node
	// hostable is whether a Compute node can be reached along leads.
	hostable bool
	host     string
	// visitedBy is the node whose search came by last.
	visitedBy *node
}

func (t *template) findHosts() error {
	followers := map[*node][]*node{}
	lead := func(from, to *node) {
		from.leads, followers[to] = append(from.leads, to), append(followers[to], from)
	}
	var reached []*node
	for _, n := range t.nodes {
		if isA(n.kind, "tosca.nodes.Compute") {
			n.host, n.hostable, reached = n.name, true, append(reached, n)
		}
		for _, r := range n.outbound {
			if isA(r.capability, containerCapability) || isA(r.kind, "tosca.relationships.HostedOn") {
				lead(n, r.target)
			}
		}
	}
	for _, n := range t.nodes {
		for _, r := range n.outbound {
			if isA(r.capability, "tosca.capabilities.Node") {
				lead(r.target, n)
			}
		}
	}
	for i := 0; i < len(reached); i++ {
		for _, follower := range followers[reached[i]] {
			if !follower.hostable {
				follower.hostable, reached = true, append(reached, follower)
			}
		}
	}
	hosts := make([]string, len(t.nodes))
	for i, n := range t.nodes {
		if err := t.budget.Err(); err != nil {
			return err
		}
		hosts[i], _ = n.searchHost(n)
	}
	for i, n := range t.nodes {
		n.host = hosts[i]
	}
	return nil
}

// searchHost searches depth first. An answer is remembered unless a cycle cut
// the search short, since then it holds only for this starting point.
func (n *node) searchHost(start *node) (host string, cutShort bool) {
	switch {
	case n.host != "" || !n.hostable:
		return n.host, false
	case n.visitedBy == start:
		return "", true
	}
	n.visitedBy = start
	for _, lead := range n.leads {
		var cut bool
		host, cut = lead.searchHost(start)
		cutShort = cutShort || cut
		if host != "" {
			break
		}
	}
	if !cutShort {
		n.host = host
	}
	return host, cutShort
}

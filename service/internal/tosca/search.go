package tosca

import (
	"cmp"
	"slices"
	"strings"

	"github.com/krmd/krmd/service/internal/budget"
)

// query is what a requirement asks for apart from its filter.
type query struct {
	kind, source *entityType
	want         wanted
}

// trait is a node's type or a capability's, or else a capability's name.
type trait struct {
	identity
	capability string
}

// directory indexes the node templates, so that filling many requirements takes
// linear time even if every node has a type of its own.
type directory struct {
	byTrait map[trait][]*node
	// sources holds the types that some valid_source_types names.
	sources map[identity]bool
	answers map[query]*candidates
}

// candidates are the templates that a query finds, in document order.
type candidates struct {
	all []*node
	// byValue serves the filters that ask for one value of a property.
	byValue map[property]map[string][]*node
	// byTests remembers the answers to filters that are shared.
	byTests map[string][]*node
}

func (t *template) buildDirectory() error {
	d := &directory{map[trait][]*node{}, map[identity]bool{}, map[query]*candidates{}}
	for _, n := range t.nodes {
		entries := 0
		add := func(key trait) {
			if all := d.byTrait[key]; len(all) == 0 || all[len(all)-1] != n {
				d.byTrait[key], entries = append(all, n), entries+1
			}
		}
		addLineage := func(kind *entityType) {
			for _, ancestor := range kind.lineage {
				add(trait{identity: ancestor.identity()})
			}
		}
		addLineage(n.kind)
		for _, c := range t.capabilitiesOf(n.kind) {
			add(trait{capability: c.name})
			if c.kind != nil {
				addLineage(c.kind)
			}
			for _, source := range c.sources {
				d.sources[source.identity()] = true
			}
		}
		if err := cmp.Or(t.budget.Err(), t.budget.Reserve(entries*budget.IndexEntryBytes)); err != nil {
			return err
		}
	}
	t.directory = d
	return nil
}

// standIn returns the nearest ancestor of source that valid_source_types name, or nil.
// Every capability treats the two alike, so their queries can share an answer.
func (d *directory) standIn(source *entityType) *entityType {
	for _, ancestor := range slices.Backward(source.lineage) {
		if d.sources[ancestor.identity()] {
			return ancestor
		}
	}
	return nil
}

// pool returns a short list that holds every node which can answer q.
func (t *template) pool(q query) []*node {
	pool := t.nodes
	if q.kind != nil {
		pool = t.byTrait[trait{identity: q.kind.identity()}]
	}
	named, typed := t.byTrait[trait{capability: q.want.name}], t.byTrait[trait{identity: q.want.kind.identity()}]
	if q.want.name != "" && (named == nil || typed == nil) && len(named)+len(typed) < len(pool) {
		return slices.Concat(named, typed)
	}
	return pool
}

func (t *template) candidatesFor(q query) (*candidates, error) {
	if t.directory == nil {
		if err := t.buildDirectory(); err != nil {
			return nil, err
		}
	}
	q.source = t.standIn(q.source)
	if t.answers[q] != nil {
		return t.answers[q], nil
	}
	found := &candidates{byValue: map[property]map[string][]*node{}, byTests: map[string][]*node{}}
	fits := map[*entityType]bool{}
	for _, n := range t.pool(q) {
		if _, known := fits[n.kind]; !known {
			fits[n.kind] = (q.kind == nil || n.kind.derivesFrom(q.kind)) && t.offer(n.kind, q.want, q.source) != nil
		}
		if fits[n.kind] {
			found.all = append(found.all, n)
		}
	}
	t.answers[q] = found
	return found, t.budget.Reserve(len(found.all) * budget.IndexEntryBytes)
}

// search returns the first nodes that answer q and pass all tests. Three are
// enough to tell one from several, since one may be the source itself.
func (t *template) search(q query, tests []test) ([]*node, error) {
	c, err := t.candidatesFor(q)
	if err != nil {
		return nil, err
	}
	var key strings.Builder
	for _, test := range tests {
		key.WriteString(test.capability.name + "\x00" + test.name + "\x00" + test.spelled + "\x00")
	}
	found, known := c.byTests[key.String()]
	if known {
		return found, nil
	}
	nodes, err := t.narrowed(c, tests)
	for i := 0; err == nil && i < len(nodes) && len(found) < 3; i++ {
		fails := func(test test) bool {
			err = t.budget.Err()
			return err != nil || !test.holds(t.valueOf(nodes[i], test.property))
		}
		if !slices.ContainsFunc(tests, fails) {
			found = append(found, nodes[i])
		}
	}
	c.byTests[key.String()] = found
	return found, err
}

// narrowed returns the candidates that pass the strictest test for one value.
func (t *template) narrowed(c *candidates, tests []test) ([]*node, error) {
	fewest := c.all
	for _, test := range tests {
		if test.only == nil {
			continue
		}
		if c.byValue[test.property] == nil {
			index := map[string][]*node{}
			for _, n := range c.all {
				value := canonical(t.valueOf(n, test.property))
				index[value] = append(index[value], n)
				if err := t.budget.Err(); err != nil {
					return nil, err
				}
			}
			c.byValue[test.property] = index
			if err := t.budget.Reserve(len(c.all) * budget.IndexEntryBytes); err != nil {
				return nil, err
			}
		}
		if some := c.byValue[test.property][canonical(test.only)]; len(some) < len(fewest) {
			fewest = some
		}
	}
	return fewest, nil
}

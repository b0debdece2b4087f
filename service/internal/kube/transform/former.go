package transform

import (
	"maps"
	"slices"
	"strings"

	"github.com/krmd/krmd/service/internal/kube/schema"
)

// former holds the names and namespaces that a plan changes, for the references that do not say all about their target.
type former struct {
	// kinds holds, for each name that a changed resource had, the kinds of all the resources of that name.
	kinds map[string][]groupKind
	// renamed holds the old names.
	renamed map[string]bool
	// namespaces holds the new names of Namespace objects, by their old ones.
	namespaces map[string]string
	// byKind holds what becomes of the namespace of all the resources of a kind in it. Its addresses have no name.
	byKind map[address]outcome
	// unplaced holds the kinds and names of the resources of an unknown kind that have no namespace.
	unplaced map[address]bool
	// left holds the namespaces that moved resources named.
	left map[string]bool
	// words holds what a text must have one of to refer to a changed resource, or nil if those are too many to look for.
	words []string
}

// mostWords keeps the search for words cheaper than the parsing that it spares.
const mostWords = 16

func (p *Plan) formerNames() former {
	f := former{
		kinds: map[string][]groupKind{}, renamed: map[string]bool{}, namespaces: map[string]string{},
		byKind: map[address]outcome{}, unplaced: map[address]bool{}, left: map[string]bool{},
	}
	words := map[string]bool{}
	for i, r := range p.resources {
		c := p.changes[i]
		if c != (change{}) {
			f.kinds[r.Name], words[r.Name] = nil, true
		}
		if c.name != "" {
			f.renamed[r.Name] = true
		}
		if c.name != "" && kindOf(r.ID).isNamespace() {
			f.namespaces[r.Name] = c.name
		}
		if c.namespace != "" && r.Namespace != "" {
			f.left[r.Namespace], words[r.Namespace] = true, true
		}
	}
	if p.destination != "" {
		// The account of this name moves without being in the list.
		words["default"] = true
	}
	listed := map[address]bool{}
	for i, r := range p.resources {
		kind := kindOf(r.ID)
		named := address{kind: kind, name: r.Name}
		if kinds, isChanged := f.kinds[r.Name]; isChanged && !listed[named] {
			f.kinds[r.Name], listed[named] = append(kinds, kind), true
		}
		if !r.isPlaced() {
			f.unplaced[named] = true
		}
		at, moved := address{kind: kind, namespace: r.Namespace}, change{namespace: p.changes[i].namespace}
		known, found := f.byKind[at]
		f.byKind[at] = outcome{change: moved, ambiguous: known.ambiguous || found && known.change != moved}
	}
	if len(words) <= mostWords {
		f.words = slices.AppendSeq([]string{}, maps.Keys(words))
	}
	return f
}

// mayBeIn reports whether a text might refer to something that changes.
func (f former) mayBeIn(mayContain func(word string) bool) bool {
	return f.words == nil || slices.ContainsFunc(f.words, mayContain)
}

// successorOf returns the namespace that takes the place of another, or "".
// A bundle may bring a Role for kube-system, but that namespace does not go with it.
func (p *Plan) successorOf(namespace string) string {
	if renamed := p.former.namespaces[namespace]; renamed != "" {
		return renamed
	}
	if p.vacated[namespace] && p.former.left[namespace] && !strings.HasPrefix(namespace, "kube-") {
		return p.destination
	}
	return ""
}

// isClusterKind goes by the custom of naming such kinds, as in ClusterIssuer. It is for those whose definition is not at hand.
func isClusterKind(kind string) bool { return strings.HasPrefix(kind, "Cluster") && kind != "Cluster" }

// withLikelyScope returns the resource as the origin of references.
func (r Resource) withLikelyScope() Resource {
	if !r.isPlaced() && isClusterKind(r.Kind) {
		r.Scope = schema.Cluster
	}
	return r
}

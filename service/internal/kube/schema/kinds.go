package schema

import (
	"strings"
	"sync"

	"github.com/krmd/krmd/service/internal/budget"
)

// Scope says whether the resources of a kind live in a namespace.
type Scope uint8

// The scopes.
const (
	UnknownScope Scope = iota
	Namespaced
	Cluster
)

// Kind is what is known of one version of a kind.
type Kind struct {
	// Type is that of the whole resource. If the kind or its version is unknown, it has only apiVersion, kind and metadata, and takes any other key.
	Type *Type
	// Scope does not depend on the version.
	Scope Scope
	// BuiltIn is whether Kubernetes itself has this version of the kind. It is false for Flux's kinds, which are custom resources.
	BuiltIn bool
	// IsListed is whether the table has this version of the kind.
	IsListed bool
}

// Kinds is the kinds of one call, for one state of its list. It is safe for concurrent use.
// A nil Kinds knows nothing, not even metadata, as befits plain documents.
type Kinds struct {
	budget *budget.Budget
	table  *Table
	// groups holds the list's definitions by their API group.
	groups map[string]*definedGroup

	mu    sync.RWMutex
	found map[kindName]Kind
}

type kindName struct{ apiVersion, kind string }

// NewKinds returns the kinds of a table. It reads none of them yet.
func NewKinds(b *budget.Budget, table *Table) *Kinds { return &Kinds{budget: b, table: table} }

// With returns the kinds of the table and those of the definitions, in place of any that k has.
func (k *Kinds) With(definitions []*Definition) *Kinds {
	extended := &Kinds{budget: k.budget, table: k.table, groups: map[string]*definedGroup{}}
	for _, d := range definitions {
		if extended.groups[d.group] == nil {
			extended.groups[d.group] = &definedGroup{}
		}
		group := extended.groups[d.group]
		group.definitions = append(group.definitions, d)
	}
	return extended
}

// Lookup returns what is known of a kind. A definition in the list goes before the table's Flux, since it is the one that
// the cluster will have. An error means that a definition could not be read within the call's budget.
func (k *Kinds) Lookup(apiVersion, kind string) (Kind, error) {
	if k == nil {
		return Kind{}, nil
	}
	name := kindName{apiVersion, kind}
	k.mu.RLock()
	known, found := k.found[name]
	k.mu.RUnlock()
	if found {
		return known, nil
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	known, err := k.find(name)
	if err != nil {
		return Kind{}, err
	}
	if k.found == nil {
		k.found = map[kindName]Kind{}
	}
	k.found[name] = known
	return known, nil
}

func (k *Kinds) find(name kindName) (Kind, error) {
	group, version, hasGroup := strings.Cut(name.apiVersion, "/")
	if !hasGroup {
		group, version = "", group
	}
	kind := k.table.kind(group, version, name.kind)
	if definitions := k.groups[group]; definitions != nil && !kind.BuiltIn {
		defined, err := definitions.kind(k, name.kind)
		if err != nil {
			return Kind{}, err
		}
		if defined != nil {
			kind.Scope = defined.scope
		}
		if defined != nil && defined.versions[version] != nil {
			kind.Type = defined.versions[version]
		}
	}
	if kind.Type == nil {
		kind.Type = k.table.asResource(nil)
	}
	return kind, nil
}

package kustomize

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/krmd/krmd/service/internal/kube/krm"
)

// link is a place where a kustomization, or a file that it uses, selects resources.
type link struct {
	selection
	stage stage
	line  int
	// isPersonal is whether it is meant for the very resources that it names, and so is a fault without them.
	isPersonal bool
	// isSingle is whether kustomize fails unless it selects exactly one resource.
	isSingle bool
	// hasFields is whether a replacement reads or writes fields of what it selects.
	hasFields  bool
	overwrites overwrites
	// keys holds those that a patch or a replacement passes on its way. A key is true if all below it is replaced.
	keys map[string]bool

	// file, if set, is a file whose links count here. The link selects nothing itself.
	file        string
	isLocalFile bool
	fileRole    Role
	// hasTarget is whether the patch or the file applies to what the link at the index target selects.
	hasTarget bool
	target    int
	// isPatch is whether it is the header of a patch. deletes and sets are what that patch does to identities.
	isPatch, deletes bool
	sets             name
	// tests is the name and namespace that the patch insists on, and containers are those that it gives an image.
	tests      name
	containers []container
	// allowsNameChange is whether the name in the header of a patch with a target becomes that of the resource.
	allowsNameChange bool
}

// selection is what a link asks of a resource. An empty field asks nothing, unless the rule says otherwise.
type selection struct {
	rule                                  rule
	group, version, kind, name, namespace string
	labels, annotations                   string
}

// rule is how kustomize compares a selection with the names that a resource has had in the layers below.
type rule uint8

const (
	// never is for a patch with no header, and for the name of a file.
	never rule = iota
	// creates is for a generator that adds a resource.
	creates
	// byIdentity takes a resource that has had this very identity. A missing namespace is the default one.
	byIdentity
	// byTarget takes regular expressions, for the first or the present name, and likewise the namespace.
	byTarget
	// byAnyName and byAnyPattern take a resource that has had a name and namespace that fit.
	byAnyName
	byAnyPattern
	// byWorkloadName is byAnyName for the kinds that have replicas.
	byWorkloadName
)

// stage is when kustomize follows a link, within one kustomization.
type stage uint8

const (
	// late is after the namespace, the prefix and the suffix are set, and early is before.
	late stage = iota
	early
	generating
)

// name is a name with its namespace.
type name struct{ name, namespace string }

func (s selection) takesPatterns() bool { return s.rule == byTarget || s.rule == byAnyPattern }

// hasLiteralName reports whether only a resource that has had that very name can match. A dot is taken to stand for itself.
func (s selection) hasLiteralName() bool {
	return s.name != "" && (!s.takesPatterns() || isLiteral(s.name))
}

func isLiteral(pattern string) bool { return !strings.ContainsAny(pattern, `\+*?()|[]{}^$`) }

// patterns holds compiled regular expressions. One that is invalid is nil, and matches nothing.
type patterns map[string]*regexp.Regexp

func (p patterns) fits(s selection, want, have string) bool {
	if want == "" || want == have {
		return true
	}
	// No name is so long, and a long pattern is slow.
	const longest = 2000
	if !s.takesPatterns() || isLiteral(want) || len(want) > longest {
		return false
	}
	compiled, isKnown := p[want]
	if !isKnown {
		compiled, _ = regexp.Compile("^(?:" + want + ")$")
		p[want] = compiled
	}
	return compiled != nil && compiled.MatchString(have)
}

// match returns the stages of a member's history whose name, and whose namespace, the selection has found. Both are nil if it does not match.
func (p patterns) match(s selection, m *member) (named, placed *member) {
	if !p.fitsKind(s, m.ID) {
		return nil, nil
	}
	// The earliest counts, so the search runs to the end.
	for at := m; at != nil; at = at.earlier {
		hasName, hasNamespace := p.fits(s, s.name, at.Name), p.fitsNamespace(s, at)
		switch {
		case s.rule != byTarget && hasName && hasNamespace:
			named, placed = at, at
		case s.rule == byTarget && (at == m || at.earlier == nil):
			if hasName {
				named = at
			}
			if hasNamespace {
				placed = at
			}
		}
	}
	if named == nil || placed == nil {
		return nil, nil
	}
	return named, placed
}

func (p patterns) fitsKind(s selection, id krm.ID) bool {
	switch s.rule {
	case never, creates:
		return false
	case byIdentity:
		return s.group == id.Group() && s.kind == id.Kind
	case byWorkloadName:
		return slices.Contains([]string{"Deployment", "ReplicaSet", "ReplicationController", "StatefulSet"}, id.Kind)
	case byTarget, byAnyName, byAnyPattern:
	}
	version := id.APIVersion[strings.LastIndexByte(id.APIVersion, '/')+1:]
	return p.fits(s, s.kind, id.Kind) && p.fits(s, s.group, id.Group()) && p.fits(s, s.version, version)
}

func (p patterns) fitsNamespace(s selection, m *member) bool {
	if s.rule == byIdentity {
		return m.isClusterScoped() || krm.NamespaceOrDefault(s.namespace) == krm.NamespaceOrDefault(m.Namespace)
	}
	return p.fits(s, s.namespace, krm.NamespaceOrDefault(m.Namespace))
}

// fitsLabels goes by the labels in a resource's own file. Those that kustomizations add are the same before and after a call.
func (s selection) fitsLabels(d *Document) bool {
	fits := func(selector string, set map[string]string) bool {
		if selector == "" {
			return true
		}
		parsed, err := labels.Parse(selector)
		return err == nil && parsed.Matches(labels.Set(set))
	}
	return fits(s.labels, d.Labels) && fits(s.annotations, d.Annotations)
}

package schema

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/version"
)

// Release is a minor release of Kubernetes 1.
type Release int

func (r Release) String() string { return fmt.Sprintf("1.%d", int(r)) }

// NewestRelease returns the one that the table is made from.
func NewestRelease() Release {
	rest, _ := findRow("# From k8s.io/api v0.")
	var newest Release
	_, _ = fmt.Sscan(strings.ReplaceAll(rest, ".", " "), &newest) // A test holds the table to having this row.
	return newest
}

// Life says which releases serve one version of a kind. A bound that does not apply is 0.
type Life struct {
	First, Removed Release
	// SuccessorGroup is the API group that has the kind now.
	SuccessorGroup string
}

// IsServedBy reports whether a release has that version of the kind.
func (l Life) IsServedBy(r Release) bool { return r >= l.First && (l.Removed == 0 || r < l.Removed) }

// LifeOf returns that of a version of a kind. For one of which the table says nothing, all releases serve it.
func LifeOf(group, version, kind string) Life {
	row, found := findRow("life " + group + "/" + version + "/" + kind + " ")
	if !found {
		return Life{SuccessorGroup: group}
	}
	// The row is generated, so it has two numbers and a group.
	fields := strings.Fields(row)
	first, _ := strconv.Atoi(fields[0])
	removed, _ := strconv.Atoi(fields[1])
	return Life{First: Release(first), Removed: Release(removed), SuccessorGroup: strings.TrimSuffix(fields[2], "/")}
}

// BestVersion returns the most stable apiVersion in which a release serves a kind of the table, or "".
func BestVersion(group, kind string, r Release) string {
	row, _ := findRow("kind " + group + "/" + kind + " ")
	var served []string
	for entry := range strings.FieldsSeq(row) {
		if name, _, isVersion := strings.Cut(entry, "="); isVersion && LifeOf(group, name, kind).IsServedBy(r) {
			served = append(served, name)
		}
	}
	if served == nil {
		return ""
	}
	return strings.TrimPrefix(group+"/"+slices.MaxFunc(served, version.CompareKubeAwareVersionStrings), "/")
}

// KindsOfKubernetes returns the groups that have each of its kinds.
func KindsOfKubernetes() map[string][]string {
	groups := map[string][]string{}
	for row := range strings.Lines(rows[strings.Index(rows, "\nkind "):strings.Index(rows, "\nlife ")]) {
		if fields := strings.Fields(row); len(fields) > 2 && fields[2] == "kubernetes" {
			group, kind, _ := strings.Cut(fields[1], "/")
			groups[kind] = append(groups[kind], group)
		}
	}
	return groups
}

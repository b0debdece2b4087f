package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/spelling"
)

// This file decides by which schema a resource is checked, and whether a cluster serves its kind at all.

type groupKind struct{ group, kind string }

// definition is what one CustomResourceDefinition says.
type definition struct {
	// order is its place in the input.
	order int
	scope schema.Scope
	// served holds the names of the versions, and versions those of them that were asked for.
	served   []string
	versions map[string]definedVersion
}

type definedVersion struct {
	*schema.Type
	constraints *constraints
}

// IsDefinition reports whether a resource is a CustomResourceDefinition that Define can read.
func IsDefinition(id krm.ID) bool {
	return id.Kind == "CustomResourceDefinition" && id.APIVersion == "apiextensions.k8s.io/v1"
}

// Define adds a definition, with the schemas of the versions for which isUsed is true. It is safe for concurrent use.
func (c *Checker) Define(order int, root *yaml.Node, isUsed func(apiVersion, kind string) bool) error {
	spec := tree.Get(root, "spec")
	name := groupKind{tree.Text(tree.Get(spec, "group")), tree.Text(tree.Get(spec, "names", "kind"))}
	d := definition{order: order, scope: schema.Cluster, versions: map[string]definedVersion{}}
	if tree.Text(tree.Get(spec, "scope")) == "Namespaced" {
		d.scope = schema.Namespaced
	}
	for _, entry := range tree.Elements(tree.Get(spec, "versions")) {
		version := tree.Text(tree.Get(entry, "name"))
		if !tree.IsTrue(tree.Get(entry, "served")) {
			continue
		}
		d.served = append(d.served, version)
		if !isUsed(name.group+"/"+version, name.kind) {
			continue
		}
		openAPI, r := tree.Get(entry, "schema", "openAPIV3Schema"), reader{budget: c.budget}
		t, err := c.table.TypeOfResource(c.budget, openAPI)
		d.versions[version] = definedVersion{t, r.read(openAPI)}
		if err := cmp.Or(err, r.err); err != nil {
			return err
		}
	}
	if d.served == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	known := c.definitions[name]
	at, _ := slices.BinarySearchFunc(known, order, func(d definition, order int) int { return d.order - order })
	c.definitions[name] = slices.Insert(known, at, d)
	return nil
}

func versionOf(id krm.ID) string { return id.APIVersion[strings.LastIndexByte(id.APIVersion, '/')+1:] }

// checkDefined goes by the definition that suits a resource best, since a repository may hold several releases of one operator.
func (c *Checker) checkDefined(s Subject, defined []definition, listed schema.Kind) ([]Finding, error) {
	var best *walk
	for _, d := range defined {
		version, isServed := d.versions[versionOf(s.ID)]
		if !isServed {
			continue
		}
		w := &walk{Checker: c, subject: s}
		if _, err := w.asResource(version.Type, version.constraints, d.scope, asCustom); err != nil {
			return nil, err
		}
		if best == nil || w.faults < best.faults {
			best = w
		}
		if best.faults == 0 {
			break
		}
	}
	switch life := schema.LifeOf(s.ID.Group(), versionOf(s.ID), s.ID.Kind); {
	case best == nil:
		best = &walk{Checker: c, subject: s}
		best.addAboutVersion("is not served by the definition of this kind, which has "+listOf(defined[0].served, "and"), false)
		return best.asAnyDocument()
	case listed.IsListed && !life.IsServedBy(c.release):
		best.addAboutVersion("is served by your Flux, but no longer by today's"+c.successorOf(s.ID, life), true)
	}
	return best.findings, best.err
}

func (w *walk) addAboutVersion(problem string, isWarning bool) {
	// The resource that a patch is for has this finding already.
	if !w.subject.IsPatch {
		w.add(fault.RemovedAPI, w.root().field(yaml.APIVersionField), w.subject.ID.APIVersion+" "+problem, isWarning)
	}
}

func (c *Checker) successorOf(id krm.ID, life schema.Life) string {
	if best := schema.BestVersion(life.SuccessorGroup, id.Kind, c.release); best != "" {
		return "; use " + best
	}
	return ", and " + id.Kind + " has no successor"
}

// checkServed reports whether a resource with no definition can be checked against the table, and else says why not.
func (w *walk) checkServed(listed schema.Kind) bool {
	id := w.subject.ID
	life := schema.LifeOf(id.Group(), versionOf(id), id.Kind)
	switch {
	case standsIn(id.APIVersion) || standsIn(id.Kind):
	case life.First > w.release:
		w.addAboutVersion(fmt.Sprintf("has %s only from Kubernetes %s on", id.Kind, life.First), false)
	case !life.IsServedBy(w.release) && listed.IsListed && !listed.BuiltIn:
		w.addAboutVersion("is no longer served by Flux"+w.successorOf(id, life), false)
	case !life.IsServedBy(w.release):
		w.addAboutVersion(fmt.Sprintf("was removed in Kubernetes %s%s", life.Removed, w.successorOf(id, life)), false)
	case listed.IsListed:
		return true
	case life.Removed == 0 && w.reportMisspelt():
	case !w.subject.IsPatch:
		w.add(fault.UnknownKind, w.root().field(yaml.KindField), id.Kind+" of "+id.APIVersion+" has no known schema, so its resources were not checked; give its CustomResourceDefinition", true)
	}
	return false
}

// reportMisspelt reports a kind or version that Kubernetes lacks, if it is nearly one that it has, and no definition could supply it.
func (w *walk) reportMisspelt() bool {
	id := w.subject.ID
	groups := w.groupsOfKind()[id.Kind]
	isOwnGroup := slices.Contains(groups, id.Group())
	// A definition's group needs a dot. The table has lost the alpha and beta versions of the past, and lacks those of the future.
	isOpenGroup := strings.Contains(id.Group(), ".") || strings.Contains(id.APIVersion, ".") && id.Group() == ""
	mayExist := w.release != schema.NewestRelease() && strings.ContainsAny(versionOf(id), "ab")
	if isOpenGroup && !isOwnGroup || mayExist || w.release > schema.NewestRelease() {
		return false
	}
	if isOwnGroup {
		groups = []string{id.Group()}
	}
	for _, group := range groups {
		if best := schema.BestVersion(group, id.Kind, w.release); best != "" {
			w.addAboutVersion("has no "+id.Kind+"; use "+best, false)
			return true
		}
	}
	const longestKind, slip = 64, 2
	for _, kind := range slices.Sorted(maps.Keys(w.groupsOfKind())) {
		isInGroup := slices.Contains(w.groupsOfKind()[kind], id.Group())
		if isInGroup && len(id.Kind) < longestKind && spelling.Distance(strings.ToLower(id.Kind), strings.ToLower(kind)) <= slip {
			w.reportf(w.root().field(yaml.KindField), "is none that %s has; the nearest is %s", id.APIVersion, kind)
			return true
		}
	}
	return false
}

package pipeline

import (
	"cmp"
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/kustomize"
	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/kube/selector"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

// repository is what a call remembers of the kustomizations in its list.
type repository struct {
	// keys numbers the resources. One that replaces another takes over its number.
	keys      map[*document.Resource]int
	resources []*document.Resource
	// formerFiles holds the file in which each resource was first seen, by its key.
	formerFiles []string
	// isWatched is whether the list is a folder with kustomization files.
	isWatched bool
	// roles holds those of the resources that are not whole.
	roles map[*document.Resource]kustomize.Role
	// homes holds the folder that the paths in each file of plugins start from.
	homes map[string]string
}

func (r *repository) keyOf(resource *document.Resource, file string) int {
	key, isKnown := r.keys[resource]
	if !isKnown {
		if r.keys == nil {
			r.keys = map[*document.Resource]int{}
		}
		key = len(r.resources)
		r.keys[resource], r.resources, r.formerFiles = key, append(r.resources, resource), append(r.formerFiles, file)
	}
	return key
}

func (r *repository) noteSuccessor(old, successor *document.Resource) {
	if key, isKnown := r.keys[old]; isKnown {
		r.keys[successor], r.resources[key] = key, successor
	}
}

// RunOn runs the step of a call. In a folder, it keeps the kustomizations building what they did, apart from what the step asks for.
func (c *Call) RunOn(list *document.List, step Step) ([]*krmdv1.Outcome, error) {
	if !list.InFolder() || list.IsPlain() {
		return step.Run(list)
	}
	before, err := c.watchRepository(list)
	if err != nil {
		return nil, err
	}
	outcomes, err := step.Run(list)
	if err != nil || before == nil {
		return outcomes, err
	}
	after, err := c.relist(list, before)
	if err != nil {
		return nil, err
	}
	return outcomes, c.compareBuilds(before, after)
}

// watchRepository reads the kustomizations of a folder, and the files that they need. It returns nil if there are none.
func (c *Call) watchRepository(list *document.List) (*kustomize.Model, error) {
	if err := list.AdoptKustomizations(); err != nil {
		return nil, err
	}
	c.repository.isWatched = slices.ContainsFunc(list.Resources(), func(r *document.Resource) bool { return kustomize.IsKustomization(r.ID, r.File()) })
	if !c.repository.isWatched {
		return nil, nil
	}
	// The model is read again after the steps, and its findings need the lines of the input.
	list.KeepTrackingLines()
	return c.readModel(list, bothFiles)
}

// hasLayers reports whether something in the list may override what an edit writes.
func (c *Call) hasLayers(list *document.List) bool {
	if c.repository.isWatched || list.IsPlain() {
		return c.repository.isWatched
	}
	for r := range list.All() {
		if kustomize.IsFlux(r.ID) {
			return true
		}
	}
	return false
}

// knownBy says under which names a model knows a resource that has moved.
type knownBy bool

// Until the call ends, a kustomization may name either the old file or the new.
const bothFiles, finalFile knownBy = true, false

// readModel works out the builds of the list as it is now.
func (c *Call) readModel(list *document.List, files knownBy) (*kustomize.Model, error) {
	read := map[*document.Resource]*kustomize.Document{}
	roles := map[string]kustomize.Role{}
	// The kustomizations name the plugins, and both name the other files.
	for _, upTo := range []kustomize.Role{kustomize.Kustomization, kustomize.Plugin, kustomize.Data} {
		if err := c.readDocuments(list, files, upTo, roles, read); err != nil {
			return nil, err
		}
		if upTo == kustomize.Kustomization {
			c.repository.homes = kustomize.PlacePlugins(slices.Collect(maps.Values(read)))
		}
		plain := map[string]bool{}
		for _, d := range read {
			d.Named(func(name string, role kustomize.Role) {
				if known, isKnown := roles[name]; !isKnown || role < known {
					roles[name] = role
				}
				if role == kustomize.Patch || role == kustomize.Replacements || role == kustomize.Configuration {
					plain[name] = true
				}
			})
		}
		if err := list.Adopt(plain); err != nil {
			return nil, err
		}
	}
	documents := make([]*kustomize.Document, 0, len(read))
	c.repository.roles = map[*document.Resource]kustomize.Role{}
	for r := range list.All() {
		documents = append(documents, read[r])
		if read[r].Role != kustomize.Whole {
			c.repository.roles[r] = read[r].Role
		}
	}
	if slices.ContainsFunc(documents, (*kustomize.Document).NeedsLabels) {
		if err := readLabels(list, documents); err != nil {
			return nil, err
		}
	}
	return kustomize.NewModel(c.Budget, documents)
}

// readDocuments adds to read the resources of one role, or with Data all that are left. roles holds those of the files.
func (c *Call) readDocuments(list *document.List, files knownBy, wanted kustomize.Role, roles map[string]kustomize.Role, read map[*document.Resource]*kustomize.Document) error {
	kinds := c.kindsOf(list)
	unread := map[*document.Resource]*kustomize.Document{}
	for r := range list.All() {
		file := list.FileOf(r)
		key := c.repository.keyOf(r, file)
		d := kustomize.Document{Key: key, ID: r.ID, File: file}
		if files == bothFiles {
			d.FormerFile = c.repository.formerFiles[key]
		}
		d.Role = cmp.Or(roles[d.FormerFile], roles[file])
		if c.repository.isWatched && kustomize.IsKustomization(r.ID, file) {
			d.Role = kustomize.Kustomization
		}
		if read[r] != nil || wanted != kustomize.Data && d.Role != wanted {
			continue
		}
		kind, err := kinds.Lookup(r.APIVersion, r.Kind)
		if err := cmp.Or(err, c.Budget.Reserve(budget.BuildDocumentBytes)); err != nil {
			return r.Blame(r.ID, err)
		}
		if d.Role == kustomize.Plugin {
			d.Home = cmp.Or(c.repository.homes[d.FormerFile], c.repository.homes[file])
		}
		d.ClusterScoped = kind.Scope == schema.Cluster
		read[r] = new(d)
		if d.Role != kustomize.Whole || kustomize.IsFlux(r.ID) {
			unread[r] = read[r]
		}
	}
	if len(unread) == 0 {
		return nil
	}
	return list.Each(func(cursor *document.Cursor) error {
		d := unread[cursor.Resource]
		if d == nil {
			return nil
		}
		root, err := cursor.Root()
		if err == nil {
			err = d.Read(&edit.Env{Budget: c.Budget, Memory: cursor.Memory(), Text: cursor.Reader()}, root)
		}
		return cursor.Blame(cursor.ID, err)
	})
}

func readLabels(list *document.List, documents []*kustomize.Document) error {
	return list.Each(func(cursor *document.Cursor) error {
		root, err := cursor.Root()
		d := documents[cursor.Index]
		d.Labels, d.Annotations = selector.Strings(root, yaml.LabelsField), selector.Strings(root, yaml.AnnotationsField)
		return cursor.Blame(cursor.ID, err)
	})
}

// relist lets the kustomizations follow the files, and returns the model of the result.
func (c *Call) relist(list *document.List, before *kustomize.Model) (*kustomize.Model, error) {
	after, err := c.readModel(list, bothFiles)
	if err != nil {
		return nil, err
	}
	relisting := kustomize.NewRelisting(before, after)
	if relisting == nil {
		return after, nil
	}
	_, err = c.applyOne(list, action{extent: content, apply: func(v *visit) (bool, error) { return v.runIfAny(relisting.Action(v.key())) }})
	if err != nil {
		return nil, err
	}
	return c.readModel(list, finalFile)
}

func (v *visit) key() int { return v.call.repository.keys[v.cursor.Resource] }

// runIfAny is run for an action that may be nil.
func (v *visit) runIfAny(action edit.Action) (changed bool, err error) {
	if action == nil {
		return false, nil
	}
	return v.run(action)
}

func (c *Call) reportAt(key int, finding fault.Finding) {
	c.Log.Add(c.repository.resources[key].Locate(finding))
}

func (c *Call) compareBuilds(before, after *kustomize.Model) error {
	isEdited := func(key int) bool {
		_, isEdited := c.editedByName.Load(c.repository.resources[key])
		return isEdited
	}
	return kustomize.Compare(before, after, isEdited, c.reportAt)
}

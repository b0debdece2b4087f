package osm

import (
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// listGenerated adds the generated files to a kustomization.yaml beside them, since Flux then applies only what that lists.
func (o *output) listGenerated() error {
	byFolder := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(o.pieces)) {
		if slices.ContainsFunc(o.pieces[name], func(p piece) bool { return p.generated }) {
			byFolder[path.Dir(name)] = append(byFolder[path.Dir(name)], path.Base(name))
		}
	}
	for name, pieces := range o.pieces {
		names := byFolder[path.Dir(name)]
		if len(names) == 0 || !isKustomizationFile(name) {
			continue
		}
		text, err := o.withResources(pieces[0].text, names)
		if err != nil {
			return pieces[0].at.blame(fault.In(err, name))
		}
		pieces[0].text = text
	}
	return nil
}

// withResources returns the text of a kustomization that lists the given files.
func (o *output) withResources(text string, names []string) (string, error) {
	list, err := document.Read(o.budget, o.log, document.Input{Text: text, Plain: true})
	if err != nil {
		return "", err
	}
	defer list.Release()
	err = o.call.EditEach(list, func(env *edit.Env, root *yaml.Node) (*yaml.Node, error) {
		listed := map[string]bool{}
		for _, entry := range tree.Elements(tree.Get(root, "resources")) {
			listed[path.Clean(tree.Text(entry))] = true
		}
		var missing []*yaml.Node
		for _, name := range names {
			if !listed[name] {
				missing = append(missing, tree.String(name))
			}
		}
		if len(missing) == 0 || isEmpty(root) {
			return root, nil
		}
		weight := tree.Weigh(tree.List(missing...), o.budget.ResultBytes)
		return edit.Along(keypath.Keys("resources"), keypath.Create, edit.Append(missing...), weight)(env, root)
	})
	if err != nil {
		return "", err
	}
	return list.Write()
}

// checkListedFiles reports where a kustomization names a file that is not rendered, and without which it cannot be built.
func (t *rendering) checkListedFiles(c *document.Cursor, kustomization string, n *yaml.Node) {
	for _, child := range n.Content {
		t.checkListedFiles(c, kustomization, child)
	}
	// A generator's files can be written as key=path.
	name := tree.Text(n)
	name = name[strings.IndexByte(name, '=')+1:]
	if t.skipped[path.Join(path.Dir(kustomization), name)] {
		t.log.Add(c.Locate(fault.Findingf(fault.BrokenReference,
			"the file %s is skipped, and so will be missing from the target; give it a name that is not hidden, or put its content into a manifest", t.shown(name)).At("", n.Line)))
	}
}

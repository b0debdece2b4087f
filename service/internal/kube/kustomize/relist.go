package kustomize

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/kube/transform"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

// Relisting brings the lists of paths in kustomizations up to date with the files that a call has moved, split, added and deleted.
type Relisting struct {
	before, after *Model
	// isFilled holds the files that have a document in the end.
	isFilled map[string]bool
	// successors holds the other files to which the documents of a file have gone.
	successors map[string][]string
	// arrivals holds the files that each kustomization is to list anew, by its key.
	arrivals map[int][]string
}

// NewRelisting compares the documents of two models. It returns nil if all are in the same files.
func NewRelisting(before, after *Model) *Relisting {
	r := &Relisting{before, after, map[string]bool{}, map[string][]string{}, map[int][]string{}}
	wasNamed, isNamed := before.namedPaths(), after.namedPaths()
	isSame, isNoted := len(before.documents) == len(after.documents), map[[2]string]bool{}
	for _, d := range after.documents {
		r.isFilled[d.File] = true
		former := ""
		if old := before.byKey[d.Key]; old != nil {
			former = old.File
		}
		if former == d.File || isNoted[[2]string{former, d.File}] {
			continue
		}
		isSame, isNoted[[2]string{former, d.File}] = false, true
		isNew := former == "" && before.byFile[d.File] == nil
		isEmigrant := wasNamed[former] && path.Dir(former) != path.Dir(d.File) && after.byFolder[path.Dir(d.File)] != nil
		switch owner := after.ownerOf(d.File); {
		case d.Role != Whole, !isNew && !isEmigrant, isEmigrant && owner.names(former):
			r.successors[former] = append(r.successors[former], d.File)
		case owner != nil && !isNamed[d.File]:
			r.arrivals[owner.Key], isNamed[d.File] = append(r.arrivals[owner.Key], d.File), true
		}
	}
	if isSame {
		return nil
	}
	return r
}

func (m *Model) namedPaths() map[string]bool {
	named := map[string]bool{}
	for _, d := range m.documents {
		for _, p := range d.paths {
			named[p.name] = true
		}
	}
	return named
}

func (d *Document) names(file string) bool {
	return slices.ContainsFunc(d.paths, func(p namedPath) bool { return p.name == file })
}

// ownerOf returns the kustomization of a file's folder, or else the nearest above that lists resources there, or nil.
func (m *Model) ownerOf(file string) *Document {
	folder := path.Dir(file)
	for above := folder; ; above = path.Dir(above) {
		d := m.byFolder[above]
		isNeighbour := func(p namedPath) bool {
			return p.role == Whole && path.Dir(p.name) == folder && m.byFile[p.name] != nil
		}
		if d != nil && (above == folder || slices.ContainsFunc(d.paths, isNeighbour)) {
			return d
		}
		if above == path.Dir(above) {
			return nil
		}
	}
}

// Action returns what is to be done to the document of a key, or nil.
func (r *Relisting) Action(key int) edit.Action {
	d := r.after.byKey[key]
	if d.Role != Kustomization {
		return nil
	}
	return func(_ *edit.Env, root *yaml.Node) (*yaml.Node, error) {
		l := lister{Relisting: r, document: d, isListed: map[string]bool{}}
		for _, p := range d.paths {
			l.isListed[p.name] = true
		}
		changes := []rewriter{l.addArrivals, under("patchesStrategicMerge", flatMap(l.inPath))}
		for _, list := range pathLists() {
			changes = append(changes, under(list.key, flatMap(l.inPath)))
		}
		for _, key := range []string{"patches", "patchesJson6902", "replacements"} {
			changes = append(changes, under(key, flatMap(l.inEntry)))
		}
		return inTurn(changes...)(root)
	}
}

// lister rewrites the paths of one kustomization.
type lister struct {
	*Relisting
	document *Document
	isListed map[string]bool
}

// spell returns a path as the kustomization has to name it, in the manner of another path. kustomize reads no file outside its folder, so that is "".
func (l lister) spell(file, like string) string {
	relative, err := filepath.Rel(path.Dir(l.document.File), file)
	relative = filepath.ToSlash(relative)
	switch {
	case err != nil, strings.HasPrefix(relative, "../") && !strings.HasPrefix(like, "../"):
		return ""
	case strings.HasPrefix(like, "./"):
		return "./" + relative
	}
	return relative
}

// inPlaceOf returns the paths that are to stand for one. isShared is whether a file that is listed already is to be listed again.
func (l lister) inPlaceOf(written string, isShared bool) []string {
	file := l.document.resolve(written)
	var paths []string
	if l.isFilled[file] || l.before.byFile[file] == nil {
		paths = append(paths, written)
	}
	for _, successor := range l.successors[file] {
		if spelled := l.spell(successor, written); spelled != "" && (isShared || !l.isListed[successor]) {
			paths, l.isListed[successor] = append(paths, spelled), true
		}
	}
	return paths
}

func (l lister) inPath(element *yaml.Node) ([]*yaml.Node, error) {
	var elements []*yaml.Node
	for _, name := range l.inPlaceOf(tree.Text(element), false) {
		if name == tree.Text(element) {
			elements = append(elements, element)
		} else {
			elements = append(elements, tree.String(name))
		}
	}
	return elements, l.after.budget.Err()
}

// inEntry is inPath for a mapping that has a path. One with a target may share its file with another.
func (l lister) inEntry(entry *yaml.Node) ([]*yaml.Node, error) {
	var entries []*yaml.Node
	for _, name := range l.inPlaceOf(text(entry, "path"), get(entry, "target") != nil) {
		entries, entry = append(entries, put(entry, name, "path")), tree.Expand(entry)
	}
	return entries, l.after.budget.Err()
}

func (l lister) addArrivals(root *yaml.Node) (*yaml.Node, error) {
	files, list := l.arrivals[l.document.Key], get(root, "resources")
	if len(files) == 0 {
		return root, nil
	}
	elements, like := slices.Clone(tree.Elements(list)), ""
	if len(elements) > 0 && strings.HasPrefix(tree.Text(elements[len(elements)-1]), "./") {
		like = "./"
	}
	for _, file := range files {
		elements, l.isListed[file] = append(elements, tree.String(l.spell(file, like))), true
	}
	key := transform.KeyInAnyCase(root, "resources")
	if !tree.IsList(list) {
		return tree.Put(root, key, tree.List(elements...)), nil
	}
	return tree.Put(root, key, tree.WithContent(list, elements)), nil
}

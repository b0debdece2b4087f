package kustomize

import (
	"path"
	"slices"
	"strings"
)

// PlacePlugins returns the folder that the paths in each file of plugins start from: that of the kustomization which runs them.
// A folder of plugins lists them as its resources, so it gives those paths their true role.
func PlacePlugins(kustomizations []*Document) map[string]string {
	slices.SortFunc(kustomizations, func(a, b *Document) int { return strings.Compare(a.File, b.File) })
	byFolder, homes := map[string]*Document{}, map[string]string{}
	for _, d := range kustomizations {
		byFolder[path.Dir(d.File)] = d
	}
	var place func(name, home string)
	place = func(name, home string) {
		if homes[name] != "" {
			return
		}
		homes[name] = home
		folder := byFolder[name]
		if folder == nil {
			return
		}
		for i, p := range folder.paths {
			if p.role == Whole && !p.isComponent {
				folder.paths[i].role = Plugin
				place(p.name, home)
			}
		}
	}
	for _, d := range kustomizations {
		for _, p := range d.paths {
			if p.role == Plugin && homes[path.Dir(d.File)] == "" {
				place(p.name, path.Dir(d.File))
			}
		}
	}
	return homes
}

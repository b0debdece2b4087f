// Package kustomize knows what kustomize would make of a folder: which kustomization holds which
// resources, under which names, and which of its lines select them. It builds no resource, and fetches nothing.
package kustomize

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/kube/transform"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

// Role is what a document is to kustomize.
type Role uint8

// The roles. If kustomizations name a file in several, the first here counts.
const (
	// Whole is a resource that goes into a cluster.
	Whole Role = iota
	Kustomization
	Patch
	Replacements
	// Plugin is the configuration of a generator, a transformer or a validator.
	Plugin
	// Configuration is a kustomizeconfig file, or a schema.
	Configuration
	// Data is a file that a generator puts into a ConfigMap or a Secret, or that Helm is given.
	Data
)

// IsKustomization reports whether a document is a kustomization file or a Component.
func IsKustomization(id krm.ID, file string) bool {
	return krm.ImpliedByName(file) != nil && id.Group() == krm.KustomizeGroup
}

// IsFlux reports whether a resource is a Flux Kustomization, whose spec is a kustomization too.
func IsFlux(id krm.ID) bool {
	return id.Kind == "Kustomization" && id.Group() == "kustomize.toolkit.fluxcd.io"
}

// Document is what the model needs of one document. It holds no nodes.
type Document struct {
	// Key stays the same from one model of a call to the next. It is not negative.
	Key int
	krm.ID
	// File is the file that it is bound for. FormerFile is the one that the kustomizations may still know it by.
	File, FormerFile string
	// Home is the folder that its paths start from, if that is not its own.
	Home          string
	Role          Role
	ClusterScoped bool
	// Labels and Annotations are needed only if some document's NeedsLabels is true.
	Labels, Annotations map[string]string

	links []link
	// paths holds the files and folders that it names.
	paths []namedPath
	layer layer
	// references are those that a kustomizeconfig file declares.
	references []transform.ConfiguredReference
}

// layer is what a kustomization does to all that it holds.
type layer struct {
	namespace, prefix, suffix string
	namespaceLine             int
	images                    []imageEntry
	// hasCharts is whether Helm adds resources that nobody can see here.
	hasCharts bool
	// addsLabels is whether it may write labels and selectors.
	addsLabels bool
}

type namedPath struct {
	// name is the path within the folder.
	name string
	// isLocal is false for a URL, a placeholder, or a plugin's configuration that stands in the place of its path.
	isLocal bool
	role    Role
	// isComponent is whether it stands in components.
	isComponent bool
	line        int
}

// Named calls visit for each path that the document names.
func (d *Document) Named(visit func(name string, role Role)) {
	for _, p := range d.paths {
		visit(p.name, p.role)
	}
}

// NeedsLabels reports whether the document selects by labels or annotations.
func (d *Document) NeedsLabels() bool {
	return slices.ContainsFunc(d.links, func(l link) bool { return l.labels != "" || l.annotations != "" })
}

// Read takes from a tree what the document's role says it holds.
func (d *Document) Read(env *edit.Env, root *yaml.Node) error {
	w := walker{env: env, document: d, link: func(_ int, l link, holder *yaml.Node) (*yaml.Node, error) {
		d.links = append(d.links, l)
		return holder, env.Budget.Reserve(budget.BuildLinkBytes)
	}}
	if _, err := w.walk(root); err != nil {
		return err
	}
	switch {
	case d.Role == Kustomization:
		d.readPaths(root)
		d.layer = layer{prefix: text(root, "namePrefix"), suffix: text(root, "nameSuffix")}
		d.layer.hasCharts = len(tree.Elements(get(root, "helmCharts"))) > 0
		d.layer.addsLabels = get(root, "commonLabels") != nil || get(root, "labels") != nil
	case d.Role == Plugin && d.APIVersion == builtin:
		d.layer = layer{prefix: text(root, "prefix"), suffix: text(root, "suffix"), addsLabels: d.Kind == "LabelTransformer"}
	case d.Role == Configuration:
		d.readReferences(root)
	case IsFlux(d.ID):
		d.readFluxPaths(get(root, "spec"))
		d.layer = layer{prefix: text(root, "spec", "namePrefix"), suffix: text(root, "spec", "nameSuffix")}
	}
	if keys := d.namespaceKeys(); keys != nil && get(root, keys...) != nil {
		d.layer.namespace, d.layer.namespaceLine = text(root, keys...), get(root, keys...).Line
	}
	for _, l := range d.links {
		if l.file != "" {
			d.paths = append(d.paths, namedPath{name: l.file, isLocal: l.isLocalFile, role: l.fileRole, line: l.line})
		}
	}
	_, err := d.eachImageList(root, func(list *yaml.Node) (*yaml.Node, error) {
		for _, entry := range tree.Elements(list) {
			d.layer.images = append(d.layer.images, imageEntry{text(entry, "name"), text(entry, "newName")})
		}
		return list, nil
	})
	return cmp.Or(err, env.Budget.Reserve((len(d.paths)+len(d.layer.images)+len(d.references))*budget.BuildLinkBytes))
}

// builtin is the apiVersion of the configurations of kustomize's own transformers.
const builtin = "builtin"

// namespaceKeys returns where the document says which namespace all that it holds gets, or nil.
func (d *Document) namespaceKeys() []string {
	switch {
	case d.Role == Kustomization:
		return []string{yaml.NamespaceField}
	case d.Role == Plugin && d.Kind == "NamespaceTransformer":
		return []string{yaml.MetadataField, yaml.NamespaceField}
	case IsFlux(d.ID):
		return []string{"spec", "targetNamespace"}
	}
	return nil
}

// pathList is a field of a kustomization whose elements are paths.
type pathList struct {
	key  string
	role Role
}

func pathLists() []pathList {
	return []pathList{
		{"resources", Whole}, {"bases", Whole}, {"components", Whole},
		{"generators", Plugin}, {"transformers", Plugin}, {"validators", Plugin},
		{"configurations", Configuration}, {"crds", Configuration},
	}
}

func (d *Document) readPaths(root *yaml.Node) {
	add := func(n *yaml.Node, role Role) {
		name := tree.Text(n)
		if role == Data {
			// A generator's file may have its key before it.
			name = name[strings.IndexByte(name, '=')+1:]
		}
		if name != "" {
			d.paths = append(d.paths, namedPath{name: d.resolve(name), isLocal: isLocal(name), role: role, line: n.Line})
		}
	}
	for _, list := range pathLists() {
		first := len(d.paths)
		for _, element := range tree.Elements(get(root, list.key)) {
			add(element, list.role)
		}
		for i := range d.paths[first:] {
			d.paths[first+i].isComponent = list.key == "components"
		}
	}
	add(get(root, "openapi", "path"), Configuration)
	for _, generator := range slices.Concat(tree.Elements(get(root, "configMapGenerator")), tree.Elements(get(root, "secretGenerator"))) {
		for _, file := range slices.Concat(tree.Elements(get(generator, "files")), tree.Elements(get(generator, "envs"))) {
			add(file, Data)
		}
	}
	for _, chart := range tree.Elements(get(root, "helmCharts")) {
		add(get(chart, "valuesFile"), Data)
	}
}

func (d *Document) readReferences(root *yaml.Node) {
	for _, target := range tree.Elements(get(root, "nameReference")) {
		for _, place := range tree.Elements(get(target, "fieldSpecs")) {
			// A slash separates keys, unless a backslash stands before it.
			path := strings.NewReplacer(`\/`, "/", "/", " ", "[]", "").Replace(text(place, "path"))
			d.references = append(d.references, transform.ConfiguredReference{In: text(place, "kind"), To: text(target, "kind"), Keys: strings.Fields(path)})
		}
	}
}

// readFluxPaths takes spec.path for a path within the folder, unless it is the top. Too many other repositories have that.
func (d *Document) readFluxPaths(spec *yaml.Node) {
	folder := path.Join(".", text(spec, "path"))
	if folder == "." {
		return
	}
	d.paths = append(d.paths, namedPath{name: folder, line: get(spec, "path").Line})
	for _, component := range tree.Elements(get(spec, "components")) {
		d.paths = append(d.paths, namedPath{name: path.Join(folder, tree.Text(component)), isComponent: true, line: component.Line})
	}
}

// resolve returns the path within the folder of one that the document names. A URL comes to a path that no file has.
func (d *Document) resolve(name string) string {
	return path.Join(cmp.Or(d.Home, path.Dir(d.File)), name)
}

// text returns a scalar as it is spelled, and "" for anything else.
func text(n *yaml.Node, keys ...string) string { return tree.ScalarText(get(n, keys...)) }

// get is tree.Get for keys in any case, which is how kustomize reads them.
func get(n *yaml.Node, keys ...string) *yaml.Node {
	for _, key := range keys {
		n = tree.Get(n, transform.KeyInAnyCase(n, key))
	}
	return n
}

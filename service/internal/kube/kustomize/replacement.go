package kustomize

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/utils"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// A replacement that gives no field means this one.
const (
	namePath      = "metadata.name"
	namespacePath = "metadata.namespace"
)

// overwrites says which fields of its targets a replacement fills from a place that no transform changes with them.
type overwrites struct{ name, namespace, image bool }

func overwritesOf(source, target *yaml.Node) (o overwrites) {
	from := cmp.Or(text(source, "fieldPath"), namePath)
	paths := tree.Elements(get(target, "fieldPaths"))
	if len(paths) == 0 {
		o.name = from != namePath
	}
	for _, path := range paths {
		to := tree.Text(path)
		o.name = o.name || to == namePath && from != namePath
		o.namespace = o.namespace || to == namespacePath && from != namespacePath && from != namePath
		o.image = o.image || strings.HasSuffix(to, ".image") && !strings.HasSuffix(from, ".image")
	}
	return o
}

func (w *walker) inReplacement(entry *yaml.Node) (*yaml.Node, error) {
	if err := w.inFile(get(entry, "path"), link{fileRole: Replacements}); err != nil {
		return nil, err
	}
	inSource := func(source *yaml.Node) (*yaml.Node, error) {
		selector := link{selection: selection{rule: byAnyName}, isSingle: true, hasFields: true}
		return inTurn(w.inSelector(selector), under("fieldPath", w.inFieldPath(w.visited)))(source)
	}
	inTarget := func(target *yaml.Node) (*yaml.Node, error) {
		if tree.IsUnset(get(target, "select")) {
			return target, nil
		}
		rejected := link{selection: selection{rule: byAnyPattern}}
		selected := link{selection: rejected.selection, hasFields: true, overwrites: overwritesOf(get(entry, "source"), target)}
		selected.keys = keysOfFieldPaths(get(target, "fieldPaths"))
		return inTurn(
			under("select", w.inSelector(selected)),
			under("fieldPaths", eachElement(w.inFieldPath(w.visited))),
			under("reject", eachElement(w.inSelector(rejected))),
		)(target)
	}
	return inTurn(under("source", inSource), under("targets", eachElement(inTarget)))(entry)
}

// cutFilter reads a part of a field's path that picks an element, as [name=pull] does.
func cutFilter(segment string) (key, value string, isFilter bool) {
	if !yaml.IsListIndex(segment) {
		return "", "", false
	}
	return strings.Cut(segment[len("["):len(segment)-len("]")], "=")
}

// inFieldPath visits the path of a field in what the link at an index selects. Its filters may hold references, so
// it is shown to the visitor of patches as the smallest patch in which the path leads somewhere.
func (w *walker) inFieldPath(index int) rewriter {
	return func(path *yaml.Node) (*yaml.Node, error) {
		written := tree.Text(path)
		segments := utils.SmarterPathSplitter(written, ".")
		if w.patch == nil || !strings.Contains(written, "=") || len(segments) > w.env.Budget.Depth {
			return path, nil
		}
		patch := tree.Map()
		for _, segment := range slices.Backward(segments) {
			switch key, value, isFilter := cutFilter(segment); {
			case isFilter:
				patch = tree.List(tree.Put(tree.OrEmpty(patch), key, tree.String(value)))
			case isIndex(segment), segment == "*":
				patch = tree.List(patch)
			default:
				patch = tree.Map(tree.F(segment, patch))
			}
		}
		if !tree.IsMap(patch) {
			return path, nil
		}
		n, err := w.patch(index, patch)
		if err != nil || n == patch {
			return path, err
		}
		for _, segment := range segments {
			elements := tree.Elements(n)
			if len(elements) == 0 {
				n = tree.Get(n, segment)
				continue
			}
			n = elements[0]
			if key, value, isFilter := cutFilter(segment); isFilter {
				written = strings.Replace(written, segment, "["+key+"="+cmp.Or(text(n, key), value)+"]", 1)
			}
		}
		return put(path, written), nil
	}
}

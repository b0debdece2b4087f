package kustomize

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/kube/transform"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// rewriter returns what is to stand in the place of a node, or the node itself for no change.
type rewriter = func(*yaml.Node) (*yaml.Node, error)

// walker visits the links and the patches of a document. It serves both to read and to rewrite them,
// so a link is known by its place in that order.
type walker struct {
	env      *edit.Env
	document *Document
	// link, if set, is given each link and the mapping that holds its name and namespace, which may be nil.
	link func(index int, l link, holder *yaml.Node) (*yaml.Node, error)
	// patch, if set, is given each patch, and the index of the link that stands for its header.
	patch func(index int, patch *yaml.Node) (*yaml.Node, error)

	visited int
}

func (w *walker) walk(root *yaml.Node) (*yaml.Node, error) {
	switch d := w.document; {
	case d.Role == Kustomization:
		return w.inKustomization(root)
	case d.Role == Patch:
		return w.inPatch(root, link{})
	case d.Role == Replacements && tree.IsList(root):
		return eachElement(w.inReplacement)(root)
	case d.Role == Replacements:
		return w.inReplacement(root)
	case d.Role == Plugin && d.APIVersion == builtin:
		return w.inPlugin(root)
	case d.Role == Whole && IsFlux(d.ID):
		return under("spec", under("patches", eachElement(w.inPatchEntry(early))))(root)
	}
	return root, nil
}

func (w *walker) inKustomization(root *yaml.Node) (*yaml.Node, error) {
	return inTurn(
		under("configMapGenerator", eachElement(w.inGenerator("ConfigMap"))),
		under("secretGenerator", eachElement(w.inGenerator("Secret"))),
		under("patchesStrategicMerge", eachElement(w.inPathOrPatch)),
		under("patches", eachElement(w.inPatchEntry(early))),
		under("patchesJson6902", eachElement(w.inPatchEntry(late))),
		under("replicas", eachElement(w.inReplicas)),
		under("replacements", eachElement(w.inReplacement)),
		under("vars", eachElement(under("objref", w.inSelector(link{selection: selection{rule: byAnyName}, isSingle: true})))),
		under("generators", eachElement(w.inPathOrPlugin)),
		under("transformers", eachElement(w.inPathOrPlugin)),
	)(root)
}

// inPlugin visits the configuration of one of kustomize's own generators and transformers.
func (w *walker) inPlugin(root *yaml.Node) (*yaml.Node, error) {
	if text(root, yaml.APIVersionField) != builtin {
		return root, nil
	}
	switch kind := text(root, yaml.KindField); kind {
	case "ConfigMapGenerator", "SecretGenerator":
		return under(yaml.MetadataField, func(metadata *yaml.Node) (*yaml.Node, error) {
			l := generatorLink(strings.TrimSuffix(kind, "Generator"), text(root, "behavior"), metadata)
			return w.visit(l, metadata)
		})(root)
	case "PatchStrategicMergeTransformer":
		inline := func(patches *yaml.Node) (*yaml.Node, error) { return w.inString(patches, link{stage: early}) }
		return inTurn(under("paths", eachElement(w.inPathOrPatch)), under("patches", inline))(root)
	}
	return inTurn(w.inPatchEntry(late), under("replacements", eachElement(w.inReplacement)), under("replica", w.inReplicas))(root)
}

// inPathOrPlugin visits an element of generators or transformers, which may be a configuration itself.
func (w *walker) inPathOrPlugin(element *yaml.Node) (*yaml.Node, error) {
	if !strings.Contains(tree.Text(element), builtin) {
		return element, nil
	}
	return w.inDocuments(element, w.inPlugin)
}

func (w *walker) visit(l link, holder *yaml.Node) (*yaml.Node, error) {
	w.visited++
	if err := w.env.Budget.Err(); err != nil || w.link == nil {
		return holder, err
	}
	return w.link(w.visited-1, l, holder)
}

// inSelector visits a mapping that selects resources by its keys kind, name and so on.
func (w *walker) inSelector(l link) rewriter {
	return func(selector *yaml.Node) (*yaml.Node, error) {
		l := l
		l.line = cmp.Or(get(selector, yaml.NameField), selector).Line
		l.selection = selection{
			rule: l.rule, group: text(selector, "group"), version: text(selector, "version"), kind: text(selector, yaml.KindField),
			name: text(selector, yaml.NameField), namespace: text(selector, yaml.NamespaceField),
			labels: text(selector, "labelSelector"), annotations: text(selector, "annotationSelector"),
		}
		return w.visit(l, selector)
	}
}

func (w *walker) inGenerator(kind string) rewriter {
	return func(generator *yaml.Node) (*yaml.Node, error) {
		return w.visit(generatorLink(kind, text(generator, "behavior"), generator), generator)
	}
}

// generatorLink returns that of a generator whose name and namespace are in holder.
func generatorLink(kind, behavior string, holder *yaml.Node) link {
	l := link{selection: selection{rule: byIdentity, kind: kind, version: "v1"}, stage: generating, isPersonal: true}
	l.name, l.namespace, l.line = text(holder, yaml.NameField), text(holder, yaml.NamespaceField), holder.Line
	if behavior != "merge" && behavior != "replace" {
		l.rule = creates
	}
	return l
}

func (w *walker) inReplicas(entry *yaml.Node) (*yaml.Node, error) {
	return w.inSelector(link{selection: selection{rule: byWorkloadName}, isPersonal: true})(entry)
}

// inFile visits the name of a file whose own links count as if they stood here.
func (w *walker) inFile(name *yaml.Node, l link) error {
	if tree.Text(name) == "" {
		return nil
	}
	l.file, l.line = w.document.resolve(tree.Text(name)), name.Line
	l.isLocalFile = isLocal(tree.Text(name))
	_, err := w.visit(l, nil)
	return err
}

func (w *walker) inPatchEntry(at stage) rewriter {
	return func(entry *yaml.Node) (*yaml.Node, error) {
		first := w.visited
		entry, err := under("target", w.inSelector(link{selection: selection{rule: byTarget}, stage: at, isPersonal: true}))(entry)
		if err != nil {
			return nil, err
		}
		applied := link{stage: at, hasTarget: w.visited > first, target: first, fileRole: Patch}
		applied.allowsNameChange = tree.IsTrue(get(entry, "options", "allowNameChange"))
		if err := w.inFile(get(entry, "path"), applied); err != nil {
			return nil, err
		}
		inline := func(patch *yaml.Node) (*yaml.Node, error) { return w.inString(patch, applied) }
		return inTurn(under("patch", inline), under("jsonOp", inline))(entry)
	}
}

// inPathOrPatch visits an element of patchesStrategicMerge.
func (w *walker) inPathOrPatch(element *yaml.Node) (*yaml.Node, error) {
	applied := link{stage: early, fileRole: Patch}
	if strings.Contains(tree.Text(element), ":") {
		return w.inString(element, applied)
	}
	return element, w.inFile(element, applied)
}

// inString visits the patches that a string holds.
func (w *walker) inString(n *yaml.Node, applied link) (*yaml.Node, error) {
	applied.line = n.Line
	return w.inDocuments(n, func(patch *yaml.Node) (*yaml.Node, error) { return w.inPatch(patch, applied) })
}

// inDocuments rewrites the documents that a string holds.
func (w *walker) inDocuments(n *yaml.Node, change rewriter) (*yaml.Node, error) {
	inPiece := func(piece *yaml.Node) (*yaml.Node, error) {
		isRead := false
		result, err := w.env.Inside(keypath.Holder{Node: piece, Format: keypath.YAML}, func(root *yaml.Node) (*yaml.Node, error) {
			isRead = true
			return change(root)
		})
		if !isRead && fault.Is(err, apierror.InvalidDocument) {
			// kustomize cannot build with this text either, so there is nothing to keep right.
			return piece, nil
		}
		return result, err
	}
	pieces := slices.Collect(syntax.Documents(tree.Text(n), 1))
	if len(pieces) < 2 {
		return inPiece(n)
	}
	var joined strings.Builder
	for _, piece := range pieces {
		result, err := inPiece(tree.String(piece.Text))
		if err != nil {
			return nil, err
		}
		joined.WriteString(tree.Text(result))
	}
	if joined.String() == tree.Text(n) {
		return n, nil
	}
	return tree.Revision(joined.String()), nil
}

// inPatch visits a strategic merge patch or a JSON Patch. l says how its kustomization applies it.
func (w *walker) inPatch(patch *yaml.Node, l link) (*yaml.Node, error) {
	if patch == nil {
		return nil, nil
	}
	id, metadata := krm.HeaderOf(patch).ID, get(patch, yaml.MetadataField)
	l.isPatch, l.isPersonal, l.deletes = true, true, text(patch, "$patch") == "delete"
	l.sets, l.tests = namesIn(patch)
	l.keys = keysOfPatch(patch)
	transform.EachContainer(patch, func(name, image string) { l.containers = append(l.containers, container{name, image}) })
	l.line = cmp.Or(cmp.Or(get(metadata, yaml.NameField), patch).Line, l.line)
	if id.Name != "" {
		l.selection = selection{rule: byIdentity, group: id.Group(), kind: id.Kind, name: id.Name, namespace: id.Namespace}
	}
	index := w.visited
	followed, err := w.visit(l, metadata)
	if err == nil && followed != metadata {
		patch = tree.Put(patch, yaml.MetadataField, followed)
	}
	if err != nil || w.patch == nil {
		return patch, err
	}
	return w.patch(index, patch)
}

// under rewrites the value of a key, if a mapping has one.
func under(key string, change rewriter) rewriter {
	return func(m *yaml.Node) (*yaml.Node, error) {
		key := transform.KeyInAnyCase(m, key)
		old := tree.Get(m, key)
		if tree.IsUnset(old) {
			return m, nil
		}
		value, err := change(old)
		if err != nil || value == old {
			return m, err
		}
		return tree.Put(m, key, value), keypath.CheckUnique(m, key)
	}
}

func eachElement(change rewriter) rewriter {
	return func(list *yaml.Node) (*yaml.Node, error) { return tree.RewriteElements(list, change) }
}

// flatMap puts any number of elements in the place of each. The first takes over the old one's comments.
func flatMap(change func(*yaml.Node) ([]*yaml.Node, error)) rewriter {
	return func(list *yaml.Node) (*yaml.Node, error) {
		if !tree.IsList(list) {
			return list, nil
		}
		var all []*yaml.Node
		for _, old := range tree.Elements(list) {
			elements, err := change(old)
			if err != nil {
				return nil, err
			}
			if len(elements) > 0 && elements[0] != old {
				elements[0] = tree.InPlaceOf(old, elements[0])
			}
			all = append(all, elements...)
		}
		return tree.WithContentIfChanged(list, all), nil
	}
}

func inTurn(changes ...rewriter) rewriter {
	return func(n *yaml.Node) (_ *yaml.Node, err error) {
		for _, change := range changes {
			n, err = change(n)
			if err != nil {
				return nil, err
			}
		}
		return n, nil
	}
}

// put returns a mapping with a string under a chain of keys. An empty string changes nothing.
func put(m *yaml.Node, value string, keys ...string) *yaml.Node {
	if value == "" || text(m, keys...) == value {
		return m
	}
	if len(keys) > 0 {
		key := transform.KeyInAnyCase(m, keys[0])
		return tree.Put(m, key, put(tree.Get(m, key), value, keys[1:]...))
	}
	return tree.String(value)
}

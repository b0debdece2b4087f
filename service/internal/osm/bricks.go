package osm

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/flux"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

const (
	kustomizationVersion = "kustomize.toolkit.fluxcd.io/v1"
	fluxNamespace        = "flux-system"
)

// brick edits the Flux Kustomizations of one name.
type brick struct {
	at field
	// name is empty for a brick that does nothing. An empty namespace matches any.
	name, namespace string
	options         []edit.Action
	patches         []func(*flux.Memo) edit.Action
	generated       []generated
	// matched is set once the brick has found its Kustomization, and targetNamespace is then the one that this has.
	matched         bool
	targetNamespace string
}

func (r *renderer) readBrick(f field, variables *scope) *brick {
	r.countEdit()
	variables = variables.with(brickName, cmp.Or(f.get("name").text(), "untitled-brick"))
	f = f.substituted(variables).withoutSlips("name", "type", "kustomization", "source", "options", "public-age-key", "hrset-values")
	kind := cmp.Or(strings.ToLower(f.get("type").text()), "basic")
	switch kind {
	case "basic", "helmreleaseset":
	case "custom", "custom-hr", "custom-full":
		f.get("type").warn(fault.Ignored, "is a custom type, but krmd runs no code of yours")
	default:
		f.get("type").fail("must be basic, helmreleaseset, custom, custom-hr or custom-full")
	}
	target := f.get("kustomization").withoutSlips("name", "namespace")
	b := &brick{at: f, name: target.get("name").required().filledName(), namespace: fluxNamespace}
	if kind == "custom-full" {
		return &brick{at: f}
	}
	if namespace := target.get("namespace"); !namespace.isUnset() {
		b.namespace = namespace.filledName()
	}
	b.options = r.readOptions(f.get("options"), readLocation(f.get("source")))
	switch values := f.get("hrset-values"); {
	case kind == "helmreleaseset" || kind == "custom-hr":
		for _, entry := range values.elements() {
			if r.stopped() {
				break
			}
			r.readHelmValues(b, entry, variables)
		}
	case !values.isEmpty():
		values.warn(fault.Ignored, "was ignored; only the types helmreleaseset and custom-hr use it")
	}
	return b
}

// readOptions returns the edits in the order in which OSM makes them, which is the order of new keys.
func (r *renderer) readOptions(f field, source location) []edit.Action {
	f = f.withKeys("keep-path", "enforce-wait", "enforce-prune", "components", "targetNamespace", "interval", "retryInterval",
		"serviceAccountName", "healthChecks", "healthCheckExprs", "namePrefix", "nameSuffix", "new_labels", "new_annotations", "images")
	var actions []edit.Action
	write := func(value *yaml.Node, change func(*yaml.Node) keypath.Change, keys ...string) {
		if !isEmpty(value) {
			actions = append(actions, edit.Along(keypath.Keys(keys...), keypath.Create, change(value), tree.Weigh(value, r.budget.ResultBytes)))
		}
	}
	upsert := func(value *yaml.Node) keypath.Change { return edit.Upsert(r.budget, value) }
	setTexts := func(keys ...string) {
		for _, key := range keys {
			write(tree.String(f.get(key).text()), upsert, "spec", key)
		}
	}
	joinLists := func(keys ...string) {
		for _, key := range keys {
			write(readList(f.get(key)), r.joinList, "spec", key)
		}
	}
	overlayTexts := func(option, key string) {
		texts := readTexts(f.get(option))
		write(texts, overlay, "metadata", key)
		write(texts, overlay, "spec", "commonMetadata", key)
	}

	for _, key := range []string{"targetNamespace", "serviceAccountName", "namePrefix", "nameSuffix"} {
		f.get(key).warnIfUnfilled()
	}
	if !f.get("keep-path").boolean(false) {
		write(tree.String(source.inRepo), upsert, "spec", "path")
	}
	for _, key := range []string{"wait", "prune"} {
		if f.get("enforce-" + key).boolean(true) {
			write(tree.Bool(true), upsert, "spec", key)
		}
	}
	joinLists("components")
	setTexts("targetNamespace", "interval", "retryInterval", "serviceAccountName")
	joinLists("healthChecks", "healthCheckExprs")
	setTexts("namePrefix", "nameSuffix")
	overlayTexts("new_labels", "labels")
	overlayTexts("new_annotations", "annotations")
	joinLists("images")
	return actions
}

// readList returns a copy of a list that has no ties to the model's text, or nil.
func readList(f field) *yaml.Node {
	if f.isEmpty() || !f.mustBe(tree.ListType) {
		return nil
	}
	return tree.Expand(f.node)
}

// readTexts returns a mapping whose values are all strings.
func readTexts(f field) *yaml.Node {
	var fields []tree.Field
	for key, value := range tree.Fields(f.mapping()) {
		if entry := f.entry(key, value); !entry.isUnset() {
			fields = append(fields, tree.F(key, tree.String(entry.text())))
		}
	}
	return tree.Map(fields...)
}

// joinList appends a list, and then drops each element that equals an earlier one.
func (r *renderer) joinList(list *yaml.Node) keypath.Change {
	return func(old *yaml.Node) (*yaml.Node, error) {
		joined, err := edit.Append(list.Content...)(old)
		if err != nil {
			return nil, err
		}
		seen := tree.NewBag(r.budget)
		var distinct []*yaml.Node
		for _, element := range joined.Content {
			if r.budget.Err() == nil && seen.Find(element) == nil {
				seen.Add(element)
				distinct = append(distinct, element)
			}
		}
		if slices.Equal(distinct, tree.Elements(old)) {
			return old, nil
		}
		return tree.WithContent(joined, distinct), nil
	}
}

func overlay(texts *yaml.Node) keypath.Change {
	return func(old *yaml.Node) (*yaml.Node, error) {
		if !tree.IsUnset(old) && !tree.IsMap(old) {
			return nil, fault.At(old.Line, apierror.TypeMismatch, "it is %s, not a mapping", tree.TypeOf(old))
		}
		return tree.Overlay(tree.OrEmpty(old), texts, func(_ string, current, given *yaml.Node) *yaml.Node {
			if tree.Equal(current, given) {
				return current
			}
			return given
		}), nil
	}
}

// bricksByName holds the bricks of a pattern, in their order, under the name of their Kustomization.
type bricksByName map[string][]*brick

func indexBricks(bricks []*brick) bricksByName {
	index := bricksByName{}
	for _, b := range bricks {
		if b.name != "" {
			index[b.name] = append(index[b.name], b)
		}
	}
	return index
}

// matching returns the bricks that edit a document.
func (index bricksByName) matching(id krm.ID) []*brick {
	if id.APIVersion != kustomizationVersion || id.Kind != "Kustomization" {
		return nil
	}
	isForOther := func(b *brick) bool { return b.namespace != "" && b.namespace != id.Namespace }
	return slices.DeleteFunc(slices.Clone(index[id.Name]), isForOther)
}

// apply is the action that makes the edits of all the bricks that match a document.
func (index bricksByName) apply(env *edit.Env, root *yaml.Node) (*yaml.Node, error) {
	var actions []edit.Action
	var memo flux.Memo
	for _, b := range index.matching(krm.HeaderOf(root).ID) {
		actions = append(actions, b.options...)
		for _, patch := range b.patches {
			actions = append(actions, patch(&memo))
		}
	}
	return edit.InTurn(actions...)(env, root)
}

func (r *renderer) warnIfUnmatched(b *brick) {
	if b.name == "" || b.matched {
		return
	}
	id := krm.ID{Kind: "Kustomization", Name: r.shown(b.name)}
	if b.namespace != "" {
		id.Namespace = r.shown(b.namespace)
	}
	b.at.get("kustomization").warn(fault.NoMatch, "matches nothing: the pattern has no %s of %s", id, kustomizationVersion)
}

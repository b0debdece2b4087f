// Package strategic applies strategic merge patches, as kubectl does.
package strategic

import (
	"cmp"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// Patch is a checked strategic merge patch.
type Patch struct {
	root *yaml.Node
	id   krm.ID
}

// Compile checks a strategic merge patch.
func Compile(b *budget.Budget, spec *krmdv1.StrategicMerge) (Patch, error) {
	patch, err := edit.Value(b, "patch", spec.GetPatch())
	switch {
	case err != nil:
		return Patch{}, err
	case !tree.IsMap(patch):
		return Patch{}, fault.Request("patch is %s; it must be a mapping", tree.TypeOf(patch))
	case modeOf(patch) == deleteMode:
		return Patch{}, fault.Request("an edit cannot delete a whole resource; use filter")
	}
	return Patch{patch, krm.HeaderOf(patch).ID}, checkDirectives(b, patch, &trail{key: "patch"})
}

// IsFor reports whether a resource has the kind and the name that the patch gives, if it gives any.
// A patch with a name and a namespace is not for a namesake in another namespace.
func (p Patch) IsFor(id krm.ID) bool {
	isElsewhere := p.id.Name != "" && p.id.Namespace != "" && id.Namespace != "" && p.id.Namespace != id.Namespace
	return !isElsewhere && (p.id.Kind == "" || p.id.Kind == id.Kind) && (p.id.Name == "" || p.id.Name == id.Name)
}

// OnKind returns the action that applies the patch to a resource of a kind.
func (p Patch) OnKind(id krm.ID, kind schema.Kind) edit.Action {
	kustomization := id.Group() == "kustomize.config.k8s.io" && id.Kind == "Kustomization"
	return func(env *edit.Env, root *yaml.Node) (*yaml.Node, error) {
		m := &merger{env: env, hasher: tree.NewHasher(env.Budget), builtIn: kind.BuiltIn, kustomization: kustomization}
		return m.mapping(root, withIdentity(p.root, root), schema.Field{Type: kind.Type}, nil)
	}
}

// OnPlain is the action that applies the patch to a document that is no resource. It has no merge keys and no identity.
func (p Patch) OnPlain(env *edit.Env, root *yaml.Node) (*yaml.Node, error) {
	if !tree.IsUnset(root) && !tree.IsMap(root) {
		return nil, apierror.Newf(apierror.TypeMismatch, "the document is %s, and the patch a mapping", tree.TypeOf(root))
	}
	m := &merger{env: env, hasher: tree.NewHasher(env.Budget)}
	return m.value(root, p.root, schema.Field{}, nil)
}

// withIdentity returns a patch that leaves the resource its apiVersion, kind, name and namespace.
func withIdentity(patch, resource *yaml.Node) *yaml.Node {
	for _, key := range []string{yaml.APIVersionField, yaml.KindField} {
		patch = tree.Put(patch, key, tree.Get(resource, key))
	}
	name := tree.Get(resource, yaml.MetadataField, yaml.NameField)
	namespace := tree.Get(resource, yaml.MetadataField, yaml.NamespaceField)
	if removesMetadata(patch) {
		if name == nil && namespace == nil {
			return patch
		}
		patch = tree.Put(patch, yaml.MetadataField, tree.Map(tree.F(modeKey, tree.String(replaceMode))))
	}
	metadata := tree.Get(patch, yaml.MetadataField)
	if !tree.IsMap(metadata) {
		return patch
	}
	// In a patch, a null would remove its key.
	for _, own := range []tree.Field{tree.F(yaml.NameField, name), tree.F(yaml.NamespaceField, namespace)} {
		if tree.IsUnset(own.Value) {
			own.Value = nil
		}
		metadata = tree.Put(metadata, own.Key, own.Value)
	}
	return tree.Put(patch, yaml.MetadataField, metadata)
}

func removesMetadata(patch *yaml.Node) bool {
	if metadata := tree.Get(patch, yaml.MetadataField); metadata != nil {
		return tree.IsUnset(metadata) || modeOf(metadata) == deleteMode
	}
	retained := retainedKeys(patch)
	return modeOf(patch) == replaceMode || retained != nil && !retained[yaml.MetadataField]
}

// merger applies a patch to one tree. Its methods return nil for a value that is to be removed.
type merger struct {
	env    *edit.Env
	hasher tree.Hasher
	// builtIn is whether kubectl knows the kind. If so, the result is kubectl's. If not, it is kustomize's.
	builtIn bool
	// kustomization is whether the resource is a kustomization file, whose generators kustomize merges by name.
	kustomization bool
}

// field applies all that the patch says about one key to its value, which may be nil.
func (m *merger) field(old *yaml.Node, patch fieldPatch, rules schema.Field, at *trail) (*yaml.Node, error) {
	merged := old
	var err error
	switch {
	case tree.IsList(old) && (tree.IsList(patch.value) || patch.value == nil):
		merged, err = m.list(old, patch, rules, at)
	case patch.value != nil:
		merged, err = m.value(old, patch.value, rules, at)
	case !tree.IsUnset(old):
		return nil, mismatch(old, at, "it is %s, and the patch has a directive for a list", tree.TypeOf(old))
	}
	if err != nil {
		return nil, err
	}
	return m.without(merged, patch.removals), nil
}

// value applies given to old, where they are not both lists.
func (m *merger) value(old, given *yaml.Node, rules schema.Field, at *trail) (*yaml.Node, error) {
	switch {
	case tree.IsUnset(given):
		return nil, nil
	case tree.IsMap(old) && tree.IsMap(given):
		return m.mapping(old, given, rules, at)
	case m.builtIn:
		return m.write(old, given, dropNulls)
	case tree.IsUnset(old) || tree.IsScalar(old) && tree.IsScalar(given):
		return m.write(old, given, dropNullsOutsideLists)
	}
	err := mismatch(old, at, "it is %s, and in the patch %s", tree.TypeOf(old), tree.TypeOf(given))
	return nil, fault.Amend(err, func(e *apierror.Error) { _ = e.Offer(apierror.ReplaceByUpsert) })
}

func (m *merger) mapping(old, patch *yaml.Node, rules schema.Field, at *trail) (*yaml.Node, error) {
	mode := modeOf(patch)
	replaces := mode == replaceMode || rules.Replace
	switch {
	case mode == deleteMode && m.builtIn:
		return m.write(old, tree.Map(), keepNulls)
	case mode == deleteMode:
		return nil, nil
	case replaces && m.builtIn:
		return m.write(old, patch, keepNulls)
	case replaces:
		return m.write(old, patch, dropNullsOutsideLists)
	}
	keys, fields := fieldsOf(patch)
	if err := keypath.CheckUniqueKeys(old, keys); err != nil {
		return nil, err
	}
	kept := old
	if retained := retainedKeys(patch); retained != nil {
		kept = tree.Overlay(old, old, func(key string, own, _ *yaml.Node) *yaml.Node {
			if retained[key] || fields[key].value != nil {
				return own
			}
			return nil
		})
	}
	var err error
	merged := tree.Overlay(kept, keys, func(key string, own, _ *yaml.Node) *yaml.Node {
		err = cmp.Or(err, m.env.Budget.Err())
		if err == nil {
			own, err = m.field(own, fields[key], m.rulesUnder(key, rules, at), at.toKey(key))
		}
		return own
	})
	if err != nil {
		return nil, err
	}
	return merged, m.chargeCopy(old, merged)
}

// rulesUnder returns the rules for a key of the mapping at a place.
// Outside metadata, a cluster knows no merge keys for a custom kind, whatever its schema says.
func (m *merger) rulesUnder(key string, rules schema.Field, at *trail) schema.Field {
	switch {
	case m.builtIn || at != nil || key == yaml.MetadataField:
		field, _ := rules.Type.Field(key)
		return field
	case m.kustomization && (key == "configMapGenerator" || key == "secretGenerator"):
		return schema.Field{Merge: true, MergeKey: yaml.NameField}
	}
	return schema.Field{}
}

// chargeCopy accounts for a collection that was copied to change some of its entries.
func (m *merger) chargeCopy(old, merged *yaml.Node) error {
	if merged == old {
		return nil
	}
	const pointersPerNode = budget.NodeBytes / 8
	return m.env.Charge(tree.Weight{Nodes: 2 + len(merged.Content)/pointersPerNode})
}

func mismatch(old *yaml.Node, at *trail, format string, args ...any) error {
	return fault.InPath(fault.At(old.Line, apierror.TypeMismatch, format, args...), at.String())
}

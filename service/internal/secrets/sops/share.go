package sops

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

// Share takes the keys of the Secrets of one file, in their order there. For each it returns the key
// that is to take over, so that all have one data key and one MAC. It returns nil if there is no need, or if their recipients differ.
func Share(keys []*Key) []*Key {
	if len(keys) < 2 {
		return nil
	}
	first := keys[0]
	isForOthers := func(k *Key) bool { return !slices.Equal(k.recipients.sorted(), first.recipients.sorted()) }
	if slices.ContainsFunc(keys, isForOthers) {
		return nil
	}
	block := first.newBlock(keys...)
	successors := make([]*Key, len(keys))
	for i, former := range keys {
		successors[i] = &Key{aead: first.aead, former: former, block: block}
	}
	return successors
}

// TakeOver is the edit.Action that encrypts anew what the former key has encrypted. It is for a key from Share.
func (k *Key) TakeOver(env *edit.Env, root *yaml.Node) (*yaml.Node, error) {
	for field, values := range tree.Fields(root) {
		if !IsPayload(field) || !tree.IsMap(values) {
			continue
		}
		root = tree.Put(root, field, tree.Overlay(values, values, func(key string, value, _ *yaml.Node) *yaml.Node {
			context := field + ":" + key + ":"
			plain, isOwn := k.former.open(tree.Text(value), context)
			if !isOwn {
				return value
			}
			return tree.String(k.seal(plain, context, "str"))
		}))
	}
	return tree.Put(root, blockKey, tree.Replace(env.Budget, tree.Get(root, blockKey), k.block)), env.Charge(env.Weigh(root))
}

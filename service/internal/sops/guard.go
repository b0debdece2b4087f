package sops

import (
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/edit"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/krm"
	"github.com/krmd/krmd/service/internal/tree"
)

// Check refuses a change to an encrypted resource that puts plain text in the place of ciphertext.
func Check(before, after *yaml.Node) error { return checkEncrypted(before, after, "") }

// Review reports that a changed resource no longer matches its MAC.
func Review(env *edit.Env, after *yaml.Node) {
	if krm.HeaderOf(after).Encrypted {
		env.Report(fault.Findingf(fault.SOPSMAC,
			"it is encrypted with SOPS; what was written is plain text, and the MAC no longer matches, so encrypt it again"))
	}
}

func holdsCiphertext(n *yaml.Node) bool {
	return strings.HasPrefix(tree.Text(n), "ENC[") || slices.ContainsFunc(tree.Resolve(n).Content, holdsCiphertext)
}

// checkEncrypted refuses plain text where SOPS had a value encrypted, since it would be committed as it is.
func checkEncrypted(old, value *yaml.Node, path string) error {
	switch {
	case old == value || old == nil || value == nil:
	case tree.IsScalar(old) || tree.TypeOf(old) != tree.TypeOf(value):
		if holdsCiphertext(old) && !holdsCiphertext(value) && !tree.IsUnset(value) {
			return fault.Amend(fault.At(old.Line, apierror.Encrypted,
				"%s is encrypted with SOPS, and plain text would replace it; decrypt, edit and encrypt again", path[1:]),
				func(e *apierror.Error) { e.Path = path[1:] })
		}
	case tree.IsMap(old):
		before := tree.Index(old)
		for key, field := range tree.Fields(value) {
			if err := checkEncrypted(before[key], field, path+"."+key); err != nil {
				return err
			}
		}
	default:
		for i, before := range predecessors(tree.Elements(old), tree.Elements(value)) {
			if err := checkEncrypted(before, tree.Elements(value)[i], path+"."+strconv.Itoa(i)); err != nil {
				return err
			}
		}
	}
	return nil
}

// predecessors returns what each element of a list was before. New ones take the places of removed ones, in order.
func predecessors(before, after []*yaml.Node) []*yaml.Node {
	unclaimed := map[int]*yaml.Node{}
	for _, element := range before {
		unclaimed[tree.Origin(element)] = element
	}
	found := make([]*yaml.Node, len(after))
	for i, element := range after {
		found[i] = unclaimed[tree.Origin(element)]
		delete(unclaimed, tree.Origin(element))
	}
	removed := slices.DeleteFunc(slices.Clone(before), func(element *yaml.Node) bool { return unclaimed[tree.Origin(element)] == nil })
	for i := range found {
		if found[i] == nil && len(removed) > 0 {
			found[i], removed = removed[0], removed[1:]
		}
	}
	return found
}

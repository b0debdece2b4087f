package sops

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/source"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// File is a whole file that has been decrypted, comments and all.
type File struct {
	// Text has the values in the clear, and still has the sops blocks.
	Text      string
	documents []*Document
}

// OpenFile decrypts a file as the sops program does. If it cannot, it fails with ENCRYPTED and says why.
func (r *Keyring) OpenFile(text string) (*File, error) {
	text, encoding := syntax.Normalize(text)
	f := &File{}
	var texts []string
	var parts []Hashed
	for src := range syntax.Documents(text, 1) {
		value, err := source.Open(syntax.NewParser(r.budget), src)
		if err != nil {
			return nil, err
		}
		if value.Root == nil {
			texts = append(texts, src.Text)
			continue
		}
		if !tree.IsMap(tree.Get(value.Root, BlockKey)) {
			return nil, locked("some version of it has a document that is not encrypted")
		}
		opened, err := r.Open(&value.Layout, value.Root, ToRead)
		if err != nil {
			return nil, err
		}
		f.documents, texts, parts = append(f.documents, opened.Document), append(texts, opened.Text), append(parts, opened.Hashed)
	}
	if f.documents == nil || !f.documents[0].MatchesMAC(parts) {
		return nil, locked("its MAC does not match, so it was changed without its key")
	}
	f.Text = encoding.Restore(strings.Join(texts, ""))
	return f, nil
}

// MergedSeal returns the side whose keys a merged file gets: the one that has changed them, if any. It is nil if both have, or if the rules differ.
func MergedSeal(base, ours, theirs *File) *File {
	old, our, their := base.documents[0], ours.documents[0], theirs.documents[0]
	haveSameKeys := func(a, b *Document) bool {
		withoutMAC := func(d *Document) *yaml.Node {
			return tree.Put(tree.Put(tree.Put(d.blockNode, "mac", nil), "lastmodified", nil), "version", nil)
		}
		return tree.Equal(withoutMAC(a), withoutMAC(b))
	}
	switch {
	case our.block.rule != their.block.rule || our.block.rule != old.block.rule:
		return nil
	case haveSameKeys(old, their), our.SharingGroup() != "" && our.SharingGroup() == their.SharingGroup() && !haveSameKeys(old, our):
		return ours
	case haveSameKeys(old, our):
		return theirs
	}
	return nil
}

// Seal encrypts a text that was made from this file's, with its data key. A value that stands where it stood keeps its ciphertext.
func (f *File) Seal(text string) (string, error) {
	text, encoding := syntax.Normalize(text)
	first := f.documents[0]
	b := first.ring.budget
	var values []source.Value
	var parts []Hashed
	for src := range syntax.Documents(text, 1) {
		value, err := source.Open(syntax.NewParser(b), src)
		if err != nil {
			return "", err
		}
		hashed, err := first.Hash(&value.Layout, value.Root)
		if err != nil {
			return "", err
		}
		values, parts = append(values, value), append(parts, hashed)
	}
	env := &edit.Env{Budget: b, Memory: b}
	seal, err := first.Seal(env, parts)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	documents := slices.Clone(f.documents)
	for _, value := range values {
		sealed := value.Text
		if value.Root != nil {
			sealed, err = seal.document(env, documents[0], &value)
			documents = documents[min(1, len(documents)-1):]
		}
		if err != nil {
			return "", err
		}
		out.WriteString(sealed)
	}
	return encoding.Restore(out.String()), nil
}

func (s Seal) document(env *edit.Env, d *Document, value *source.Value) (string, error) {
	root := tree.Put(value.Root, BlockKey, tree.Reconcile(env.Budget, tree.Get(value.Root, BlockKey), d.blockNode))
	root, err := s.Values(env, d, &value.Layout, root)
	if err != nil {
		return "", err
	}
	written, err := value.Write(root, source.Options{})
	if err != nil {
		return "", err
	}
	if written.Afresh {
		return "", fault.At(value.Line, apierror.Encrypted, "its layout cannot be kept when it is encrypted again")
	}
	again, err := source.Open(syntax.NewParser(env.Budget), syntax.Source{Text: written.Text, JSON: value.JSON})
	if err != nil {
		return "", err
	}
	return s.Text(d, &again.Layout, again.Root)
}

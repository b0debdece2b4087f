package osm

import (
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// presentResource is a resource that a target holds before the call.
type presentResource struct {
	id identity
	// file is an absolute path, and text is all of that file.
	file, text string
	// index is its position among the file's documents.
	index     int
	encrypted bool
}

func (p presentResource) isEncryptedSecret() bool {
	return p.encrypted && p.id.group == "" && p.id.kind == "Secret"
}

// withNamespace returns the identity as a cluster sees it.
func (id identity) withNamespace() identity {
	id.namespace = krm.NamespaceOrDefault(id.namespace)
	return id
}

// readPresent finds the resources among the files under the target.
func (o *output) readPresent(files fileIndex) error {
	for _, folder := range slices.Compact([]string{o.formerFolder, o.target.folder()}) {
		if err := o.readFolder(folder, files); err != nil {
			return err
		}
	}
	return nil
}

func (o *output) readFolder(folder string, files fileIndex) error {
	for name := range files.under(folder) {
		if !krm.HasManifestExtension(name) {
			continue
		}
		text := files.texts[name]
		list, err := document.Read(o.budget, &fault.Log{}, document.Input{Text: text, Plain: true})
		if fault.Is(err, apierror.InvalidDocument) {
			// An update mends a broken file. But one with ciphertext may be the only copy of a Secret.
			if hasCiphertext(text) {
				o.present = append(o.present, presentResource{id: identity{kind: "Secret"}, file: name, encrypted: true})
			}
			continue
		}
		if err != nil {
			return err
		}
		for i, resource := range list.Resources() {
			o.present = append(o.present, presentResource{id: identityOf(resource.ID), file: name, text: text, index: i, encrypted: resource.Encrypted})
		}
		count := list.Len()
		list.Release()
		if err := o.budget.Reserve(budget.PresentResourceBytes * count); err != nil {
			return err
		}
	}
	return nil
}

// keepSecrets takes each Secret that has no values over from the present output.
func (o *output) keepSecrets() error {
	present := map[identity]presentResource{}
	for _, p := range o.present {
		// Generated files lie in the target itself. What is further down may belong to another KSU.
		if folder := path.Dir(p.file); folder == o.target.folder() || folder == o.formerFolder {
			present[p.id.withNamespace()] = p
		}
	}
	unneeded := o.unneededSecrets(present)
	for _, g := range o.withoutValues {
		_, isWritten := o.written[placed{o.target.folder(), g.identity()}]
		old, exists := present[g.identity()]
		if namesakes := unneeded[g.source.GetName()]; !exists && len(namesakes) == 1 {
			// The release has moved to another namespace, and its Secret goes along.
			old, exists = namesakes[0], true
		}
		switch {
		case isWritten, o.claimed[g.identity()].pattern != nil:
		case exists && (g.isWanted || old.encrypted):
			if err := o.keep(g, old); err != nil {
				return err
			}
		case g.isWanted:
			o.unfilled = append(o.unfilled, g)
			g.valuesName.warn(fault.Unfilled, "names no values, and the target holds no such Secret to keep; give them among the secrets")
		}
	}
	return nil
}

// unneededSecrets returns, by name, the Secrets that the model no longer has in their present namespace.
func (o *output) unneededSecrets(present map[identity]presentResource) map[string][]presentResource {
	referredTo := map[identity]bool{}
	for _, g := range o.withoutValues {
		referredTo[g.identity()] = true
	}
	unneeded := map[string][]presentResource{}
	for id, p := range present {
		_, isWritten := o.written[placed{o.target.folder(), id}]
		if id.group == "" && id.kind == "Secret" && !isWritten && !referredTo[id] {
			unneeded[id.name] = append(unneeded[id.name], p)
		}
	}
	return unneeded
}

func (o *output) keep(g generated, old presentResource) error {
	list, err := document.Read(o.budget, o.log, document.Input{Text: old.text, Plain: true})
	if err != nil {
		return err
	}
	defer list.Release()
	var macs []string
	err = list.EachInOrder(func(c *document.Cursor) error {
		root, err := c.Root()
		if err != nil {
			return err
		}
		macs = append(macs, tree.Text(tree.Get(root, "sops", "mac")))
		if c.Index != old.index || !g.isWanted {
			return nil
		}
		return o.checkFit(g, old, root)
	})
	if err != nil {
		return err
	}
	if own := macs[old.index]; own != "" && slices.Contains(slices.Delete(macs, old.index, old.index+1), own) {
		g.at.warn(fault.SOPSMAC, "names a Secret that was encrypted together with others, and that the sops program cannot open alone; give its values")
	}
	others := slices.Repeat([]bool{true}, list.Len())
	others[old.index] = false
	if err := list.Remove(others); err != nil {
		return err
	}
	isEncryptedAnew, err := o.refit(list, g, old)
	if err != nil {
		return err
	}
	text, err := list.Write()
	if err != nil {
		return err
	}
	name := g.source.GetName() + ".yaml"
	if len(others) == 1 && path.Ext(old.file) == ".yaml" {
		name = path.Base(old.file)
	}
	o.written[placed{o.target.folder(), g.identity()}] = origin{place: g.at.path, file: name, encrypted: old.encrypted}
	o.add(name, piece{text: text, at: g.at, encrypted: old.encrypted, generated: true, hasNewCiphertext: isEncryptedAnew})
	return o.budget.CountGrowth(len(text))
}

// refit gives a Secret that is kept the namespace and the recipients that the model now asks for. The latter takes a private key.
func (o *output) refit(list *document.List, g generated, old presentResource) (isEncryptedAnew bool, err error) {
	if old.id.withNamespace().namespace != g.namespace {
		move := edit.Along(keypath.Keys(yaml.MetadataField, yaml.NamespaceField), keypath.Create, edit.Upsert(o.budget, tree.String(g.namespace)), tree.Weight{})
		if err := o.call.EditEach(list, move); err != nil {
			return false, g.at.blame(err)
		}
	}
	if !g.isWanted || !old.encrypted {
		return false, nil
	}
	recipients, err := o.recipients(g.ageKey)
	if err != nil {
		return false, err
	}
	err = o.call.Encrypt(list, recipients)
	if !fault.Is(err, apierror.Conflict) {
		return false, g.at.blame(err)
	}
	err = o.keyed.Encrypt(list, recipients)
	if fault.Is(err, apierror.Conflict) {
		return false, g.ageKey.errorf(apierror.Conflict,
			"is not what %s is encrypted for; give the Secret's values or one of its private keys, so that it is encrypted anew", o.shown(old.file))
	}
	return true, g.at.blame(err)
}

// checkFit refuses to keep a Secret that is not what the model now asks for.
func (o *output) checkFit(g generated, old presentResource, root *yaml.Node) error {
	key := g.source.GetValuesKey()
	if tree.Get(root, "data", key) == nil && tree.Get(root, "stringData", key) == nil {
		return g.at.errorf(apierror.Conflict, "names a key that the Secret in %s lacks; give the Secret's values, so that it is written anew", o.shown(old.file))
	}
	switch hasKey := g.ageKey.text() != ""; {
	case !hasKey && old.encrypted:
		return o.keyIsMissing(g, old)
	case hasKey && !old.encrypted:
		g.at.warn(fault.NotEncrypted, "names a Secret that stays in the clear; give its values, so that it is encrypted")
	}
	return nil
}

func (r *renderer) keyIsMissing(g generated, old presentResource) error {
	return g.ageKey.errorf(apierror.Encrypted, "is empty, but %s holds an encrypted Secret; give the key, or delete that file first", r.shown(old.file))
}

// placed is a resource in one folder.
type placed struct {
	folder string
	id     identity
}

// checkReplacement judges what the answer does to the present output. No allow lifts its errors, since they keep the only copy of a Secret.
func (r *renderer) checkReplacement(outputs []*output, response *krmdv1.RenderAppResponse) error {
	var inTheClear, unfilled []generated
	for _, o := range outputs {
		inTheClear, unfilled = append(inTheClear, o.inTheClear...), append(unfilled, o.unfilled...)
	}
	for _, o := range outputs {
		for _, old := range o.present {
			successor, hasSuccessor := r.written[placed{path.Dir(old.file), old.id.withNamespace()}]
			goes := isReplaced(old.file, response)
			isLost := old.isEncryptedSecret() && (goes || hasSuccessor) && !successor.encrypted
			switch {
			case isLost && len(inTheClear) > 0:
				return r.keyIsMissing(inTheClear[0], old)
			case isLost && hasSuccessor:
				return o.target.at.errorf(apierror.Encrypted,
					"has an encrypted Secret in %s, which %s would replace by a clear one; encrypt the template, or delete that file first", r.shown(old.file), successor.place)
			case isLost && len(unfilled) > 0:
				return unfilled[0].valuesName.errorf(apierror.Encrypted,
					"names no values, and the encrypted Secret in %s would be lost; give them among the secrets, or delete that file first", r.shown(old.file))
			case hasSuccessor && !goes:
				o.target.at.warn(fault.Duplicate, "holds %s, with a resource that now goes to another file; use the operation update", r.shown(old.file))
			}
		}
	}
	return nil
}

// isReplaced reports whether an answer overwrites a file, or clears a folder above it.
func isReplaced(file string, response *krmdv1.RenderAppResponse) bool {
	if _, isWritten := response.GetFiles()[file]; isWritten {
		return true
	}
	for folder := path.Dir(file); folder != "/"; folder = path.Dir(folder) {
		if _, isCleared := slices.BinarySearch(response.GetCleared(), folder); isCleared {
			return true
		}
	}
	return false
}

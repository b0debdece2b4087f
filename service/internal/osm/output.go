package osm

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/flux"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/yaml/emit"
)

// output gathers the documents of one KSU.
type output struct {
	*renderer
	target location
	// formerFolder is the target that the previous model gave this KSU, or else the present one.
	formerFolder string
	claimed      map[identity]origin
	// present holds the resources that the target has now.
	present []presentResource
	// withoutValues holds the Secrets that are referred to but have no values, and inTheClear those that were generated with no key.
	withoutValues, inTheClear []generated
	// unfilled holds those of withoutValues that should have been generated, and could not be kept either.
	unfilled []generated
	// pieces holds the texts that make up each file, by its name in the target.
	pieces         map[string][]piece
	kustomizations []*krmdv1.KustomizationName
}

// identity tells documents apart. One without a kind or a name is known only by its file and content.
type identity struct {
	group, kind, namespace, name string

	file    string
	content uint64
}

// origin is where a document comes from, and where it goes.
type origin struct {
	pattern *pattern
	// place is for messages, and file is its name in the target.
	place, file string
	// ageKey is set for a Secret that is to be encrypted.
	ageKey string
	// encrypted is whether the output has it in the SOPS format.
	encrypted bool
	// content is the document's hash, which claim sets.
	content uint64
}

// piece is the text of one template or one generated resource.
type piece struct {
	text string
	// at is the field that brings it about.
	at                   field
	encrypted, generated bool
	// hasNewCiphertext is set for Secrets that this call has encrypted, unlike those that it takes over from the present output.
	hasNewCiphertext bool
	// awaitsEncryption is set for Secrets in the clear that are to be encrypted for ageKey.
	awaitsEncryption bool
	ageKey           field
	secretFile
}

func identityOf(id krm.ID) identity {
	return identity{group: id.Group(), kind: id.Kind, namespace: id.Namespace, name: id.Name}
}

func isKustomizationFile(name string) bool { return krm.ImpliedByName(name) != nil }

// claim reports whether a document is the first of its identity. A later one must equal the first.
func (o *output) claim(root *yaml.Node, from origin) (isNew bool, err error) {
	id := krm.HeaderOf(root).ID
	from.content = o.hasher.Hash(root)
	from.encrypted = from.ageKey != "" || krm.HeaderOf(root).Encrypted
	named := id.Kind != "" && id.Name != ""
	// kustomize reads one document from its own file, so a second one there conflicts even without a name.
	single := isKustomizationFile(from.file)
	key := identity{file: from.file, content: from.content}
	twin := "a resource of the same kind, namespace and name"
	switch {
	case single && (!named || id.Group() == "kustomize.config.k8s.io"):
		key = identity{file: from.file}
		twin = "a kustomization file for the same path"
	case named:
		key = identityOf(id)
	}
	first, taken := o.claimed[key]
	switch {
	case !taken:
	case !named && !single:
		// A template that repeats such a document, such as a Job with generateName, means both.
		return first.pattern == from.pattern, nil
	case first.content != from.content || first.ageKey != from.ageKey:
		return false, apierror.Newf(apierror.Conflict, "%s, but with other content, comes from %s", twin, first.place)
	default:
		return false, nil
	}
	o.claimed[key] = from
	o.written[placed{path.Dir(path.Join(o.target.folder(), from.file)), key.withNamespace()}] = from
	if named && flux.IsKustomization(id) {
		o.kustomizations = append(o.kustomizations, &krmdv1.KustomizationName{Name: id.Name, Namespace: cmp.Or(id.Namespace, fluxNamespace)})
	}
	return true, nil
}

func (o *output) add(name string, p piece) { o.pieces[name] = append(o.pieces[name], p) }

// addCopy adds a file that is no manifest, and so cannot be joined with another.
func (o *output) addCopy(name string, p piece) error {
	switch others := o.pieces[name]; {
	case len(others) == 0:
		o.add(name, p)
	case others[0].text != p.text:
		return p.at.errorf(apierror.Conflict, "has this file with other content than %s has it", others[0].at.path)
	}
	return nil
}

// renderAll renders the KSUs. Their Secrets are kept only afterwards, since another KSU may write one that this one refers to.
func (r *renderer) renderAll(ksus, former []ksu, files fileIndex) ([]*output, error) {
	formerFolders := map[string]string{}
	for _, k := range former {
		formerFolders[k.name] = k.target.folder()
	}
	outputs := make([]*output, len(ksus))
	for i, k := range ksus {
		var err error
		if outputs[i], err = r.renderKSU(k); err != nil {
			return nil, err
		}
		outputs[i].formerFolder = cmp.Or(formerFolders[k.name], k.target.folder())
	}
	for _, out := range outputs {
		if err := out.readPresent(files); err != nil {
			return nil, err
		}
		if err := out.keepSecrets(); err != nil {
			return nil, err
		}
		out.separateSecrets()
		if err := out.encryptSecrets(files); err != nil {
			return nil, err
		}
		if err := out.listGenerated(); err != nil {
			return nil, err
		}
	}
	return outputs, nil
}

// write puts the files of the KSUs into the answer.
func (r *renderer) write(outputs []*output, response *krmdv1.RenderAppResponse) error {
	response.Files = map[string]string{}
	writers := map[string]field{}
	size := 0
	for _, out := range outputs {
		response.Kustomizations = append(response.Kustomizations, out.kustomizations...)
		for _, name := range slices.Sorted(maps.Keys(out.pieces)) {
			file := path.Join(out.target.folder(), name)
			if other, taken := writers[file]; taken {
				return out.target.at.errorf(apierror.Conflict, "gets the file %s, and so does %s", r.shown(file), other.path)
			}
			writers[file] = out.target.at
			text, err := r.joinPieces(out.pieces[name])
			if err != nil {
				return err
			}
			size += len(file) + len(text)
			if size > r.budget.ResultBytes {
				return r.budget.TooLarge()
			}
			if err := r.budget.Reserve(len(file)); err != nil {
				return err
			}
			response.Files[file] = text
			if slices.ContainsFunc(out.pieces[name], func(p piece) bool { return p.hasNewCiphertext }) {
				response.Encrypted = append(response.Encrypted, file)
			}
		}
	}
	return nil
}

func (r *renderer) renderKSU(k ksu) (*output, error) {
	out := &output{renderer: r, target: k.target, claimed: map[identity]origin{}, pieces: map[string][]piece{}}
	for _, p := range k.patterns {
		if err := r.renderTemplates(out, p); err != nil {
			return nil, err
		}
		for _, b := range p.bricks {
			r.warnIfUnmatched(b)
			for _, g := range b.generated {
				// Flux looks for a release's values in the namespace where the release lands.
				g.namespace = cmp.Or(g.namespace, b.targetNamespace, g.releaseNamespace)
				if err := r.generate(out, p, g); err != nil {
					return nil, err
				}
			}
		}
	}
	return out, nil
}

// separateSecrets moves each generated Secret that is encrypted out of a file that it shares, since the sops program could not open that.
func (o *output) separateSecrets() {
	for _, name := range slices.Sorted(maps.Keys(o.pieces)) {
		var staying []piece
		number := 1
		for i, p := range o.pieces[name] {
			wouldBeAlone := len(staying) == 0 && i == len(o.pieces[name])-1
			if !p.encrypted || !p.generated || wouldBeAlone {
				staying = append(staying, p)
				continue
			}
			stem := strings.TrimSuffix(name, ".yaml") + "-secret"
			own := stem + ".yaml"
			for o.pieces[own] != nil {
				number++
				own = fmt.Sprintf("%s-%d.yaml", stem, number)
			}
			o.add(own, p)
		}
		o.pieces[name] = staying
	}
}

// joinPieces returns the text of a file.
func (r *renderer) joinPieces(pieces []piece) (string, error) {
	if len(pieces) == 1 {
		return pieces[0].text, nil
	}
	inputs := make([]document.Input, len(pieces))
	eol := cmp.Or(emit.LineEnding(pieces[0].text), "\n")
	withOneLineEnd := strings.NewReplacer("\r\n", eol, "\n", eol)
	for i, p := range pieces {
		inputs[i] = document.Input{Text: withOneLineEnd.Replace(p.text), Plain: true}
		if p.encrypted {
			p.at.warn(fault.SOPSMAC, "gives an encrypted Secret that shares its file; Flux can decrypt it, but the sops program cannot, so give the file a name of its own")
		}
	}
	list, err := document.Join(r.budget, r.log, inputs)
	if err != nil {
		return "", err
	}
	defer list.Release()
	return list.Write()
}

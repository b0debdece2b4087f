package pipeline

import (
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/kube/selector"
	"github.com/krmd/krmd/service/internal/tree"
)

func (c *Call) setFilename(spec *krmdv1.SetFilename) (action, error) {
	to := krm.Placement{File: spec.GetFilename()}
	if spec.Index != nil {
		to.Index = new(int(spec.GetIndex()))
	}
	if spec.GetPattern() == "" {
		annotate := to.Annotate(c.Budget)
		return action{inMetadata: true, extent: markings, apply: func(v *visit) (bool, error) {
			if v.list.InFolder() {
				return v.cursor.MoveTo(to), nil
			}
			return v.run(annotate)
		}}, to.Check()
	}
	if to.File != "" {
		return action{}, fault.Request("give filename or pattern, not both")
	}
	pattern, err := krm.ParseFilePattern(spec.GetPattern(), to.Index)
	return action{inMetadata: true, extent: markings, apply: func(v *visit) (bool, error) { return v.placeByPattern(pattern) }}, err
}

func (v *visit) placeByPattern(pattern krm.FilePattern) (changed bool, err error) {
	present, err := selector.FileOf(v)
	if err != nil {
		return false, err
	}
	to, err := pattern.Place(v.id, present)
	if err != nil {
		return false, err
	}
	if v.revealsIdentity(pattern, present, to) {
		return false, wouldReveal()
	}
	if err := v.env.Budget.Reserve(len(to.File)); err != nil {
		return false, err
	}
	return v.place(to)
}

// revealsIdentity reports whether a file's name has a part of the identity that came encrypted.
func (v *visit) revealsIdentity(pattern krm.FilePattern, present string, to krm.Placement) bool {
	g := &v.call.guard
	if g.opened[v.cursor.Resource] == nil {
		return false
	}
	closed, decoy := g.watches[v.cursor.Resource].id, v.id
	for part, text := range map[*string]string{&decoy.APIVersion: closed.APIVersion, &decoy.Kind: closed.Kind, &decoy.Name: closed.Name, &decoy.Namespace: closed.Namespace} {
		if tree.LooksEncrypted(text) {
			*part = "other." + *part + "/other"
		}
	}
	other, err := pattern.Place(decoy, present)
	return err != nil || other.File != to.File
}

// place moves a resource of a folder to a file. Elsewhere it annotates the resource with that file.
func (v *visit) place(to krm.Placement) (changed bool, err error) {
	if v.list.InFolder() {
		return v.cursor.MoveTo(to), nil
	}
	return v.run(to.Annotate(v.env.Budget))
}

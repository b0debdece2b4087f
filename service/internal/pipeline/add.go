package pipeline

import (
	"fmt"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/edit"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/krm"
)

// optionalFilename checks a filename that may be empty.
func optionalFilename(name string) error {
	if name == "" {
		return nil
	}
	return krm.Placement{File: name}.Check()
}

func (c *Call) add(spec *krmdv1.AddStep) (Step, error) {
	input, err := Input("resources", spec.GetResources())
	if err != nil {
		return Step{}, err
	}
	run := func(list *document.List) ([]*krmdv1.Outcome, error) {
		return c.appendTo(list, input, spec.GetFilename())
	}
	return Step{Run: run}, optionalFilename(spec.GetFilename())
}

// appendTo adds the resources of a text to a list. filename may be empty.
func (c *Call) appendTo(list *document.List, input document.Input, filename string) ([]*krmdv1.Outcome, error) {
	addition, err := list.ReadAddition(input)
	if err == nil {
		_, err = c.applyOne(addition, action{apply: func(v *visit) (bool, error) { return true, v.arrive(filename) }})
	}
	if err != nil {
		return nil, inAddedText(err)
	}
	count := len(addition.Resources())
	return outcome(count, count), list.Append(addition)
}

// inAddedText moves an error's line into its message, so that it cannot pass for a line of the list.
func inAddedText(err error) error {
	return fault.Amend(err, func(e *apierror.Error) {
		if e.Line > 0 {
			e.Message = fmt.Sprintf("line %d: %s", e.Line, e.Message)
		}
		e.Message, e.Line = "resources: "+e.Message, 0
	})
}

// arrive places a new resource. In a folder, the annotations that name its file are followed and then removed.
func (v *visit) arrive(filename string) error {
	if v.list.InFolder() {
		_, err := v.run(func(_ *edit.Env, root *yaml.Node) (*yaml.Node, error) {
			to := krm.PlacementOf(root)
			if to.File != "" {
				v.cursor.MoveTo(to)
			}
			return krm.WithoutHostAnnotations(root), optionalFilename(to.File)
		})
		if err != nil {
			return err
		}
	}
	_, err := v.placeIfNamed(filename)
	return err
}

func (v *visit) placeIfNamed(filename string) (changed bool, err error) {
	if filename == "" {
		return false, nil
	}
	return v.place(krm.Placement{File: filename})
}

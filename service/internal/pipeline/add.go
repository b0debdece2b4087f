package pipeline

import (
	"fmt"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/yaml/edit"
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
		addition, err := c.readAddition(list, input, spec.GetFilename())
		if err != nil {
			return nil, err
		}
		if spec.GetReplace() {
			return c.replaceIn(list, addition)
		}
		return outcome(addition.Len(), addition.Len()), list.Append(addition)
	}
	return Step{Run: run}, optionalFilename(spec.GetFilename())
}

// readAddition reads resources that are meant for a list. filename may be empty.
func (c *Call) readAddition(list *document.List, input document.Input, filename string) (*document.List, error) {
	addition, err := list.ReadAddition(input)
	if err == nil {
		err = c.watchAddition(addition)
	}
	if err == nil {
		_, err = c.applyOne(addition, action{apply: func(v *visit) (bool, error) { return true, v.placeAdded(filename) }})
	}
	if err != nil {
		return nil, inAddedText(err)
	}
	for r := range addition.All() {
		c.noteArrival(r, nil)
	}
	return addition, nil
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

// placeAdded places a new resource. In a folder, the annotations that name its file are followed and then removed.
func (v *visit) placeAdded(filename string) error {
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

package pipeline

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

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

func inAddedText(err error) error { return fault.InOther(err, "resources") }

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

// NamesFiles reports whether a step puts something new into a file that it names. Such steps need no input.
func NamesFiles(steps []*krmdv1.Step) bool {
	return slices.ContainsFunc(steps, func(s *krmdv1.Step) bool {
		return cmp.Or(s.GetAdd().GetFilename(), s.GetConfigMap().GetFilename(), s.GetSecret().GetFilename()) != ""
	})
}

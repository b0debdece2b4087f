package pipeline

import (
	"google.golang.org/protobuf/proto"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// checkOutsideList says where a step or an action belongs that is a key of a pipeline, or of its steps.
func checkOutsideList(mapping *yaml.Node) error {
	for hop := range keypath.Hops(mapping) {
		if isStep(hop.Key) {
			return stepNeedsDash(hop.Key, hop.Line)
		}
	}
	return checkNoAction(mapping)
}

// checkPlaces says where a part of a step belongs that has a known name, but the wrong indentation or no dash.
func checkPlaces(step *yaml.Node) error {
	hasStep := false
	for hop := range keypath.Hops(step) {
		switch {
		case hop.Key == "edits":
			return fault.At(hop.Line, apierror.InvalidRequest, `edits belongs under "- patch:", indented further than the word patch`)
		case isStep(hop.Key) && hasStep:
			return stepNeedsDash(hop.Key, hop.Line)
		case isStep(hop.Key):
			hasStep = true
		}
	}
	if err := checkNoAction(step); err != nil {
		return err
	}
	if err := checkNoAction(tree.Get(step, "patch")); err != nil {
		return err
	}
	return checkEdits(tree.Get(step, "patch", "edits"))
}

func checkEdits(edits *yaml.Node) error {
	if tree.IsMap(edits) {
		return fault.At(edits.Line, apierror.InvalidRequest, `edits is a list, so each edit starts with a dash, as in "- upsert:"`)
	}
	for _, edit := range tree.Elements(edits) {
		for hop := range keypath.Hops(edit) {
			if isStep(hop.Key) {
				return fault.At(hop.Line, apierror.InvalidRequest, `%s is a step, not an action; it belongs in the list of steps, level with "- patch:"`, hop.Key)
			}
		}
	}
	return nil
}

func checkNoAction(mapping *yaml.Node) error {
	for hop := range keypath.Hops(mapping) {
		if isAction(hop.Key) {
			return fault.At(hop.Line, apierror.InvalidRequest,
				`%[1]s is an action; it belongs in the edits of a patch step, as in "- patch: {edits: [%[1]s: {...}]}"`, hop.Key)
		}
	}
	return nil
}

func stepNeedsDash(name string, line int) error {
	return fault.At(line, apierror.InvalidRequest, `%[1]s is a step; it belongs in the list of steps, with a dash of its own: "- %[1]s:"`, name)
}

func isStep(name string) bool { return isChoiceOf(&krmdv1.Step{}, name) }

func isAction(name string) bool { return isChoiceOf(&krmdv1.Edit{}, name) }

// isChoiceOf reports whether a name is among the fields of which a message takes exactly one.
func isChoiceOf(message proto.Message, name string) bool {
	choices := message.ProtoReflect().Descriptor().Oneofs().ByName("action").Fields()
	return choices.ByJSONName(name) != nil || choices.ByTextName(name) != nil
}

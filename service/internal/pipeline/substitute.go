package pipeline

import (
	"regexp"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

func (c *Call) substitute(spec *krmdv1.SubstituteStep) (Step, error) {
	replace, err := edit.Substitute(spec.GetVariables())
	apply := func(v *visit) (bool, error) {
		v.readsValues()
		if !v.mayHaveVariables() {
			return false, nil
		}
		// A variable becomes a number only if it has no quotes, and those are decided when it is written.
		if err := v.storeAndGoOn(); err != nil {
			return false, err
		}
		return v.run(replace)
	}
	return c.editingStep(inTotal, action{apply: apply, inText: true, fitType: true, extent: allButKind}), err
}

func (v *visit) mayHaveVariables() bool {
	if v.unstored == nil {
		return v.cursor.MayContain("$")
	}
	return hasDollar(v.root)
}

func hasDollar(n *yaml.Node) bool {
	return strings.Contains(n.Value, "$") || slices.ContainsFunc(n.Content, hasDollar)
}

// variableStart also matches a $ that JSON has escaped, but not the $ with which a path starts.
var variableStart = regexp.MustCompile(`\$[{\w\\]|\\u0024`)

// mayWriteVariable reports whether an edit spells a variable, or can take one from elsewhere in the resource.
func mayWriteVariable(spec *krmdv1.Edit) bool {
	encoded, err := proto.Marshal(spec)
	return err != nil || spec.GetCustom() != nil || spec.GetJsonPatch() != nil || variableStart.Match(encoded)
}

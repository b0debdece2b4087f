package admission

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// longestName is the length of the longest name that Kubernetes allows.
const longestName = 253

// head is what says which object this is.
type head struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name              string `json:"name"`
		GenerateName      string `json:"generateName"`
		Namespace         string `json:"namespace"`
		DeletionTimestamp string `json:"deletionTimestamp"`
	} `json:"metadata"`
}

// headOf returns the zero head if a field has the wrong type, which no object of an API server has.
func headOf(object jsontext.Value) head {
	var h head
	if decode(object, &h) != nil {
		return head{}
	}
	return h
}

// groupKind returns a name such as batch/Job, or /Pod.
func (h head) groupKind() string {
	return h.APIVersion[:max(0, strings.Index(h.APIVersion, "/"))] + "/" + h.Kind
}

// withNamespace returns a copy of an object that is in a namespace.
func withNamespace(object jsontext.Value, namespace string) (jsontext.Value, error) {
	return editMember(object, "metadata", func(metadata jsontext.Value) (jsontext.Value, error) {
		if metadata.Kind() != '{' {
			metadata = jsontext.Value("{}")
		}
		return editMember(metadata, "namespace", func(jsontext.Value) (jsontext.Value, error) { return json.Marshal(namespace) })
	})
}

// stepsForUnnamed returns a copy of the steps in which each namePattern that fits generateName is taken as met.
// The others stay, and match no object without a name. The object is given no name of its own, since an edit could copy it.
func stepsForUnnamed(steps []*krmdv1.Step, generateName string) ([]*krmdv1.Step, error) {
	request := proto.CloneOf(&krmdv1.RunRequest{Steps: steps})
	err := protorange.Range(request.ProtoReflect(), func(values protopath.Values) error {
		message, isMessage := values.Index(-1).Value.Interface().(protoreflect.Message)
		if !isMessage {
			return nil
		}
		selector, isSelector := message.Interface().(*krmdv1.Selector)
		if isSelector && doublestar.MatchUnvalidated(selector.GetNamePattern(), generateName) {
			selector.NamePattern = ""
		}
		return nil
	})
	return request.GetSteps(), err
}

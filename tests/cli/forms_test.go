package cli_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/tests/internal/harness"
)

// editForms holds, for the flags of a krmctl patch, the edit that they send.
func editForms() map[string]string {
	return map[string]string{
		`--insert a=b`:                           `"insert":{"path":"a","value":"b"}`,
		`--upsert a=b`:                           `"upsert":{"path":"a","value":"b"}`,
		`--update a=b`:                           `"update":{"path":"a","value":"b"}`,
		`--set-default a=b`:                      `"setDefault":{"path":"a","value":"b"}`,
		`--enforce a=b`:                          `"enforce":{"path":"a","value":"b"}`,
		`--merge a=b`:                            `"merge":{"path":"a","value":"b"}`,
		`--append a=b`:                           `"append":{"path":"a","value":"b"}`,
		`--drop a=b`:                             `"drop":{"path":"a","value":"b"}`,
		`--reject a`:                             `"reject":{"path":"a"}`,
		`--comment a=b`:                          `"setComment":{"path":"a","text":"b"}`,
		`--comment-above a=b`:                    `"setComment":{"path":"a","text":"b","above":true}`,
		`--custom a=self`:                        `"custom":{"path":"a","expression":"self"}`,
		`--set-filename a.yaml`:                  `"setFilename":{"filename":"a.yaml"}`,
		`--json-patch [a]`:                       `"jsonPatch":{"patch":["a"]}`,
		`--strategic-merge {"z":1.0,"a":"<"}`:    `"strategicMerge":{"patch":{"z":1.0,"a":"<"}}`,
		`--flux-patch {"target":{},"patch":[]}`:  `"fluxPatch":{"target":{},"patch":[]}`,
		`--helm-values {"name":"a","values":{}}`: `"helmValues":{"name":"a","values":{}}`,
		`--set-image nginx=:2`:                   `"setImage":{"name":"nginx","tag":"2"}`,
		`--set-label a=b`:                        `"setLabels":{"labels":{"a":"b"}}`,
	}
}

// stepForms holds, for a command, the step that it sends. The file f holds "text".
func stepForms() map[string]string {
	return map[string]string{
		`patch --reject a`:                            `"patch":{"edits":[{"selector":{},"reject":{"path":"a"}}]}`,
		`filter --kind A`:                             `"filter":{"keep":{"kind":"A"}}`,
		`sort --order flux`:                           `"sort":{"order":"flux"}`,
		`defaults`:                                    `"applyDefaults":{"selector":{},"profile":"aerospike"}`,
		`add --from f --filename a --replace`:         `"add":{"resources":"text","filename":"a","replace":true}`,
		`copy --from a --to b`:                        `"copy":{"from":{"selector":{},"path":"a"},"to":{"selector":{},"path":"b"}}`,
		`substitute --set A=b=c`:                      `"substitute":{"variables":{"A":"b=c"}}`,
		`config-map a -n b --from-file ./f`:           `"configMap":{"name":"a","namespace":"b","data":{"f":"text"}}`,
		`secret a --type t --from-file k=f --age x,y`: `"secret":{"name":"a","type":"t","data":{"k":"text"},"ageRecipients":["x","y"]}`,
		`encrypt --age x --age y`:                     `"encrypt":{"selector":{},"ageRecipients":["x","y"]}`,
		`set-namespace a`:                             `"setNamespace":{"selector":{},"namespace":"a"}`,
		`rename --to a`:                               `"rename":{"selector":{},"name":"a"}`,
	}
}

func TestEveryEditHasAFlag(t *testing.T) {
	server := startRecorder(t)
	checkForms(t, editForms(), func(flags string) *krmdv1.Edit {
		edit := server.stepOf(t, "patch "+flags).GetPatch().GetEdits()[0]
		// Other tests cover these two.
		edit.Selector, edit.FitType = nil, false
		return edit
	})
}

func TestEveryStepHasACommand(t *testing.T) {
	server := startRecorder(t)
	checkForms(t, stepForms(), func(command string) *krmdv1.Step { return server.stepOf(t, command) })
}

// checkForms compares what each form sends with its REST form, and fails for each action in the protos that none of them sends.
func checkForms[Message proto.Message](t *testing.T, forms map[string]string, send func(arguments string) Message) {
	t.Helper()
	var none Message
	actions := none.ProtoReflect().Descriptor().Oneofs().ByName("action")
	covered := map[protoreflect.FieldDescriptor]bool{}
	for arguments, form := range forms {
		want := none.ProtoReflect().New().Interface()
		harness.Check(t, restjson.Unmarshal([]byte("{"+form+"}"), want))
		got := send(arguments)
		if !proto.Equal(got, want) {
			t.Errorf("%s sent %s, want %s", arguments, restjson.Marshal(got), form)
		}
		covered[got.ProtoReflect().WhichOneof(actions)] = true
	}
	for i := range actions.Fields().Len() {
		action := actions.Fields().Get(i)
		if !covered[action] {
			t.Errorf("krmctl has no form of %s; add one to client/internal/cli, and a line to this test", action.JSONName())
		}
	}
}

// recorder is a server that only notes the step that it is sent.
type recorder struct {
	krmdv1.UnimplementedKRMServiceServer
	addr, dir string
	steps     chan *krmdv1.Step
}

func startRecorder(t *testing.T) *recorder {
	r := &recorder{dir: t.TempDir(), steps: make(chan *krmdv1.Step, 1)}
	harness.Check(t, os.WriteFile(filepath.Join(r.dir, "f"), []byte("text"), 0o600))
	r.addr = serveStandIn(t, r)
	return r
}

func (r *recorder) Run(_ context.Context, request *krmdv1.RunRequest) (*krmdv1.RunResponse, error) {
	r.steps <- request.GetSteps()[0]
	return &krmdv1.RunResponse{}, nil
}

// stepOf runs krmctl with arguments that are separated by spaces, and returns the step that it sent.
func (r *recorder) stepOf(t *testing.T, arguments string) *krmdv1.Step {
	t.Helper()
	command := exec.Command(programs.Path("krmctl"), append(strings.Fields(arguments), "--server", r.addr)...)
	command.Dir = r.dir
	output, err := command.CombinedOutput()
	if err != nil || len(r.steps) == 0 {
		t.Fatalf("krmctl %s sent no step (%v): %s", arguments, err, output)
	}
	return <-r.steps
}

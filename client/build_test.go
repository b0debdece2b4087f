package client_test

import (
	"encoding/json"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
)

func TestEveryEditHasABuilder(t *testing.T) {
	object := map[string]string{"k": "v"}
	checkBuilders(t, map[string]*krmdv1.Edit{
		`"insert":{"path":"a","value":1}`:                   client.Insert("a", 1),
		`"upsert":{"path":"a","value":1}`:                   client.Upsert("a", 1),
		`"update":{"path":"a","value":1}`:                   client.Update("a", 1),
		`"setDefault":{"path":"a","value":1}`:               client.SetDefault("a", 1),
		`"enforce":{"path":"a","value":1}`:                  client.Enforce("a", 1),
		`"merge":{"path":"a","value":{"k":"v"}}`:            client.Merge("a", object),
		`"append":{"path":"a","value":1}`:                   client.Append("a", 1),
		`"append":{"path":"a","value":1,"unique":true}`:     client.AppendUnique("a", 1),
		`"drop":{"path":"a","value":1}`:                     client.Drop("a", 1),
		`"reject":{"path":"a"}`:                             client.Reject("a"),
		`"custom":{"path":"a","expression":"self"}`:         client.Custom("a", "self"),
		`"setFilename":{"filename":"a.yaml"}`:               client.SetFilename("a.yaml"),
		`"setFilename":{"pattern":"{name}.yaml"}`:           client.SetFilenamePattern("{name}.yaml"),
		`"jsonPatch":{"patch":[{"path":"/a","op":"test"}]}`: client.JSONPatch(json.RawMessage(`[{"path":"/a","op":"test"}]`)),
		`"setComment":{"path":"a","text":"b"}`:              client.SetComment("a", "b"),
		`"setComment":{"path":"a","text":"b","above":true}`: client.SetCommentAbove("a", "b"),
		`"strategicMerge":{"patch":{"k":"v"}}`:              client.StrategicMerge(object),
		`"fluxPatch":{"target":{"k":"v"},"patch":[]}`:       client.FluxPatch(object, []string{}),
		`"helmValues":{"name":"web","values":{"k":"v"}}`:    client.HelmValues("web", object),
		`"setImage":{"name":"nginx","tag":"2"}`:             client.SetImage(&krmdv1.SetImage{Name: "nginx", Tag: "2"}),
		`"setLabels":{"labels":{"k":"v"}}`:                  client.SetLabels(object),
		`"setLabels":{"labels":{"k":"v"},"templates":true}`: client.SetTemplateLabels(object),
		`"setLabels":{"labels":{"k":"v"},"selectors":true}`: client.SetSelectorLabels(object),
	})
}

func TestEveryStepHasABuilder(t *testing.T) {
	data := map[string]string{"k": "v"}
	selector := &krmdv1.Selector{Kind: "A"}
	checkBuilders(t, map[string]*krmdv1.Step{
		`"patch":{"edits":[{"reject":{"path":"a"}}]}`:               client.Patch(client.Reject("a")),
		`"filter":{"keep":{"kind":"A"}}`:                            client.Keep(selector),
		`"filter":{"delete":{"kind":"A"}}`:                          client.Delete(selector),
		`"sort":{"order":"flux"}`:                                   client.Sort(&krmdv1.SortStep{Order: "flux"}),
		`"applyDefaults":{"selector":{"kind":"A"},"profile":"p"}`:   client.ApplyDefaults(selector, "p"),
		`"substitute":{"variables":{"k":"v"}}`:                      client.Substitute(data),
		`"copy":{"from":{"path":"a"},"to":{"path":"b"}}`:            client.Copy(&krmdv1.Places{Path: "a"}, &krmdv1.Places{Path: "b"}),
		`"add":{"resources":"a: b","filename":"f"}`:                 client.Add(client.YAML("a: b"), "f"),
		`"add":{"resources":{},"replace":true}`:                     client.AddOrReplace(client.JSON("{}"), ""),
		`"configMap":{"namespace":"n","name":"a","data":{"k":"v"}}`: client.ConfigMap("n", "a", data),
		`"secret":{"namespace":"n","name":"a","data":{"k":"v"}}`:    client.Secret("n", "a", data),
		`"encrypt":{"ageRecipients":["age1"]}`:                      client.Encrypt(nil, "age1"),
		`"setNamespace":{"namespace":"b"}`:                          client.SetNamespace(nil, "b"),
		`"setNamespace":{"from":"a","namespace":"b"}`:               client.MoveNamespace(nil, "a", "b"),
		`"rename":{"selector":{"kind":"A"},"name":"b"}`:             client.Rename(selector, "b"),
		`"rename":{"prefix":"a","suffix":"z"}`:                      client.RenameAll(nil, "a", "z"),
	})
}

// checkBuilders compares each built message with its REST form, and fails for each action in the protos that none of them has.
func checkBuilders[Message proto.Message](t *testing.T, built map[string]Message) {
	t.Helper()
	var none Message
	actions := none.ProtoReflect().Descriptor().Oneofs().ByName("action")
	covered := map[protoreflect.FieldDescriptor]bool{}
	for form, got := range built {
		want := none.ProtoReflect().New().Interface()
		if err := restjson.Unmarshal([]byte("{"+form+"}"), want); err != nil {
			t.Fatalf("%s: %v", form, err)
		}
		if !proto.Equal(got, want) {
			t.Errorf("got %s, want %s", restjson.Marshal(got), form)
		}
		covered[got.ProtoReflect().WhichOneof(actions)] = true
	}
	for i := range actions.Fields().Len() {
		action := actions.Fields().Get(i)
		if !covered[action] {
			t.Errorf("%s has no builder; add one to package client, and a line to this test", action.JSONName())
		}
	}
}

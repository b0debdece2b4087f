package restjson

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/proto"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

func TestDocumentsAndValuesKeepOrderAndDigits(t *testing.T) {
	const list, value = `{"z":9007199254740993,"a":1.0}`, `{"b":1e3,"a":null}`
	var request krmdv1.PatchRequest
	text := `{"resource_list":` + list + `,"edits":[{"selector":null,"upsert":{"path":"a","value":` + value + `}},{"insert":{"value":null}}]}`
	if err := Unmarshal([]byte(text), &request); err != nil {
		t.Fatal(err)
	}
	got := string(Marshal(&request))
	for _, want := range []string{
		`{"resourceList":` + list + `,"edits":[{"requireMatch":false,"upsert":{"path":"a","value":` + value + `}`,
		`{"requireMatch":false,"insert":{"path":"","value":null}`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got  %s\nwant %s in it", got, want)
		}
	}
}

func TestErrorsNameTheFieldAndNoValue(t *testing.T) {
	for text, want := range map[string]string{
		`{"steps":[{},{"sort":{"ordr":"hunter2"}}]}`:         `steps[1].sort has an unknown field "ordr"; it takes order, kinds, byName`,
		`{"steps":[{"sort":{"byName":"hunter2"}}]}`:          `steps[0].sort.byName must be true or false`,
		`{"steps":[{"sort":{},"add":{}}]}`:                   `steps[0] has both sort and add`,
		`{"steps":[],"steps":[]}`:                            `has the field "steps" twice`,
		`{"steps":[{"secret":{"data":{"a":"1","a":"2"}}}]}`:  `has the key "a" twice`,
		`{"steps":[{"secret":{"data":{"pin":1234}}}]}`:       `steps[0].secret.data.pin must be a string`,
		`{"resourceList":5}`:                                 `resourceList must be a string of YAML`,
		"{\n\"resourceList\": hunter2}":                      `bad syntax or encoding at line 2, column 17`,
		`{"resourceList":"hunter2`:                           `ends too early`,
		`{"resourceList":{"exceeded max depth":hunter2}}`:    `bad syntax or encoding at line 1, column 39`,
		`{"resourceList":` + strings.Repeat("[", 10_001):     `the nesting is too deep`,
		`{"resourceList":` + strings.Repeat(`{"a":`, 10_001): `the nesting is too deep`,
		`{} hunter2`: `more text follows`,
		`{"steps":[` + strings.Repeat("{},", maxEntries) + "]": `more than 100000 fields`,
	} {
		err := Unmarshal([]byte(text), &krmdv1.RunRequest{})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.60s: got %v, want %s", text, err, want)
		}
	}
}

func FuzzStrings(f *testing.F) {
	for _, seed := range []string{"", `a long \"line\"\n\twith \\ and \/ \b\f\r`, `\ud83d\ude00\u00e9x\u0001`, "é\x7f港 and more text", "\x01\xff\"\\ plain words"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var want string
		quoted := appendString(nil, text)
		if !jsontext.Value(quoted).IsValid() || json.Unmarshal(quoted, &want) != nil || want != text && utf8.ValidString(text) {
			t.Errorf("%q is written as %s", text, quoted)
		}
	})
}

func FuzzRequests(f *testing.F) {
	f.Add(`{"resourceList":"a: b\n","steps":[{"patch":{"edits":[{"setFilename":{"filename":"a","index":0}}]}},{"secret":{"data":{"a":"b"}}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		var first, second krmdv1.RunRequest
		if Unmarshal([]byte(text), &first) != nil {
			return
		}
		if err := Unmarshal(Marshal(&first), &second); err != nil || !proto.Equal(&first, &second) {
			t.Errorf("%s came back as %s (%v)", text, Marshal(&second), err)
		}
	})
}

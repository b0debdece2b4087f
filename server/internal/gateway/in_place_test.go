package gateway

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/proto"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/service"
)

// FuzzDecodeInPlace holds the server's way to decode a request, with the service's check of a list in JSON, to restjson.
func FuzzDecodeInPlace(f *testing.F) {
	lines := strings.Repeat(`a: b\n`, 10)
	const object = `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"},"data":{"a":"}]\"}\\","b":%s}}`
	for _, list := range []string{
		`"` + lines + `\"\\\/\b\f\r\t\u00e9\ud83d\ude00\ufffd é\\"`, `"` + lines + `\ud83d and more"`, `"` + lines + `\ude00\ud83d"`,
		`"` + lines + `\x and more"`, `"` + lines + `\u00g0"`, `"` + lines + "\n and more\"", `"` + lines + "\xff\"", `"` + lines,
		fmt.Sprintf(object, `[{},"\u00e9"]`), "[" + fmt.Sprintf(object, "1") + "]", fmt.Sprintf(object, "01"), fmt.Sprintf(object, "[}"),
		fmt.Sprintf(object, `"\ud83d"`), fmt.Sprintf(object, "\"\xff\""), fmt.Sprintf(object, "yaml"), fmt.Sprintf(object, `1,"b":2`), "null",
	} {
		f.Add(`{"resourceList":` + list + `}`)
		f.Add("{\"byName\": true,\n\"resource_list\" : " + list + `, "kinds": ["A"]}`)
		f.Add(`{"resourceList":` + list + `,"resource_list":""}`)
		f.Add(`{"resourceList":` + list + `,"resourceList":null}`)
		f.Add(`{"resourceList":null,"resourceList":` + list + `}`)
		f.Add(`{"resource\u004cist":"","resourceList":` + list + `}`)
		f.Add(`{"resource\u004cist":` + list + `}`)
		f.Add(`{"resourceList"::` + list + `}`)
		f.Add(`{"resourceList":` + list + `} {}`)
	}
	svc := service.New(service.Limits{})
	f.Fuzz(func(t *testing.T, body string) {
		if !strings.HasPrefix(body, "{") {
			return
		}
		var got, want krmdv1.SortRequest
		wantErr := unmarshal([]byte(body), &want)
		x := &exchange{reserveCopies: func() error { return nil }}
		err := x.decodeJSON([]byte(body), &got)
		if err == nil && wantErr != nil {
			if _, err := svc.Sort(t.Context(), &got); err == nil {
				t.Fatalf("the service took %q, of which restjson says: %v", body, wantErr)
			}
			err = x.syntaxError()
		}
		if fmt.Sprint(err) != fmt.Sprint(wantErr) {
			t.Fatalf("%q gave %v, want %v", body, err, wantErr)
		}
		if err == nil && !proto.Equal(&got, &want) {
			t.Fatalf("%q gave %v, want %v", body, &got, &want)
		}
	})
}

// sampleBodies returns a request with a list in YAML, and one with a list in JSON.
func sampleBodies() map[string][]byte {
	const yaml = "    containers:\n    - name: web\n      image: \"registry.example/shop/web:1.27.3\"\n"
	const json = `{"containers":[{"name":"web","image":"registry.example/shop/web:1.27.3","port":8080}]},`
	return map[string][]byte{
		"yaml": restjson.Marshal(&krmdv1.SortRequest{ResourceList: &krmdv1.Document{Text: &krmdv1.Document_Yaml{Yaml: strings.Repeat(yaml, 10_000)}}}),
		"json": []byte(`{"byName":true,"resourceList":[` + strings.Repeat(json, 10_000) + `{}]}`),
	}
}

func TestAnOrdinaryListStaysInTheBody(t *testing.T) {
	for format, body := range sampleBodies() {
		if decodeInPlace(body, &krmdv1.SortRequest{}) == nil {
			t.Errorf("the list in %s was left to restjson", format)
		}
	}
}

// BenchmarkDecode compares decodeInPlace with restjson, which leaves the list to the library.
func BenchmarkDecode(b *testing.B) {
	for format, sample := range sampleBodies() {
		body := make([]byte, len(sample))
		b.Run(format+"/own", func(b *testing.B) {
			for b.Loop() {
				copy(body, sample)
				decodeInPlace(body, &krmdv1.SortRequest{})
			}
		})
		b.Run(format+"/library", func(b *testing.B) {
			for b.Loop() {
				copy(body, sample)
				_ = restjson.Unmarshal(body, &krmdv1.SortRequest{})
			}
		})
	}
}

// A list in JSON is left for the service to check, so no call may succeed without having read all of it.
func TestEveryCallRefusesAListThatIsNotJSON(t *testing.T) {
	const item = `{"apiVersion":"v1","kind":"A","metadata":{"name":"a"},"x":{"y":{"z":[1,-2.5e3,null,{"\u00e9":"\n"}]}},"items":[[]]}`
	lists := []string{item, "[" + item + "]", `{"apiVersion":"v1","kind":"List","x":[{"y":[true]}],"items":[` + item + `]}`}
	svc := service.New(service.Limits{})
	routes := map[string]func(body string) error{
		`"keep":{"kind":"B"}`:                          route(t, svc.Filter),
		`"keep":{"kind":"B"},"plain":true`:             route(t, svc.Filter),
		`"edits":[{"reject":{"path":"a?"}}]`:           route(t, svc.Patch),
		`"profile":"aerospike"`:                        route(t, svc.ApplyDefaults),
		`"steps":[{"sort":{}}]`:                        route(t, svc.Run),
		`"files":[{"name":"a"}],"steps":[{"sort":{}}]`: route(t, svc.Run),
		`"path":"kind"`:                                route(t, svc.Get),
		`"path":"kind","plain":true`:                   route(t, svc.Get),
	}
	for fields, send := range routes {
		for _, list := range lists {
			for damaged := range damage(list) {
				body := `{"resourceList":` + damaged + "," + fields + "}"
				if jsontext.Value(body).IsValid(jsontext.AllowDuplicateNames(true)) {
					continue
				}
				if err := send(body); err != nil {
					t.Fatalf("%q: %v", body, err)
				}
			}
		}
	}
}

// route returns a function that sends an invalid body to a method, and says if the refusal is not that of restjson.
func route[Request, Response proto.Message](t *testing.T, method func(context.Context, Request) (Response, error)) func(body string) error {
	return func(body string) error {
		var none Request
		request := none.ProtoReflect().New().Interface().(Request)
		want := unmarshal([]byte(body), proto.Clone(request))
		x := &exchange{reserveCopies: func() error { return nil }}
		got := x.decodeJSON([]byte(body), request)
		if got == nil {
			if _, err := method(t.Context(), request); err == nil {
				return errors.New("the service took it")
			}
			got = x.syntaxError()
		}
		if got == nil || got.Error() != want.Error() {
			return fmt.Errorf("got %w, want %w", got, want)
		}
		return nil
	}
}

// damage yields a text with each byte left out in turn, and with something put before each.
func damage(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range len(text) {
			if !yield(text[:i] + text[i+1:]) {
				return
			}
			for _, extra := range []string{",", ":", `"`, `\`, "]", "}", "{}", "0", "#", "\r", "\f", "\x00", "\xff", "\u00a0", "\ufeff", `\ud83d`} {
				if !yield(text[:i] + extra + text[i:]) {
					return
				}
			}
		}
	}
}

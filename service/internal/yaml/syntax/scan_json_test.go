package syntax

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/yamltest"
)

func asData(n *yaml.Node) any {
	switch tree.TypeOf(n) {
	case tree.MapType:
		m := map[string]any{}
		for key, value := range tree.Fields(n) {
			m[key] = asData(value)
		}
		return m
	case tree.ListType:
		list := []any{}
		for _, element := range n.Content {
			list = append(list, asData(element))
		}
		return list
	case tree.NumberType:
		return json.Number(n.Value)
	case tree.BoolType:
		return tree.IsTrue(n)
	case tree.StringType:
		return n.Value
	}
	return nil
}

// checkJSON holds the scanner to jsontext on what is valid, and to encoding/json on what it says.
func checkJSON(t interface{ Fatalf(string, ...any) }, text string) {
	src := Source{Text: text, Line: 1, JSON: true}
	parsed, err := newTestParser().Parse(src)
	if fault.Is(err, apierror.LimitExceeded) {
		return
	}
	valid := jsontext.Value(text).IsValid()
	outline := Outline{Levels: 1, Key: "metadata"}
	_, outlineErr := newTestParser().ParseOutline(src, outline)
	_, objectErr := newTestParser().OutlineObject(src, outline, "items", func(a Array) (Position, error) {
		return newTestParser().Elements(a, a.First, len(text)+1, func(Span, *Tree) error { return nil })
	})
	if valid != (err == nil) || valid != (outlineErr == nil) || (valid && jsontext.Value(text).Kind() == '{') != (objectErr == nil) {
		t.Fatalf("%q is valid: %t, but the scanner says %v, %v and %v", text, valid, err, outlineErr, objectErr)
	}
	if !valid {
		return
	}
	var want any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&want); err != nil || !reflect.DeepEqual(asData(parsed.Root), want) {
		t.Fatalf("%q is read as %v, want %v (%v)", text, asData(parsed.Root), want, err)
	}
}

const sampleJSON = `{"kind": "A", "items": [{"metadata": {"name": "a\/\u00e9\ud83d\ude00"}, "spec": {"n": [0, -1.5e3, 10, true, null],
	"long enough to span words": "é \" \\", "wide": {"a":1,"b":1,"c":1,"d":1,"e":1,"f":1,"g":1,"h":1,"i":1,"j":1,"k":1,"l":1,"m":1,"n":1,"o":1,"p":1,"q":1,"r":1}}}, {}]}`

func TestJSONScannerAgreesWithTheLibraries(t *testing.T) {
	for _, repeat := range []string{`"r"`, `"q"`, `"a"`, `"\u0061"`} {
		checkJSON(t, strings.Replace(sampleJSON, `"r"`, repeat, 1))
	}
	rapid.Check(t, func(t *rapid.T) { checkJSON(t, yamltest.Damage(t, sampleJSON)) })
}

func FuzzJSON(f *testing.F) {
	for _, seed := range []string{sampleJSON, `[1,"a\\"]`, `"\u0000"`, `{"a":{"a":[]}}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { checkJSON(t, text) })
}

package server_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/tests/internal/harness"
)

// recordedCases reads testdata/cases. The files are YAML so that a text shows line by line, and each request is sent as JSON.
// A resourceList that is a mapping is therefore a list in JSON, and one that is a string is a list in YAML.
func recordedCases(t *testing.T) []recordedCase {
	suites, err := filepath.Glob("testdata/cases/*.yaml")
	if len(suites) == 0 {
		t.Fatal("no cases", err)
	}
	var cases []recordedCase
	for _, suite := range suites {
		for _, text := range documentsAsJSON(t, suite) {
			var recorded recordedCase
			harness.Check(t, json.Unmarshal([]byte(text), &recorded))
			recorded.Name = strings.TrimSuffix(filepath.Base(suite), ".yaml") + "/" + recorded.Name
			if recorded.Allow != nil {
				refused := recordedCase{Name: recorded.Name + "/refused", Route: recorded.Route, Request: recorded.Request}
				refused.Expect = expectation{Reason: apierror.Unsafe, Mentions: recorded.Allow}
				cases = append(cases, refused)
				codes, err := json.Marshal(recorded.Allow)
				harness.Check(t, err)
				recorded.Request = jsontext.Value(`{"allow":` + string(codes) + "," + string(recorded.Request[1:]))
			}
			cases = append(cases, recorded)
		}
	}
	return cases
}

func documentsAsJSON(t *testing.T, file string) []string {
	text, err := os.ReadFile(file)
	harness.Check(t, err)
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var documents []string
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return documents
		}
		harness.Check(t, err)
		documents = append(documents, jsonOf(t, document.Content[0]))
	}
}

// jsonOf keeps the order of keys and the spelling of numbers, since cases check that the service does so too.
// A string with the tag !escaped is sent in ASCII, as some clients do.
func jsonOf(t *testing.T, n *yaml.Node) string {
	var parts []string
	switch {
	case n.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(n.Content, 2) {
			parts = append(parts, jsonOf(t, pair[0])+": "+jsonOf(t, pair[1]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case n.Kind == yaml.SequenceNode:
		for _, element := range n.Content {
			parts = append(parts, jsonOf(t, element))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case n.Style == 0 && jsontext.Value(n.Value).IsValid():
		return n.Value
	}
	quoted, err := jsontext.AppendQuote(nil, n.Value)
	harness.Check(t, err)
	if n.Tag == "!escaped" {
		return inASCII(string(quoted))
	}
	return string(quoted)
}

func inASCII(text string) string {
	var escaped []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < utf8.RuneSelf {
			escaped = append(escaped, byte(unit))
		} else {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return string(escaped)
}

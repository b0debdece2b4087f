package service_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/yaml/yamltest"
)

// The law finds an entry's bytes by kyaml's positions and by indentation, so it shares no code with the writer.

// textEntry is a key and its value, or an element of a list.
type textEntry struct {
	parent   *textEntry
	resource int
	path     modelPath
	// key is nil for an element.
	key, value *yaml.Node
}

// entriesOf returns the entries under the specs of a text. It leaves out those at, in and around anchors, since their aliases change too.
func entriesOf(text string) []*textEntry {
	var roots []*yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		if decoder.Decode(&document) != nil {
			break
		}
		root := document.Content[0]
		if items := yaml.NewRNode(root).Field("items"); items != nil {
			roots = append(roots, items.Value.Content()...)
		} else if len(root.Content) > 0 {
			roots = append(roots, root)
		}
	}
	var entries []*textEntry
	for i, root := range roots {
		spec := yaml.NewRNode(root).Field("spec")
		entries = (&textEntry{resource: i, path: modelPath{"spec"}, key: spec.Key.YNode(), value: spec.Value.YNode()}).collect(entries)
	}
	return entries
}

func (e *textEntry) collect(entries []*textEntry) []*textEntry {
	if e.value.Anchor != "" {
		return entries
	}
	if !holdsAnchor(e.value) {
		entries = append(entries, e)
	}
	for i, child := range e.value.Content {
		inner := &textEntry{parent: e, resource: e.resource, path: e.path.with(i), value: child}
		if e.value.Kind == yaml.MappingNode {
			if i%2 == 0 || e.value.Content[i-1].Value == "<<" {
				continue
			}
			inner.key = e.value.Content[i-1]
			inner.path = e.path.with(inner.key.Value)
		}
		entries = inner.collect(entries)
	}
	return entries
}

func holdsAnchor(n *yaml.Node) bool {
	return n.Anchor != "" || slices.ContainsFunc(n.Content, holdsAnchor)
}

func isFlow(n *yaml.Node) bool { return n.Style&yaml.FlowStyle != 0 }

// textLines is a text in lines, each with its line break.
type textLines []string

// offset takes a line and a column that count from 0.
func (l textLines) offset(line, column int) int {
	return len(strings.Join(l[:line], "")) + len(string([]rune(l[line])[:column]))
}

func (l textLines) indent(line int) int { return len(l[line]) - len(strings.TrimLeft(l[line], " ")) }

func (l textLines) isBlank(line int) bool { return strings.TrimSpace(l[line]) == "" }

func (l textLines) isComment(line int) bool {
	return strings.HasPrefix(strings.TrimSpace(l[line]), "#")
}

// startOf returns the line and column of the key or dash of an entry in a block.
func (l textLines) startOf(e *textEntry) (line, column int) {
	if e.key != nil {
		return e.key.Line - 1, e.key.Column - 1
	}
	line, column = e.value.Line-1, e.parent.value.Column-1
	for l.isComment(line) || !strings.HasPrefix(l[line][min(column, len(l[line])):], "-") {
		line--
	}
	return line, column
}

// extent returns the bytes of an entry. In a block they end before the blank lines and comments that lead to the next one.
func (l textLines) extent(e *textEntry) (from, to int) {
	if e.parent != nil && isFlow(e.parent.value) {
		from = l.offset(e.value.Line-1, e.value.Column-1)
		return from, from + flowLength(e.value, strings.Join(l, "")[from:])
	}
	line, column := l.startOf(e)
	last := line
	for i := line + 1; i < len(l); i++ {
		ownDash := e.key != nil && l.indent(i) == column && strings.HasPrefix(l[i][column:], "-") && !strings.HasPrefix(l[i], "---")
		switch {
		case l.indent(i) > column || ownDash || l.isBlank(i) && i == last+1 && endsInBlockScalar(e.value):
			last = i
		case !l.isBlank(i) && !l.isComment(i):
			return l.offset(line, column), l.offset(last+1, 0)
		}
	}
	return l.offset(line, column), len(strings.Join(l[:last+1], ""))
}

func endsInBlockScalar(n *yaml.Node) bool {
	if len(n.Content) > 0 {
		return endsInBlockScalar(n.Content[len(n.Content)-1])
	}
	return n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
}

// flowLength relies on the generator, which puts no escape or bracket into the scalars of a flow collection.
func flowLength(n *yaml.Node, text string) int {
	if n.Kind == yaml.ScalarNode && n.Style == 0 {
		return len(n.Value)
	}
	if n.Kind == yaml.ScalarNode {
		return len(n.Value) + len(`""`)
	}
	depth := 0
	return 1 + strings.IndexFunc(text, func(c rune) bool {
		depth += strings.Count("[{", string(c)) - strings.Count("]}", string(c))
		return depth == 0
	})
}

// removalExtent is extent with the comments directly above. It is that of the parent where the parent has to be
// respelled: if it is in brackets, becomes empty, has a merge key, or shares its line with the entry.
func (l textLines) removalExtent(e *textEntry) (from, to int) {
	siblings := e.parent.value.Content
	alone := len(siblings) == 1 || e.key != nil && len(siblings) == 2
	if isFlow(e.parent.value) || alone || siblings[0].Value == "<<" {
		return l.extent(e.parent)
	}
	line, column := l.startOf(e)
	if l.indent(line) < column {
		return l.extent(e.parent)
	}
	for l.isComment(line - 1) {
		line--
	}
	_, to = l.extent(e)
	return l.offset(line, 0), to
}

// swallowedAfterRemoval returns the length of the blank lines after a removed entry, if a block scalar
// with "+" may come to stand above them. They have to go, since they would become part of its value.
func swallowedAfterRemoval(above, below string) int {
	if !regexp.MustCompile(`[|>]\+`).MatchString(above) {
		return 0
	}
	return len(below) - len(strings.TrimLeft(below, "\r\n"))
}

func sharedPrefix(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

func TestLawAnEditChangesNoByteOutsideItsEntry(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := namedManifests(t)
		if !strings.HasSuffix(text, "\n") {
			// The last line has to be ended before anything can follow it, which another law covers.
			text = strings.ReplaceAll(text, "\r", "") + "\n"
		}
		lines, entries := textLines(strings.SplitAfter(text, "\n")), entriesOf(text)
		for range min(len(entries), 4) {
			e := oneOf(t, entries...)
			path, value := e.path.String(), json.RawMessage(oneOf(t, values()...))
			from, to := lines.extent(e)
			edit := oneOf(t,
				client.Upsert(path, value), client.Update(path, value), client.SetDefault(path, value), client.Merge(path, value),
				customEdit(path, "value", value), jsonPatchEdit(patchOperation{Op: "replace", Path: e.path.pointer(), Value: value}))
			onlyAdds := false
			switch action := oneOf(t, "replace", "replace", "remove", "add"); {
			case action == "remove" && e.parent != nil:
				edit = oneOf(t, client.Reject(path), jsonPatchEdit(patchOperation{Op: "remove", Path: e.path.pointer()}))
				from, to = lines.removalExtent(e)
				to += swallowedAfterRemoval(text[:from], text[to:])
			case action == "add" && e.value.Kind == yaml.MappingNode:
				edit, onlyAdds = client.Insert(path+".added", value), !isFlow(e.value)
			case action == "add" && e.value.Kind == yaml.SequenceNode:
				edit, onlyAdds = client.Append(path, value), !isFlow(e.value)
			}
			checkLocality(t, text, forResource(e.resource, edit), from, to, onlyAdds)
		}
	})
}

func checkLocality(t failer, text string, edit *krmdv1.Edit, from, to int, onlyAdds bool) {
	got := run(t, text, patchStep(edit))
	rest, startsAlike := strings.CutPrefix(got, text[:from])
	local := startsAlike && strings.HasSuffix(rest, text[to:])
	if onlyAdds {
		same := sharedPrefix(text, got)
		local = local && strings.HasSuffix(got[same:], text[same:])
	}
	if !local {
		marked := fmt.Sprintf("%s«%s»%s", text[:from], text[from:to], text[to:])
		t.Fatalf("%v changed too much of\n%s\nand gave\n%s", edit, marked, got)
	}
}

// valueAt returns what stands under a path of keys, or absent.
func valueAt(value any, path modelPath) any {
	for _, member := range path {
		fields, _ := value.(map[string]any)
		key, _ := member.(string)
		var found bool
		if value, found = fields[key]; !found {
			return absent{}
		}
	}
	return value
}

func TestLawEveryActionKeepsTheBytesOfEntriesThatItLeavesEqual(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := withKustomizations(yamltest.Manifests(t, yamltest.Options{}))
		text = withNumberedNames(strings.ReplaceAll(text, "\r", ""))
		if !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		before := resourcesOf(t, text)
		edit := drawAction(t, before)
		// A patch of several operations may remove an entry and add it again.
		if _, err := try(text, patchStep(edit)); err != nil || strings.Count(edit.GetJsonPatch().GetPatch().GetJson(), `"op"`) > 1 {
			return
		}
		result := run(t, text, patchStep(edit))
		after, lines := resourcesOf(t, result), textLines(strings.SplitAfter(text, "\n"))
		for _, e := range entriesOf(text) {
			old := valueAt(before[e.resource], e.path)
			if old == (absent{}) || !reflect.DeepEqual(old, valueAt(after[e.resource], e.path)) {
				continue
			}
			if from, to := lines.extent(e); !strings.Contains(result, strings.TrimRight(text[from:to], " \n")) {
				t.Fatalf("%v respelled %v of r%d in\n%s\nand gave\n%s", edit, e.path, e.resource, text, result)
			}
		}
	})
}

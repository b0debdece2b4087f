package document

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/source"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// This file is what anchors need when a resource leaves one document for another.

// withSeparateItems returns a file like f in which no item has an alias of
// another's anchor, so that each has lines of its own to take along.
func (l *List) withSeparateItems(f *file) (*file, error) {
	texts, changed := make([]string, len(f.docs)), false
	for i, d := range f.docs {
		texts[i] = d.Text
		if d.list == nil || d.list.whole.Aliased == 0 || len(d.list.items) == 0 {
			continue
		}
		root := d.list.whole.Root
		items := tree.Resolve(tree.Get(root, krm.ItemsField))
		options := source.Options{Style: f.fileStyle, Separate: items}
		separate, err := d.list.whole.Splice(tree.Put(root, krm.ItemsField, tree.List(items.Content...)), options)
		if err == nil {
			texts[i], changed = separate.Text, true
		} else if !errors.Is(err, emit.ErrLayout) {
			return nil, err
		}
	}
	if !changed {
		return f, nil
	}
	return l.readFile(Input{Name: f.name, Text: strings.Join(texts, "")}, false)
}

var anchorPattern = regexp.MustCompile(`&[\w-]+`)

// freeAnchor takes a name, with its &, that the file does not use yet.
func (f *file) freeAnchor(wanted string) string {
	if f.anchors == nil {
		f.anchors = map[string]int{}
		for _, name := range anchorPattern.FindAllString(f.text, -1) {
			f.anchors[name] = 1
		}
	}
	name := wanted
	for f.anchors[name] > 0 {
		f.anchors[wanted]++
		name = wanted + "-" + strconv.Itoa(f.anchors[wanted])
	}
	f.anchors[name] = 1
	return name
}

// withFreeAnchors renames those anchors of a document that f has too. They would
// take over the aliases further down, and some parsers refuse a repeated anchor.
func (l *List) withFreeAnchors(text string, f *file) (string, error) {
	if !strings.Contains(text, "&") {
		return text, nil
	}
	parsed, err := source.Open(l.scratch(), syntax.Source{Text: text})
	if err != nil {
		return "", err
	}
	var out strings.Builder
	copied, suffixes := 0, map[*yaml.Node]string{}
	extend := func(n *yaml.Node, token, suffix string) {
		from := max(copied, parsed.Layout.Start(n))
		end := from + strings.Index(text[from:], token) + len(token)
		out.WriteString(text[copied:end] + suffix)
		copied = end
	}
	for pending := []*yaml.Node{parsed.Root}; len(pending) > 0; {
		n := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if n.Alias != nil {
			extend(n, "*"+n.Value, suffixes[n.Alias])
		} else if anchor := "&" + n.Anchor; n.Anchor != "" {
			suffixes[n] = f.freeAnchor(anchor)[len(anchor):]
			extend(n, anchor, suffixes[n])
		}
		for _, child := range slices.Backward(n.Content) {
			pending = append(pending, child)
		}
	}
	renamed := out.String() + text[copied:]
	if _, err := parsed.Verify(renamed, parsed.Root); !errors.Is(err, emit.ErrLayout) {
		return renamed, err
	}
	return text, nil
}

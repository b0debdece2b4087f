package document

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// readPlain reads a file whose documents are all items. A text with no content
// is one item too if it is to be edited, so that something can be written into it.
func (l *List) readPlain(f *file, toEdit bool) error {
	blank := strings.TrimSpace(f.text) == ""
	if !f.isJSON() && isJSONName(f.name) && (blank || syntax.LooksLikeJSON(f.text)) {
		f.format = jsonValue
	}
	if f.isJSON() && blank && !toEdit {
		return nil
	}
	if f.isJSON() {
		return l.readPlainJSON(f)
	}
	if err := l.readYAML(f, toEdit); err != nil || !toEdit || len(f.resources(nil)) > 0 {
		return err
	}
	if len(f.docs) == 0 {
		f.docs = []*doc{{Source: syntax.Source{Line: 1}, slot: -1}}
	}
	last := f.docs[len(f.docs)-1]
	last.resource = &Resource{src: last.Source, from: f, state: placeholder}
	return nil
}

// readPlainJSON holds even one value as a stream. If it became an array when a second is added, the two would be one item.
func (l *List) readPlainJSON(f *file) error {
	spans := syntax.Objects(f.text)
	if f.format != jsonStream {
		spans = slices.Values([]syntax.Span{trimmedSpan(f.text)})
	}
	f.format = jsonStream
	for span := range spans {
		d := f.addJSONDocument(span, 0)
		d.resource = &Resource{src: d.Source, from: f}
		if d.Text == "" {
			d.resource.state = placeholder
		}
		if err := cmp.Or(l.budget.Err(), l.reserveResources(1)); err != nil || d.Text == "" {
			return err
		}
		outline, err := l.scratch().ParseOutline(d.Source, krm.Outline())
		if err != nil {
			return err
		}
		d.resource.Header = krm.HeaderOf(outline.Root)
	}
	return nil
}

func isJSONName(name string) bool { return strings.EqualFold(path.Ext(name), ".json") }

// IsPlain reports whether the items are any documents, to which no rule of Kubernetes applies.
func (l *List) IsPlain() bool { return l.plain }

// IsPlain is that of the list for one item. A folder of resources can hold such files too, as it does JSON Patches.
func (r *Resource) IsPlain() bool { return r.from.plain }

// IsPlaceholder reports whether the item stands for a plain text without content, into which nothing has been written yet.
func (r *Resource) IsPlaceholder() bool { return r.state == placeholder }

// OutgrewOneJSONValue reports whether a plain text of one JSON value now holds several.
func (l *List) OutgrewOneJSONValue() bool {
	f := l.files[0]
	return l.plain && f.isJSON() && len(f.spans) == 1 && len(f.docs) > 1
}

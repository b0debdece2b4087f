package document

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

func (l *List) writeJSON(f *file) (string, error) {
	if f.format == jsonArray {
		return l.writeArray(f, f.text, f.spans)
	}
	if f.format == jsonStream {
		return l.writeObjectStream(f)
	}
	span := f.spans[0]
	above, below := f.text[:span.Start], f.text[span.End:]
	if !f.rearranged && len(f.docs) == 1 && f.docs[0].list != nil && f.docs[0].list.whole.Root == nil {
		if text, done := f.docs[0].withChangedItems(above, below); done {
			return text, nil
		}
	}
	value, err := l.writeLoneValue(f, f.text[span.Start:span.End])
	return above + value + below, err
}

// writeLoneValue returns what takes the place of the one object that a file had.
func (l *List) writeLoneValue(f *file, object string) (string, error) {
	if f.prefersList {
		f.docs = slices.DeleteFunc(f.docs, (*doc).isEmpty)
	}
	switch {
	case len(f.docs) == 0:
		return "{}", nil
	case len(f.docs) == 1 && f.docs[0].slot >= 0:
		return l.writeDocument(f, f.docs[0])
	case len(f.docs) == 1 && f.prefersList:
		return l.asJSON(f.docs[0].resource)
	}
	array, err := l.writeArray(f, "["+object+"]", []syntax.Span{{Start: 1, End: 1 + len(object)}})
	if f.prefersList {
		return `{"apiVersion":"v1","kind":"List","items":` + array + "}", err
	}
	return array, err
}

// writeArray writes the documents of f into the array in text, whose elements stand at spans.
func (l *List) writeArray(f *file, text string, spans []syntax.Span) (string, error) {
	src := syntax.Source{Text: text, JSON: true}
	return l.spliceItems(f, src, strings.IndexByte(text, '['), spans, func(old []*yaml.Node) ([]*yaml.Node, error) {
		elements := make([]*yaml.Node, len(f.docs))
		for i, d := range f.docs {
			var err error
			if d.slot < 0 {
				elements[i], err = l.asElement(d.resource, f)
			} else {
				var object string
				object, err = l.writeDocument(f, d)
				elements[i] = withText(old[d.slot], object)
			}
			if err := cmp.Or(err, l.budget.Err()); err != nil {
				return nil, err
			}
		}
		return elements, nil
	})
}

// asJSON renders a resource from elsewhere.
func (l *List) asJSON(r *Resource) (string, error) {
	root, err := r.standalone(l.scratch())
	if err != nil {
		return "", err
	}
	return emit.JSON(l.budget, root)
}

// writeObjectStream writes the objects of f one after another. The white space between them stays where it is.
func (l *List) writeObjectStream(f *file) (string, error) {
	last := len(f.spans) - 1
	parts := []string{f.text[:f.spans[0].Start]}
	for i, d := range f.docs {
		if next := min(i, last); next > 0 {
			parts = append(parts, f.text[f.spans[next-1].End:f.spans[next].Start])
		} else if i > 0 {
			parts = append(parts, f.eol())
		}
		var object string
		var err error
		if d.slot < 0 {
			object, err = l.asJSON(d.resource)
		} else {
			object, err = l.writeDocument(f, d)
		}
		if err := cmp.Or(err, l.budget.Err()); err != nil {
			return "", err
		}
		if len(f.docs) > 1 && !strings.HasPrefix(object, "{") {
			return "", fault.Request("JSON can hold several documents only if each is an object; use YAML, or a file for each")
		}
		parts = append(parts, object)
	}
	return strings.Join(append(parts, f.text[f.spans[last].End:]), ""), nil
}

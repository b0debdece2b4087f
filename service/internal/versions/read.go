// Package versions compares and merges versions of files by their meaning. It tells the packages under yaml which documents
// are the same resource and what their merge keys are, and keeps the values of Secrets out of what it answers.
package versions

import (
	"cmp"
	"iter"
	"strings"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/pair"
	"github.com/krmd/krmd/service/internal/yaml/source"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// reader reads the texts of one call. Their trees last until it ends.
type reader struct {
	budget *budget.Budget
	parser *syntax.Parser
	kinds  *schema.Kinds
}

func newReader(b *budget.Budget, table *schema.Table) *reader {
	return &reader{b, syntax.NewParser(b), schema.NewKinds(b, table)}
}

// documents reads some of those of a file.
func (r *reader) documents(file string, sources iter.Seq[syntax.Source]) ([]*pair.Document, error) {
	var all []*pair.Document
	for src := range sources {
		value, err := source.Open(r.parser, src)
		if err == nil {
			err = cmp.Or(r.budget.CountAliased(value.Aliased), r.budget.Reserve(budget.ComparedDocumentBytes), r.budget.Err())
		}
		if err != nil {
			return nil, err
		}
		all = append(all, r.described(pair.Document{Source: &value, Root: value.Root, File: file}))
	}
	return all, nil
}

// described returns a document with what its header says.
func (r *reader) described(d pair.Document) *pair.Document {
	id := krm.HeaderOf(d.Root).ID
	d.Identity, d.Shape = id.Key(), r.kinds.ShapeOf(id)
	if id.Kind != "" {
		d.Name = strings.TrimPrefix(id.String(), "unnamed ")
	}
	return &d
}

// isYAMLByName reports whether a file's name says so, or it has none to go by.
func isYAMLByName(name string) bool {
	return name == "" || krm.HasManifestExtension(name) || krm.ImpliedByName(name) != nil
}

// isNoYAML reports whether a text that could not be read is plainly of another sort, such as a template, and not just broken.
func isNoYAML(text string, err error) bool {
	return fault.Is(err, apierror.InvalidDocument) && krm.Unreadable{Text: text, Err: err, Plain: true}.WhySkipped() != ""
}

// isProse reports whether a text reads as YAML only as any words do.
func isProse(documents []*pair.Document) bool {
	for _, d := range documents {
		if !tree.IsUnset(d.Root) && tree.IsScalar(d.Root) {
			return true
		}
	}
	return false
}

package versions

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/secrets/sops"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/merge"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// File is the versions of one that is to be merged. One in which it does not exist is nil.
type File struct {
	// Name is empty for a text that has none.
	Name string
	merge.Three[*string]
}

// Merging is how files are merged.
type Merging struct {
	Budget *budget.Budget
	Table  *schema.Table
	// Keyring opens the encrypted files that both sides have changed.
	Keyring *sops.Keyring
	Prefer  merge.Side
	// ByLines takes no file for YAML.
	ByLines bool
}

// Merge returns each file as it is with the changes of both sides.
func (m Merging) Merge(files []File) ([]merge.Result, []merge.Conflict, error) {
	r := newReader(m.Budget, m.Table)
	all := make([]merge.File, len(files))
	for i, f := range files {
		var err error
		all[i], err = m.read(r, f)
		if err == nil && isEncrypted(all[i]) {
			all[i], err = m.opened(r, f)
		}
		if err != nil {
			return nil, nil, fault.InFile(err, f.Name)
		}
	}
	return merge.Files(m.Budget, all, m.Prefer)
}

// asTexts returns a file without its documents.
func asTexts(f File) merge.File {
	wrap := func(text *string) *merge.Text {
		if text == nil {
			return nil
		}
		return &merge.Text{Text: *text}
	}
	return merge.File{Name: f.Name, ByLines: true, Three: merge.Three[*merge.Text]{Base: wrap(f.Base), Ours: wrap(f.Ours), Theirs: wrap(f.Theirs)}}
}

func isSame(a, b *string) bool { return a == b || a != nil && b != nil && *a == *b }

// read finds the documents of a file. One that was no YAML in the base, or has become a template, is merged by lines. One that a side has broken is an error.
func (m Merging) read(r *reader, f File) (merge.File, error) {
	file := asTexts(f)
	if m.ByLines || !isYAMLByName(f.Name) || isSame(f.Base, f.Ours) && isSame(f.Base, f.Theirs) {
		return file, nil
	}
	ourText, _ := syntax.Normalize(cmp.Or(file.Ours, file.Theirs, file.Base).Text)
	hasHeaders := !slices.ContainsFunc(f.All(), func(text *string) bool { return text == nil || headerOf(*text) == "" })
	var broken error
	for i, version := range file.All() {
		if version == nil {
			continue
		}
		text, _ := syntax.Normalize(version.Text)
		text = withLineEnds(text, emit.LineEnding(ourText))
		header := ""
		if hasHeaders {
			header = headerOf(text)
		}
		documents, err := r.documentsBelow(f.Name, header, text)
		for _, d := range documents {
			if key := tree.RepeatedAtAnyDepth(d.Root); key != nil && err == nil {
				err = fault.At(key.Line, apierror.InvalidDocument, "a key appears twice")
			}
		}
		if isProse(documents) || isNoYAML(text, err) || version == file.Base && fault.Is(err, apierror.InvalidDocument) {
			return asTexts(f), nil
		}
		version.Documents = documents
		broken = cmp.Or(broken, fault.InFile(err, path.Join([...]string{"base", "ours", "theirs"}[i], f.Name)))
	}
	file.ByLines = false
	return file, broken
}

// withLineEnds gives a text ours, unless it has them already.
func withLineEnds(text, eol string) string {
	if own := emit.LineEnding(text); own == eol || own == "" || eol == "" {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", eol)
}

func isEncrypted(f merge.File) bool {
	for _, version := range f.All() {
		if version == nil {
			continue
		}
		for _, d := range version.Documents {
			if krm.HeaderOf(d.Root).Encrypted {
				return true
			}
		}
	}
	return false
}

// opened returns an encrypted file in the clear, to be encrypted again once it is merged. If that cannot be, only one side may have changed it.
func (m Merging) opened(r *reader, f File) (merge.File, error) {
	whole := asTexts(f)
	switch {
	case f.Ours == nil || f.Theirs == nil || isSame(f.Base, f.Ours) || isSame(f.Base, f.Theirs) || isSame(f.Ours, f.Theirs):
		return whole, nil
	case f.Base == nil:
		whole.WhyWhole = "both sides added it, and it is encrypted"
		return whole, nil
	}
	var opened [3]*sops.File
	for i, text := range f.All() {
		var err error
		opened[i], err = m.Keyring.OpenFile(*text)
		if refusal, isRefusal := errors.AsType[*apierror.Error](err); isRefusal && refusal.Reason == apierror.Encrypted {
			whole.WhyWhole = "both sides changed it, and it merges only with its key: " + refusal.Message
			return whole, nil
		}
		if err != nil {
			return whole, err
		}
	}
	base, ours, theirs := opened[0], opened[1], opened[2]
	sealer := sops.MergedSeal(base, ours, theirs)
	if sealer == nil {
		whole.WhyWhole = "both sides changed it, and how it is encrypted differs"
		return whole, nil
	}
	file, err := m.read(r, File{f.Name, merge.Three[*string]{Base: &base.Text, Ours: &ours.Text, Theirs: &theirs.Text}})
	file.OurField, file.Finish, file.IsSecret = sops.BlockKey, sealer.Seal, true
	return file, err
}

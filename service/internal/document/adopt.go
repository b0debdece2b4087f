package document

import (
	"slices"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
)

// Adopt reads those skipped files of a folder that have turned out to matter. One that cannot be read stays skipped.
// isPlain holds their names, and says of each whether it may hold any documents.
func (l *List) Adopt(isPlain map[string]bool) error {
	wasPlain, adopted := l.plain, map[string]bool{}
	defer func() { l.plain = wasPlain }()
	for i, old := range l.files {
		plain, isWanted := isPlain[old.name]
		if old.inclusion != passedOver || !isWanted {
			continue
		}
		f, err := l.readFile(Input{Name: old.name, Text: old.input, Plain: plain}, true)
		switch {
		case fault.Is(err, apierror.InvalidDocument), fault.Is(err, apierror.NotAResourceList):
		case err != nil:
			return err
		default:
			f.inclusion = foundInFolder
			l.files[i], adopted[old.name] = f, true
		}
	}
	l.skipped = slices.DeleteFunc(l.skipped, func(in Input) bool { return adopted[in.Name] })
	l.log.Unskip(adopted)
	return nil
}

// AdoptKustomizations reads the kustomization files that were skipped for want of a header.
func (l *List) AdoptKustomizations() error {
	headerless := map[string]bool{}
	for _, file := range l.skipped {
		if krm.ImpliedByName(file.Name) != nil {
			headerless[file.Name] = false
		}
	}
	return l.Adopt(headerless)
}

// WasAskedFor reports whether the caller named the resource's file, and did not only give a folder that has it.
func (r *Resource) WasAskedFor() bool { return r.from.inclusion == askedFor }

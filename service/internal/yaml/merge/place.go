package merge

import (
	"cmp"
	"slices"

	"github.com/krmd/krmd/service/internal/yaml/pair"
)

// versions are those of one document. One in which it does not exist is nil.
type versions = Three[*pair.Document]

// placement is the documents that a merged file may get.
type placement struct {
	order []*versions
	// hasTraffic is whether a side has moved a document into the file, or out of it.
	hasTraffic bool
}

// placeDocuments pairs the documents of all files, and says where each goes. It follows their move to another file, unless we have moved it too.
func placeDocuments(pairer *pair.Pairer, files []File) (map[string]placement, error) {
	var all Three[[]*pair.Document]
	for _, f := range files {
		all.Base = append(all.Base, documentsOf(f.Base)...)
		all.Ours = append(all.Ours, documentsOf(f.Ours)...)
		all.Theirs = append(all.Theirs, documentsOf(f.Theirs)...)
	}
	versionsOf, err := pairVersions(pairer, all)
	if err != nil {
		return nil, err
	}
	hasTraffic := map[string]bool{}
	for d, v := range versionsOf {
		if home := cmp.Or(v.Base, d).File; home != d.File {
			hasTraffic[home], hasTraffic[d.File] = true, true
		}
	}
	// If only one side has touched those files, they can be taken as they are.
	isOneSided := !slices.ContainsFunc(files, func(f File) bool { return hasTraffic[f.Name] && !isSame(f.Base, f.Ours) }) ||
		!slices.ContainsFunc(files, func(f File) bool { return hasTraffic[f.Name] && !isSame(f.Base, f.Theirs) })
	placed := make(map[string]placement, len(files))
	for _, f := range files {
		order := slices.DeleteFunc(orderOf(f, versionsOf), func(v *versions) bool { return destination(v) != f.Name })
		placed[f.Name] = placement{order, hasTraffic[f.Name] && !isOneSided}
	}
	return placed, nil
}

// orderOf returns the documents that either side has in a file. Their order counts if they alone have changed it.
func orderOf(f File, versionsOf map[*pair.Document]*versions) []*versions {
	inFile := func(t *Text) (order []*versions) {
		for _, d := range documentsOf(t) {
			order = append(order, versionsOf[d])
		}
		return order
	}
	isHere := func(d *pair.Document) bool { return d != nil && d.Root != nil && d.File == f.Name }
	keepsOrder := func(order []*versions) bool {
		var baseLines []int
		for _, v := range order {
			if isHere(v.Base) && isHere(v.Ours) && isHere(v.Theirs) {
				baseLines = append(baseLines, v.Base.Source.Line)
			}
		}
		return slices.IsSorted(baseLines)
	}
	ours, theirs := inFile(f.Ours), inFile(f.Theirs)
	if keepsOrder(ours) && !keepsOrder(theirs) {
		return interleave(theirs, ours, func(*versions) bool { return false })
	}
	return interleave(ours, theirs, func(v *versions) bool { return v.Base == nil && v.Theirs == nil })
}

func documentsOf(t *Text) []*pair.Document {
	if t == nil {
		return nil
	}
	return t.Documents
}

func destination(v *versions) string {
	if v.Ours == nil || v.Theirs != nil && v.Base != nil && v.Ours.File == v.Base.File {
		return v.Theirs.File
	}
	return v.Ours.File
}

// pairVersions returns the versions of each document of the two sides.
func pairVersions(pairer *pair.Pairer, all Three[[]*pair.Document]) (map[*pair.Document]*versions, error) {
	ourBases, err := pairer.Documents(all.Base, all.Ours)
	if err != nil {
		return nil, err
	}
	theirBases, err := pairer.Documents(all.Base, all.Theirs)
	if err != nil {
		return nil, err
	}
	twins, err := pairNew(pairer, all, ourBases, theirBases)
	if err != nil {
		return nil, err
	}
	versionsOf, ofBase := map[*pair.Document]*versions{}, map[*pair.Document]*versions{}
	for _, d := range all.Ours {
		versionsOf[d] = &versions{Base: ourBases[d], Ours: d}
		if base := ourBases[d]; base != nil {
			ofBase[base] = versionsOf[d]
		}
	}
	for _, d := range all.Theirs {
		versionsOf[d] = cmp.Or(ofBase[theirBases[d]], versionsOf[twins[d]], &versions{Base: theirBases[d]})
		versionsOf[d].Theirs = d
	}
	return versionsOf, nil
}

// pairNew returns our document for each of theirs that both sides have added to one file. Two resources of different names are never the same.
func pairNew(pairer *pair.Pairer, all Three[[]*pair.Document], ourBases, theirBases map[*pair.Document]*pair.Document) (map[*pair.Document]*pair.Document, error) {
	ours := slices.DeleteFunc(slices.Clone(all.Ours), func(d *pair.Document) bool { return ourBases[d] != nil })
	theirs := slices.DeleteFunc(slices.Clone(all.Theirs), func(d *pair.Document) bool { return theirBases[d] != nil })
	twins, err := pairer.Documents(ours, theirs)
	for their, our := range twins {
		if their.File != our.File || their.Identity != our.Identity {
			delete(twins, their)
		}
	}
	return twins, err
}

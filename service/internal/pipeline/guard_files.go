package pipeline

import (
	"cmp"
	"math"
	"path"
	"slices"

	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
)

// Flux decrypts each resource alone. The sops program takes a whole file: it reads the
// block of the first document, and checks one MAC over the values of all, in their order.

// originalFile describes the file that an encrypted resource came from.
type originalFile struct {
	// name is that of its file, if it had one.
	name string
	// part is its position among the parts: the documents that one MAC covers.
	part, parts int
	// neighbours is the whole file, as it would have been written with no step. It is nil for a resource that a step made or added.
	neighbours []*document.Resource
	// hadOthers is whether its file held other documents than the parts.
	hadOthers bool
	// wasWrapped is whether it stood in a list.
	wasWrapped bool
	// sealedWith holds the documents over which the call has made its MAC.
	sealedWith []*document.Resource
}

// numberParts finds the documents that were encrypted as one file. watches may have gaps.
func numberParts(watches []*watch) {
	type file struct{ name, mac string }
	counts := map[file]int{}
	watches = slices.DeleteFunc(watches, func(w *watch) bool { return w == nil })
	for _, w := range watches {
		w.part = counts[file{w.name, w.MAC()}]
		if w.AddsToMAC() {
			counts[file{w.name, w.MAC()}]++
		}
	}
	for _, w := range watches {
		w.parts = counts[file{w.name, w.MAC()}]
	}
}

// watchInput starts to watch the encrypted resources that a call was sent.
func (c *Call) watchInput(list *document.List) error {
	if err := c.watchNew(list); err != nil || c.guard.judge == nil {
		return err
	}
	c.hadCiphertext = len(c.guard.watches) > 0
	for r := range list.Wrapped() {
		if w := c.guard.watches[r]; w != nil {
			w.wasWrapped = true
		}
	}
	files, err := filesOf(list)
	for _, file := range files {
		// Files that are joined into one stream still have their names.
		sizes := map[string]int{}
		for _, r := range file {
			sizes[r.File()]++
		}
		for _, r := range file {
			if w := c.guard.watches[r]; w != nil {
				w.neighbours, w.hadOthers = file, sizes[r.File()] > w.parts
			}
		}
	}
	return err
}

// placementsOf returns what the path annotations of each resource say.
func placementsOf(list *document.List) ([]krm.Placement, error) {
	placements := make([]krm.Placement, list.Len())
	err := list.Each(func(cursor *document.Cursor) error {
		if !cursor.MayContain(krm.PathAnnotation) {
			return nil
		}
		root, err := cursor.Root()
		if err == nil {
			placements[cursor.Index] = krm.PlacementOf(root)
		}
		return cursor.Blame(cursor.ID, err)
	})
	return placements, err
}

// filesOf returns the resources of each file that a list stands for. Outside a folder, those are
// the files that path annotations name, and the stream itself. An item of a list with no path is in none.
func filesOf(list *document.List) ([][]*document.Resource, error) {
	if list.InFolder() {
		return list.Files(), nil
	}
	resources := list.Resources()
	placements, err := placementsOf(list)
	var files [][]*document.Resource
	byName, indexes := map[string]int{}, map[*document.Resource]int{}
	inList := list.HasEnvelope()
	for i, r := range resources {
		to := placements[i]
		if to.File == "" && inList {
			continue
		}
		indexes[r] = math.MaxInt
		if to.File != "" && to.Index != nil {
			indexes[r] = *to.Index
		}
		name := path.Clean(to.File)
		if _, exists := byName[name]; !exists {
			byName[name], files = len(files), append(files, nil)
		}
		files[byName[name]] = append(files[byName[name]], r)
	}
	for _, file := range files {
		slices.SortStableFunc(file, func(a, b *document.Resource) int { return cmp.Compare(indexes[a], indexes[b]) })
	}
	return files, err
}

// reviewFiles reports the files whose documents have changed so that the sops program will refuse them.
func (c *Call) reviewFiles(list *document.List) error {
	files, err := filesOf(list)
	if err != nil {
		return err
	}
	// followers holds the plain documents that matter only if they have a value under the rule, each with its file's first document.
	followers := map[*document.Resource]*document.Resource{}
	for _, file := range files {
		at := slices.IndexFunc(file, c.guard.isEncrypted)
		if at < 0 {
			continue
		}
		isAsItCame := !c.guard.isRearranged(file)
		if problem := c.guard.problemOf(file, at); problem != "" {
			if !isAsItCame {
				c.reportFile(file[at], problem)
			}
			continue
		}
		for _, r := range file {
			if !c.guard.isEncrypted(r) && (!isAsItCame || r.Changed()) {
				followers[r] = file[0]
			}
		}
	}
	return list.EachInOrder(func(cursor *document.Cursor) error {
		first := followers[cursor.Resource]
		if first == nil {
			return nil
		}
		root, err := cursor.Root()
		if err != nil {
			return cursor.Blame(cursor.ID, err)
		}
		clearPath, err := c.guard.watches[first].FirstClear(root)
		if clearPath != "" {
			c.reportFile(first, "another document in its file has plain values under the keys that are encrypted")
		}
		return cursor.Blame(cursor.ID, err)
	})
}

func (g *guard) isEncrypted(r *document.Resource) bool { return r.Encrypted && g.watches[r] != nil }

// problemOf says why the sops program will refuse a file whose first encrypted document is at an index, or returns "".
func (g *guard) problemOf(file []*document.Resource, at int) string {
	const rearranged = "documents of its file were added, removed or reordered"
	if at > 0 {
		return "another document stands before it in its file"
	}
	first, parts := g.watches[file[0]], 0
	if slices.Equal(first.sealedWith, file) {
		return ""
	}
	for _, r := range file {
		w := g.watches[r]
		if !g.isEncrypted(r) || !w.AddsToMAC() {
			continue
		}
		if w.MAC() != first.MAC() {
			return "its file holds another encrypted document with a key of its own"
		}
		if w.part != parts {
			return rearranged
		}
		parts++
	}
	if parts != first.parts || first.HasFullMAC() && (first.hadOthers || len(file) > parts) {
		return rearranged
	}
	return ""
}

func (c *Call) reportFile(r *document.Resource, problem string) {
	advice := "give it a file of its own"
	if w := c.guard.watches[r]; w.parts > 1 && !c.guard.hasNewKey[r] && w.sealedWith == nil {
		// No move can part Secrets that share a MAC.
		advice = "the change needs a private key"
	}
	c.Log.Add(r.Locate(fault.Findingf(fault.SOPSMAC, "it is encrypted with SOPS, and %s; %s; %s", problem, onlyForFlux, advice)))
}

// reviewWrapped reports the encrypted resources that have come to stand in a list, where the sops program does not look for a block.
func (c *Call) reviewWrapped(list *document.List) {
	for r := range list.Wrapped() {
		if c.guard.isEncrypted(r) && !c.guard.watches[r].wasWrapped {
			c.reportFile(r, "it is an item of a list")
		}
	}
}

// reviewEncryptedLists reports the changes to a list that the sops program has encrypted as a whole.
// Its items have no blocks of their own, so no watch follows them.
func (c *Call) reviewEncryptedLists(list *document.List) {
	for file, line := range list.ChangedEncryptedLists() {
		finding := fault.Findingf(fault.SOPSMAC, "the list is encrypted with SOPS as a whole, and may no longer decrypt; make the change with sops")
		finding.File, finding.Line = file, line
		c.Log.Add(finding)
	}
}

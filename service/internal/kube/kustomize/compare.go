package kustomize

import (
	"cmp"
	"slices"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
)

// Report is given a finding about the document of a key.
type Report func(key int, finding fault.Finding)

// comparison is one run of Compare.
type comparison struct {
	before, after *Model
	report        Report
}

// Compare reports what would keep kustomize from building the same as before, apart from what a call has asked for.
// isEdited says which kustomizations the caller has edited by name, and so is answerable for.
func Compare(before, after *Model, isEdited func(key int) bool, report Report) error {
	c := comparison{before, after, report}
	// A file in the wrong place says more than the links that then find nothing, so it is reported first.
	for _, d := range after.documents {
		c.paths(d)
		c.newcomer(d)
		if then, now := before.builds[d.Key], after.builds[d.Key]; then != nil && now != nil && after.budget.Err() == nil {
			c.twins(then, now)
			if !then.hasLayer(isEdited) && !now.hasLayer(isEdited) {
				c.members(then, now)
			}
		}
	}
	for _, d := range after.documents {
		if old := before.byKey[d.Key]; old != nil && !isEdited(d.Key) && after.budget.Err() == nil {
			for _, pair := range pairLinks(old.links, d.links) {
				c.link(old, d, pair)
			}
		}
	}
	return after.budget.Err()
}

// newcomer reports a new resource in a file that kustomize does not read as resources, unless it is a patch that has something to patch.
func (c comparison) newcomer(d *Document) {
	others := c.before.byFile[d.File]
	if d.Role == Whole || d.Role == Kustomization || c.before.byKey[d.Key] != nil || others == nil {
		return
	}
	isApplied := func(in hits) bool { return !in.isOptional && len(in.members) > 0 }
	if d.Role != Patch || !slices.ContainsFunc(c.after.hits[part{d.Key, 0}], isApplied) {
		c.report(others[0].Key, fault.Findingf(fault.BrokenReference, "kustomize does not take this file for resources, so %s needs another", d.ID))
	}
}

func (b *build) hasLayer(test func(key int) bool) bool {
	for key := range b.layers {
		if test(key) {
			return true
		}
	}
	return false
}

func (m *Model) has(name string) bool { return m.byFile[name] != nil || m.byFolder[name] != nil }

func (c comparison) paths(d *Document) {
	for _, p := range d.paths {
		// Flux makes a kustomization for a folder that has none.
		if d.Role != Whole && c.before.has(p.name) && !c.after.has(p.name) {
			c.report(d.Key, fault.Findingf(fault.BrokenReference, "it needs %s, which would be gone; take that out of this file first", p.name).At("", p.line))
		}
	}
}

// use is one time that kustomize follows a link: the key of the build, or -1, and how often it has done so there before.
type use struct{ build, earlier int }

func byUse(all []hits) map[use]hits {
	uses, counts := map[use]hits{}, map[int]int{}
	for _, in := range all {
		key := -1
		if in.build != nil {
			key = in.build.top.Key
		}
		uses[use{key, counts[key]}] = in
		counts[key]++
	}
	return uses
}

// linkPair holds the indexes of one link before and after a call.
type linkPair struct{ then, now int }

// pairLinks finds the links that a document has kept. Entries come and go with the files that they name, and the others keep their order.
func pairLinks(then, now []link) (pairs []linkPair) {
	fileOf := func(links []link, i int) string {
		if len(then) == len(now) {
			return ""
		}
		if next := i + 1; next < len(links) && links[next].hasTarget && links[next].target == i {
			return links[next].file
		}
		return links[i].file
	}
	waiting := map[string][]int{}
	for i := range then {
		waiting[fileOf(then, i)] = append(waiting[fileOf(then, i)], i)
	}
	for i := range now {
		if file := fileOf(now, i); len(waiting[file]) > 0 {
			pairs, waiting[file] = append(pairs, linkPair{waiting[file][0], i}), waiting[file][1:]
		}
	}
	return pairs
}

// link reports the first way in which a link would select something else.
func (c comparison) link(old, d *Document, pair linkPair) {
	l := d.links[pair.now]
	now := byUse(c.after.hits[part{d.Key, pair.now}])
	var first *fault.Finding
	for key, then := range byUse(c.before.hits[part{d.Key, pair.then}]) {
		// In a loose link only a name can be wrong.
		isBroad := then.build == nil && l.name == "" && l.namespace == ""
		if _, isUsed := now[key]; !isUsed || then.isOptional || isBroad {
			continue
		}
		// The order of a map must not decide the message.
		if finding := c.hits(old.links[pair.then], l, then, now[key]); finding != nil && (first == nil || finding.Message < first.Message) {
			first = finding
		}
	}
	if first != nil {
		c.report(d.Key, first.At("", l.line))
	}
}

// selected holds each part whose names fit a link. It is true if the part's labels fit too.
func (in hits) selected(l link) map[part]bool {
	parts := make(map[part]bool, len(in.members))
	for _, h := range in.members {
		parts[h.member.part] = l.fitsLabels(h.member.document)
	}
	return parts
}

func (in hits) couldSelect(p part, m *Model) bool {
	if in.build == nil {
		return m.byKey[p.key] != nil
	}
	return in.build.holds[p]
}

func (c comparison) hits(old, l link, then, now hits) *fault.Finding {
	selectedThen, selectedNow := then.selected(old), now.selected(l)
	for _, h := range then.members {
		p := h.member.part
		fits, isNamed := selectedNow[p]
		if now.couldSelect(p, c.after) && (!isNamed || selectedThen[p] && !fits) {
			return new(fault.Findingf(fault.BrokenReference, "this line would no longer select %s; make it fit both before and after, and run again", h.member.ID))
		}
	}
	for _, h := range now.members {
		if p := h.member.part; then.couldSelect(p, c.before) && selectedNow[p] && !selectedThen[p] {
			return new(fault.Findingf(fault.BrokenReference, "this line would now select %s too; narrow it first", h.member.ID))
		}
	}
	if l.isSingle && then.build != nil && len(then.members) == 1 && len(now.members) > 1 {
		return new(fault.Findingf(fault.BrokenReference, "this line has to select only %s, and would select another too; narrow it first", then.members[0].member.ID))
	}
	if (l.isSingle || l.isPersonal && l.name != "") && then.build != nil && len(then.members) > 0 && len(now.members) == 0 {
		return new(fault.Findingf(fault.BrokenReference, "this line is for %s, which would be gone; take it out first", then.members[0].member.ID))
	}
	return nil
}

// twins returns each member that has the identity of an earlier one, and that one.
func (b *build) twins(yield func(twin, earlier *member) bool) {
	seen := make(map[krm.ID]*member, len(b.members))
	for _, m := range b.members {
		id := m.ID
		id.Namespace = krm.NamespaceOrDefault(id.Namespace)
		if seen[id] == nil {
			seen[id] = m
		} else if !yield(m, seen[id]) {
			return
		}
	}
}

func (b *build) firstTwin() (twin, earlier *member) {
	for twin, earlier := range b.twins {
		return twin, earlier
	}
	return nil, nil
}

func (c comparison) twins(then, now *build) {
	twin, earlier := now.firstTwin()
	if twin == nil {
		return
	}
	if old, _ := then.firstTwin(); old == nil {
		c.report(now.top.Key, fault.Findingf(fault.Duplicate,
			"it would build %s twice, from %s and %s; rename or remove one", twin.ID, earlier.document.File, twin.document.File))
	}
}

// members reports a resource that a move to another file would take out of a build, or into it, or past a namespace, prefix or suffix.
func (c comparison) members(then, now *build) {
	was := map[part]*member{}
	for _, m := range then.members {
		was[m.part] = m
		if moved := c.after.byKey[m.part.key]; moved != nil && !m.isGenerated() && !now.holds[m.part] {
			c.report(now.top.Key, fault.Findingf(fault.BrokenReference,
				"it would lose %s, since it cannot list %s; choose a file in its own folder", m.ID, moved.File))
			return
		}
	}
	for _, m := range now.members {
		old := c.before.byKey[m.part.key]
		if old == nil || m.isGenerated() || old.File == m.document.File {
			continue
		}
		if !then.holds[m.part] || was[m.part] != nil && !haveSameLayers(was[m.part], m) {
			c.report(now.top.Key, fault.Findingf(fault.BrokenReference,
				"it would build something else once %s is in %s; choose a file that the same kustomization lists", cmp.Or(was[m.part], m).ID, m.document.File))
			return
		}
	}
}

func haveSameLayers(a, b *member) bool {
	for ; a.earlier != nil && b.earlier != nil; a, b = a.earlier, b.earlier {
		if a.by.Key != b.by.Key {
			return false
		}
	}
	return a.earlier == b.earlier
}

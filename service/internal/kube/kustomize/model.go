package kustomize

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/kube/krm"
)

// Model is the builds of a folder. Once made, it is safe for concurrent use.
type Model struct {
	budget    *budget.Budget
	documents []*Document
	byKey     map[int]*Document
	byFile    map[string][]*Document
	// byFolder holds the kustomization of each folder that has one.
	byFolder map[string]*Document

	// builds holds that of each kustomization, and of each Flux Kustomization whose path is in the folder, by its key.
	builds map[int]*build
	// tops are the builds that no other includes.
	tops []*build
	// everything is what a Flux Kustomization with another path, or a Component that nothing uses, may be meant for.
	everything *scope
	// hits holds what each link selects, and patched what each patch applies to, by its header's link.
	hits, patched map[part][]hits
	// seen holds the members that each kustomization and transformer works on.
	seen map[int][]*scope
	// isNaming holds the patches whose header gives their target its name.
	isNaming map[part]bool
	// patchedIn holds the containers that patches give to each resource.
	patchedIn map[part][]patchedContainers

	patterns patterns
	err      error
}

// build is what kustomize makes of one folder.
type build struct {
	top     *Document
	members []*member
	// holds has each part that comes into the build, even if a patch deletes it. layers has each document that works on it.
	holds  map[part]bool
	layers map[int]bool
	// isOpen is whether it has resources that the model cannot see, such as those of a remote base.
	isOpen bool
	// isIncluded is whether another build includes it, and isRunning whether it is being worked out.
	isIncluded, isRunning bool
}

// hits are the members that a link selects in one build. That is nil if it is not known which build the link is for.
type hits struct {
	build   *build
	members []hit
	// isOptional is whether kustomize ignores the link, as it does the header of a patch that has a target.
	isOptional bool
}

type hit struct{ member, named, placed *member }

// NewModel works out the builds of documents, which have been read.
func NewModel(b *budget.Budget, documents []*Document) (*Model, error) {
	m := &Model{
		budget: b, documents: documents, byKey: map[int]*Document{}, byFile: map[string][]*Document{}, byFolder: map[string]*Document{},
		builds: map[int]*build{}, hits: map[part][]hits{}, patched: map[part][]hits{}, seen: map[int][]*scope{}, patterns: patterns{},
		isNaming: map[part]bool{}, patchedIn: map[part][]patchedContainers{},
	}
	for _, d := range documents {
		m.byKey[d.Key] = d
		for _, file := range slices.Compact([]string{d.File, cmp.Or(d.FormerFile, d.File)}) {
			m.byFile[file] = append(m.byFile[file], d)
		}
		if d.Role == Kustomization {
			m.byFolder[path.Dir(d.File)] = d
		}
	}
	for _, d := range documents {
		if d.Role == Kustomization && d.Kind != "Component" || d.Role == Whole && len(d.paths) > 0 && m.byFolder[d.paths[0].name] != nil {
			m.build(d)
		}
	}
	for _, d := range documents {
		if b := m.builds[d.Key]; b != nil && !b.isIncluded {
			m.tops = append(m.tops, b)
		}
	}
	for _, d := range documents {
		if (d.Role == Kustomization || d.Role == Whole && IsFlux(d.ID)) && m.seen[d.Key] == nil {
			m.applyLoosely(d)
		}
	}
	return m, cmp.Or(m.err, b.Err())
}

// reserve accounts for memory, and reports whether the work may go on.
func (m *Model) reserve(bytes int) bool {
	if m.err == nil {
		m.err = cmp.Or(m.budget.Reserve(bytes), m.budget.Err())
	}
	return m.err == nil
}

func (m *Model) build(d *Document) *build {
	if known := m.builds[d.Key]; known != nil {
		return known
	}
	b := &build{top: d, holds: map[part]bool{}, layers: map[int]bool{}, isRunning: true}
	m.builds[d.Key] = b
	m.apply(d, b, nil)
	b.isRunning = false
	return b
}

// apply does to a build what a kustomization or a Component does, in kustomize's order. within holds the Components that are being applied.
func (m *Model) apply(d *Document, b *build, within []*Document) {
	if slices.Contains(within, d) || !m.reserve(budget.BuildMemberBytes) {
		return
	}
	b.layers[d.Key], b.isOpen = true, b.isOpen || d.layer.hasCharts
	added := map[*Document]bool{}
	for _, p := range d.paths {
		if p.role == Whole && !p.isComponent {
			m.include(p.name, b, added)
		}
	}
	m.generate(d, b)
	plugins := m.pluginsOf(d, map[*Document]bool{d: true})
	for _, plugin := range plugins {
		m.generate(plugin, b)
	}
	for _, p := range d.paths {
		if component := m.byFolder[p.name]; p.isComponent && component != nil {
			m.apply(component, b, append(within, d))
		} else if p.isComponent {
			b.isOpen = true
		}
	}
	m.transform(d, b)
	for _, plugin := range plugins {
		b.layers[plugin.Key] = true
		m.transform(plugin, b)
	}
}

// pluginsOf returns the configurations of kustomize's own plugins that a kustomization lists, in files or in folders.
func (m *Model) pluginsOf(d *Document, isVisited map[*Document]bool) (plugins []*Document) {
	for _, p := range d.paths {
		if p.role != Plugin {
			continue
		}
		if folder := m.byFolder[p.name]; folder != nil && !isVisited[folder] {
			isVisited[folder] = true
			plugins = append(plugins, m.pluginsOf(folder, isVisited)...)
		}
		for _, plugin := range m.byFile[p.name] {
			if plugin.APIVersion == builtin {
				plugins = append(plugins, plugin)
			}
		}
	}
	return plugins
}

// include adds the resources of a file or a folder to a build. added holds those that the same kustomization has added already.
func (m *Model) include(name string, b *build, added map[*Document]bool) {
	if base := m.byFolder[name]; base != nil {
		lower := m.build(base)
		if lower.isRunning || !m.reserve((len(lower.holds)+len(lower.members)+len(lower.layers))*budget.BuildMemberBytes/4) {
			return
		}
		lower.isIncluded, b.isOpen = true, b.isOpen || lower.isOpen
		b.members = append(b.members, lower.members...)
		maps.Copy(b.holds, lower.holds)
		maps.Copy(b.layers, lower.layers)
		return
	}
	b.isOpen = b.isOpen || m.byFile[name] == nil
	for _, d := range m.byFile[name] {
		if d.Role == Whole && !added[d] && m.reserve(budget.BuildMemberBytes) {
			added[d] = true
			b.add(memberOf(d))
		}
	}
}

func memberOf(d *Document) *member {
	return &member{ID: d.ID, part: part{d.Key, wholeDocument}, document: d}
}

func (b *build) add(m *member) { b.members, b.holds[m.part] = append(b.members, m), true }

func (m *Model) generate(d *Document, b *build) {
	m.followAll(d, generating, &scope{members: b.members}, b)
	for i, l := range d.links {
		if l.rule == creates && m.reserve(budget.BuildMemberBytes) {
			b.add(&member{ID: krm.ID{APIVersion: "v1", Kind: l.kind, Name: l.name, Namespace: l.namespace}, part: part{d.Key, i}, document: d})
		}
	}
}

func (m *Model) transform(d *Document, b *build) {
	s := &scope{members: b.members}
	m.followAll(d, early, s, b)
	s = s.afterPatches()
	m.seen[d.Key] = append(m.seen[d.Key], s)
	for _, change := range []step{{namespace: d.layer.namespace}, {prefix: d.layer.prefix}, {suffix: d.layer.suffix}} {
		if change != (step{}) && m.reserve(len(s.members)*budget.BuildMemberBytes) {
			changed := make([]*member, len(s.members))
			for i, old := range s.members {
				changed[i] = old.after(change, d)
			}
			s = &scope{members: changed}
		}
	}
	m.followAll(d, late, s, b)
	b.members = slices.Clip(s.afterPatches().members)
}

// applyLoosely follows the links of a document that is in no build through all the resources that there are.
func (m *Model) applyLoosely(d *Document) {
	if m.everything == nil {
		m.everything = &scope{found: map[selection][]hit{}}
		isHeld := map[part]bool{}
		for _, b := range m.tops {
			m.everything.members = append(m.everything.members, b.members...)
			maps.Copy(isHeld, b.holds)
		}
		for _, other := range m.documents {
			if other.Role == Whole && !isHeld[part{other.Key, wholeDocument}] && m.reserve(budget.BuildMemberBytes) {
				m.everything.members = append(m.everything.members, memberOf(other))
			}
		}
	}
	for _, at := range []stage{generating, early, late} {
		m.followAll(d, at, m.everything, nil)
	}
}

// followAll records what the links of one stage select. b may be nil.
func (m *Model) followAll(d *Document, at stage, s *scope, b *build) {
	targets := map[int][]hit{}
	for i, l := range d.links {
		if l.stage != at || l.rule == creates {
			continue
		}
		if l.file == "" {
			targets[i] = m.follow(part{d.Key, i}, l, l, targets[l.target], s, b)
			continue
		}
		for _, used := range m.byFile[l.file] {
			for j, inner := range used.links {
				if used.Role == l.fileRole && inner.file == "" {
					m.follow(part{used.Key, j}, inner, l, targets[l.target], s, b)
				}
			}
		}
	}
}

// follow records what one link selects. use is the link that applies it, which is itself unless it stands in a file of its own.
func (m *Model) follow(at part, l, use link, targets []hit, s *scope, b *build) []hit {
	found := m.find(l.selection, s)
	m.hits[at] = append(m.hits[at], hits{b, found, use.hasTarget})
	if l.hasFields {
		m.patched[at] = append(m.patched[at], hits{build: b, members: found})
	}
	if !l.isPatch {
		return found
	}
	if !use.hasTarget {
		targets = found
	}
	if use.hasTarget && use.allowsNameChange && l.name != "" {
		l.sets.name, m.isNaming[at] = l.name, true
	}
	m.patched[at] = append(m.patched[at], hits{build: b, members: targets})
	m.noteContainers(l.containers, targets, b)
	if b == nil || !l.deletes && l.sets == (name{}) {
		return found
	}
	for _, h := range targets {
		if l.deletes {
			s.replace(h.member, nil)
		} else if m.reserve(budget.BuildMemberBytes) {
			s.replace(h.member, h.member.after(step{set: l.sets}, m.byKey[at.key]))
		}
	}
	return found
}

func (m *Model) find(wanted selection, s *scope) []hit {
	found, isKnown := s.found[wanted]
	if isKnown || wanted.rule == never || !m.reserve(budget.BuildMemberBytes) {
		return found
	}
	for _, candidate := range s.candidates(wanted) {
		if named, placed := m.patterns.match(wanted, candidate); named != nil {
			found = append(found, hit{candidate, named, placed})
		}
	}
	m.reserve(len(found) * budget.BuildMemberBytes / 4)
	if s.found != nil {
		s.found[wanted] = found
	}
	return found
}

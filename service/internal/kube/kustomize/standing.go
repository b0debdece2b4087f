package kustomize

import (
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/utils"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
)

// Standing is how far a document is from what a cluster will get.
type Standing struct {
	// Target is a resource that a patch applies to, if one is known.
	Target *krm.ID
	// IsUnlisted is whether it lies beside or below a kustomization, and none lists it. It may then be a patch that is switched off.
	IsUnlisted bool
	// IsBuilt is whether one lists its file.
	IsBuilt bool

	getsLabels, isNamespace bool
	// changes holds the keys of each patch and replacement that applies to it.
	changes map[part]map[string]bool
}

// Rewrites says whether a build may write under a key, wherever that stands, and whether it may replace all that is there.
func (s *Standing) Rewrites(key string) (isTouched, isReplaced bool) {
	for _, keys := range s.changes {
		replaces, touches := keys[key]
		isTouched, isReplaced = isTouched || touches, isReplaced || replaces
	}
	switch key {
	case yaml.NamespaceField:
		// A base leaves this to an overlay, which need not be in the folder.
		isTouched = isTouched || s.IsBuilt
	case yaml.NameField:
		// That is the name of a Namespace too.
		isTouched = isTouched || s.IsBuilt && s.isNamespace
	case "selector", "matchLabels":
		isTouched = isTouched || s.getsLabels
	}
	return isTouched, isReplaced
}

// Standings returns that of each document, by its key.
func (m *Model) Standings() (map[int]*Standing, error) {
	all, isListed := make(map[int]*Standing, len(m.documents)), map[string]bool{}
	for _, d := range m.documents {
		all[d.Key] = &Standing{}
		d.Named(func(name string, _ Role) { isListed[name] = true })
	}
	for _, d := range m.documents {
		s := all[d.Key]
		s.IsBuilt, s.isNamespace = isListed[d.File], memberOf(d).isNamespace()
		s.IsUnlisted = !s.IsBuilt && m.hasKustomizationAbove(d.File)
		if target := m.firstTarget(part{d.Key, 0}); target != nil && d.Role == Patch {
			s.Target = &target.ID
		}
		if d.layer.addsLabels {
			for _, scope := range m.seen[d.Key] {
				for _, member := range scope.members {
					all[member.part.key].getsLabels = true
				}
			}
		}
	}
	for at, uses := range m.patched {
		holder := m.byKey[at.key]
		for _, in := range uses {
			for _, h := range in.members {
				if in.build != nil || holder.mayBuild(h.member.document.File) {
					all[h.member.part.key].note(at, holder.links[at.item].keys)
				}
			}
			m.reserve(len(in.members) * budget.BuildMemberBytes / 4)
		}
	}
	return all, m.err
}

// mayBuild reports whether a file may be among those of a Flux Kustomization whose path leads to no kustomization.
// The top of its repository need not be that of the folder, so the last part of the path has to do.
func (d *Document) mayBuild(file string) bool {
	return IsFlux(d.ID) && (d.paths == nil || strings.Contains("/"+file, "/"+path.Base(d.paths[0].name)+"/"))
}

func (s *Standing) note(at part, keys map[string]bool) {
	if s.changes == nil {
		s.changes = map[part]map[string]bool{}
	}
	s.changes[at] = keys
}

func (m *Model) hasKustomizationAbove(file string) bool {
	for file != path.Dir(file) {
		file = path.Dir(file)
		if m.byFolder[file] != nil {
			return true
		}
	}
	return false
}

// keysOfPatch returns those that a strategic merge patch or a JSON Patch passes.
func keysOfPatch(patch *yaml.Node) map[string]bool {
	keys := map[string]bool{}
	for _, operation := range tree.Elements(patch) {
		// An element that is added leaves the others as they are.
		segments := keysOfPointer(text(operation, "path"))
		notePath(keys, segments, text(operation, "op") != "add" || len(segments) > 0 && !isIndex(segments[len(segments)-1]))
	}
	for key, value := range tree.Fields(patch) {
		if key == yaml.MetadataField {
			// The name only says what the patch is for.
			value = tree.Put(tree.OrEmpty(value), yaml.NameField, nil)
		}
		if key != yaml.APIVersionField && key != yaml.KindField {
			noteKeys(keys, key, value)
		}
	}
	if text(patch, "$patch") == "delete" {
		keys["spec"] = true
	}
	return keys
}

func noteKeys(keys map[string]bool, key string, value *yaml.Node) {
	keys[key] = keys[key] || tree.IsUnset(value) || tree.Get(value, "$patch") != nil
	for _, element := range tree.Elements(value) {
		noteKeys(keys, key, element)
	}
	for inner, value := range tree.Fields(value) {
		noteKeys(keys, inner, value)
	}
}

func keysOfFieldPaths(paths *yaml.Node) map[string]bool {
	keys := map[string]bool{}
	if len(tree.Elements(paths)) == 0 {
		keys[yaml.NameField] = true
	}
	for _, written := range tree.Elements(paths) {
		notePath(keys, utils.SmarterPathSplitter(tree.Text(written), "."), true)
	}
	return keys
}

func notePath(keys map[string]bool, segments []string, replaces bool) {
	segments = slices.DeleteFunc(segments, func(segment string) bool { return isIndex(segment) || segment == "*" || yaml.IsListIndex(segment) })
	for i, key := range segments {
		keys[key] = keys[key] || replaces && i == len(segments)-1
	}
}

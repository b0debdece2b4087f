package osm

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/tree"
)

const (
	defaultReposBase = "/repos"
	defaultProject   = "osm_admin"
)

// location is a folder in a repository.
type location struct {
	at field
	// repo is absolute and clean. inRepo is as the model spells it, since it becomes spec.path.
	repo, inRepo string
}

func (l location) folder() string { return path.Join(l.repo, l.inRepo) }

func readLocation(f field) location {
	f = f.required().withKeys("repo-path", "repos-base", "repo-name",
		"base-path", "project-name", "profile-type", "profile-name", "oka-type", "oka-name", "relative-path")
	repo := path.Join("/", join(readRepo(f)))
	inRepo := slices.Concat(readBase(f), readParts(f.get("relative-path").required(), innerPart))
	return location{at: f, repo: repo, inRepo: join(inRepo)}
}

// checkOwnFolder refuses a target that is a folder above the App's own, where other Apps lie.
// written is the target as it was before any variable was filled in.
func checkOwnFolder(target field, written *yaml.Node) {
	for _, key := range []string{"relative-path", "profile-name"} {
		f := target.get(key)
		switch depth := depthOf(f.node); {
		case f.isEmpty():
		case depth == 0:
			f.fail(`comes to ".", and so names no folder of the App's own; give it a folder's name`)
		case depth < depthOf(tree.Get(written, key)):
			f.fail(`has a variable that is empty or ".", and so names no folder of the App's own; give that variable a folder's name`)
		}
	}
}

// depthOf returns how many folders down a path leads. It is a string, or a list of them.
func depthOf(n *yaml.Node) int {
	if n == nil {
		return 0
	}
	depth := 0
	for _, element := range tree.Elements(n) {
		depth += depthOf(element)
	}
	for segment := range strings.SplitSeq(strings.ReplaceAll(tree.Spelling(n), `\`, "/"), "/") {
		// Windows drops the dots and spaces with which a name ends.
		if strings.Trim(segment, ". ") != "" {
			depth++
		}
	}
	return depth
}

func readRepo(f field) []string {
	switch {
	case has(f, "repo-path"):
		return readParts(f.get("repo-path"), part)
	case has(f, "repo-name"):
		return []string{cmp.Or(part(f.get("repos-base")), defaultReposBase), part(f.get("repo-name"))}
	}
	f.fail("needs repo-path or repo-name")
	return nil
}

func readBase(f field) []string {
	switch {
	case has(f, "base-path"):
		return readParts(f.get("base-path"), innerPart)
	case has(f, "profile-type") && has(f, "profile-name"):
		project := defaultProject
		if has(f, "project-name") {
			project = innerPart(f.get("project-name"))
		}
		profiles, _ := foldersOfType(innerPart(f.get("profile-type")))
		return []string{project, profiles, innerPart(f.get("profile-name"))}
	case has(f, "oka-type") && has(f, "oka-name"):
		_, packages := foldersOfType(innerPart(f.get("oka-type")))
		return []string{packages, innerPart(f.get("oka-name"))}
	}
	f.fail("needs base-path, or profile-type and profile-name, or oka-type and oka-name")
	return nil
}

func has(f field, key string) bool { return !f.get(key).isEmpty() }

// foldersOfType returns the folder that OSM keeps the profiles of a type in, and that of its packages (OKAs).
func foldersOfType(name string) (profiles, packages string) {
	switch name {
	case "controller", "infra-controller", "infra-controllers", "infra_controller", "infra_controllers":
		return "infra-controller-profiles", "infra-controllers"
	case "config", "infra-config", "infra-configs", "infra_config", "infra_configs":
		return "infra-config-profiles", "infra-configs"
	case "managed", "resources", "managed-resources", "managed_resources":
		return "managed-resources", "cloud-resources"
	case "cloud-resources", "cloud_resources":
		return name, "cloud-resources"
	case "app", "apps", "applications", "cnf", "cnfs", "nf", "nfs":
		return "app-profiles", "apps"
	}
	return name, name
}

// readParts reads a string, or a list of them.
func readParts(f field, read func(field) string) []string {
	if !tree.IsList(f.node) {
		return []string{read(f)}
	}
	var parts []string
	for _, element := range f.elements() {
		parts = append(parts, read(element))
	}
	return parts
}

func part(f field) string {
	text := f.text()
	switch {
	case goesUp(text):
		f.fail(`has a ".." segment, which could lead out of its folder`)
	case strings.Contains(text, "${"):
		_, rest, _ := strings.Cut(text, "${")
		name, _, _ := strings.Cut(rest, "}")
		f.fail("has the placeholder ${%s}, which no variable fills", f.r.shown(name))
	case strings.ContainsFunc(text, unicode.IsControl):
		f.fail("has a line break or another control character")
	default:
		f.warnIfUnfilled()
	}
	return text
}

// innerPart reads a part of the path inside a repository.
func innerPart(f field) string {
	text := part(f.required())
	if strings.HasPrefix(text, "/") {
		f.fail(`begins with "/"; it must be relative`)
	}
	return text
}

// goesUp reports whether a path has a ".." segment. A backslash parts segments too, as it does for a caller on Windows.
func goesUp(name string) bool {
	return slices.Contains(strings.Split(strings.ReplaceAll(name, `\`, "/"), "/"), "..")
}

func join(parts []string) string {
	var joined strings.Builder
	for i, text := range parts {
		if i > 0 && !strings.HasSuffix(parts[i-1], "/") {
			joined.WriteByte('/')
		}
		joined.WriteString(text)
	}
	return joined.String()
}

func liesInGit(name string) bool { return strings.Contains("/"+strings.ToLower(name)+"/", "/.git/") }

// locate returns an answer with the folders that the operation reads, writes and clears.
func locate(ksus []ksu, op operation) (*krmdv1.RenderAppResponse, error) {
	var sources, targets, cleared []string
	clearedBy := map[string]field{}
	for _, k := range ksus {
		folder := k.target.folder()
		if liesInGit(folder) {
			return nil, k.target.at.errorf(apierror.InvalidRequest, "lies in .git, which holds the repository's history")
		}
		targets = append(targets, folder)
		for _, p := range k.patterns {
			sources = append(sources, p.source.folder())
		}
		if op == create && !k.sync {
			continue
		}
		cleared = append(cleared, folder)
		clearedBy[folder] = k.target.at
	}
	for _, source := range sources {
		for folder := source; folder != "/"; folder = folder[:max(strings.LastIndexByte(folder, '/'), 1)] {
			if target, found := clearedBy[folder]; found {
				return nil, target.errorf(apierror.InvalidRequest, "holds the source of a pattern, and clearing it would delete the templates")
			}
		}
	}
	return &krmdv1.RenderAppResponse{Sources: sortedSet(sources), Targets: sortedSet(targets), Cleared: sortedSet(cleared)}, nil
}

func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

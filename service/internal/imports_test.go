// Package internal_test holds the rule of which package may use which.
package internal_test

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// knows lists, for each folder, the folders and packages that its code may import, beside its own and the three that know nothing.
// So the code on YAML cannot come to depend on Kubernetes, nor an action on files.
func knows() map[string][]string {
	return map[string][]string{
		"tree": nil, "fault": nil, "budget": nil,
		"yaml":      nil,
		"kube":      {"yaml"},
		"secrets":   {"yaml", "kube/krm"},
		"document":  {"yaml/syntax", "yaml/emit", "yaml/source", "kube/krm"},
		"pipeline":  {"yaml", "kube", "secrets", "document", "aerospike"},
		"osm":       {"yaml", "kube", "secrets", "document", "pipeline"},
		"versions":  {"yaml", "kube", "secrets"},
		"tosca":     {"yaml"},
		"aerospike": {"yaml", "kube/krm"},
	}
}

// packagesBelow returns the folders of this module under root that hold Go files, tests' data apart.
func packagesBelow(t *testing.T, root string) []string {
	t.Helper()
	var folders []string
	err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata", entry.Name() == "generate":
			return fs.SkipDir
		case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
			folders = append(folders, filepath.ToSlash(filepath.Dir(name)))
		}
		return nil
	})
	if err != nil || len(folders) == 0 {
		t.Fatalf("%s has no packages: %v", root, err)
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

func imports(t *testing.T, folder string) []string {
	t.Helper()
	pkg, err := build.ImportDir(folder, 0)
	if err != nil {
		t.Fatal(err)
	}
	return pkg.Imports
}

func TestEachFolderImportsOnlyWhatItKnows(t *testing.T) {
	for _, name := range packagesBelow(t, ".") {
		folder, _, _ := strings.Cut(name, "/")
		known, listed := knows()[folder]
		if !listed {
			t.Errorf("the folder %s is not in the table", folder)
		}
		known = append(known, folder, "tree", "fault", "budget")
		for _, path := range imports(t, name) {
			_, imported, ours := strings.Cut(path, "/service/internal/")
			holds := func(prefix string) bool { return strings.HasPrefix(imported+"/", prefix+"/") }
			if ours && !slices.ContainsFunc(known, holds) {
				t.Errorf("%s imports %s", name, imported)
			}
		}
	}
}

func TestTheThreePartsKeepApart(t *testing.T) {
	for _, rule := range []struct{ folders, forbidden []string }{
		{packagesBelow(t, ".."), []string{"/krmd/server", "/krmd/client", "net/http"}},
		{packagesBelow(t, "../../server/internal"), []string{"/krmd/client", "yaml"}},
		{[]string{"../../client"}, []string{"/krmd/server", "/krmd/service"}},
	} {
		for _, folder := range rule.folders {
			for _, path := range imports(t, folder) {
				if slices.ContainsFunc(rule.forbidden, func(part string) bool { return strings.Contains(path, part) }) {
					t.Errorf("%s imports %s", folder, path)
				}
			}
		}
	}
}

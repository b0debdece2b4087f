// Package internal_test holds the rule of which package may use which.
package internal_test

import (
	"go/build"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// floors lists the packages from the bottom up. Each may import those on its own floor and below.
// So actions, selectors and profiles cannot come to depend on files.
func floors() [][]string {
	return [][]string{
		{"tree", "fault", "budget", "slab", "yamltest"},
		{"keypath", "expr", "syntax", "emit", "schema"},
		{"source", "mask", "diff"},
		{"edit"},
		{"krm", "selector", "order", "profile", "aerospike", "tosca", "kube", "transform", "flux", "sops"},
		{"document"},
		{"pipeline", "app"},
	}
}

func imports(t *testing.T, folder string) []string {
	t.Helper()
	pkg, err := build.ImportDir(folder, 0)
	if err != nil {
		t.Fatal(err)
	}
	return pkg.Imports
}

func TestNoPackageImportsOneAboveIt(t *testing.T) {
	floorOf := map[string]int{}
	for floor, names := range floors() {
		for _, name := range names {
			floorOf[name] = floor
		}
	}
	entries, err := os.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		name := entry.Name()
		if !entry.IsDir() {
			continue
		}
		if _, listed := floorOf[name]; !listed {
			t.Errorf("the package %s is on no floor", name)
		}
		for _, path := range imports(t, name) {
			_, imported, ours := strings.Cut(path, "/service/internal/")
			// document holds no policy: of Kubernetes it knows only what identifies a resource.
			policy := name == "document" && floorOf[imported] >= floorOf["edit"] && imported != "krm"
			if ours && (floorOf[imported] > floorOf[name] || policy) {
				t.Errorf("%s imports %s", name, imported)
			}
		}
	}
}

func TestTheThreePartsKeepApart(t *testing.T) {
	for pattern, forbidden := range map[string][]string{
		"..":                      {"/krmd/server", "/krmd/client", "net/http"},
		"*":                       {"/krmd/server", "/krmd/client", "net/http"},
		"../../server/internal/*": {"/krmd/client", "yaml"},
		"../../client":            {"/krmd/server", "/krmd/service"},
	} {
		files, err := filepath.Glob(filepath.Join(pattern, "*.go"))
		if err != nil || len(files) == 0 {
			t.Fatalf("%s has no files: %v", pattern, err)
		}
		folders := map[string]bool{}
		for _, file := range files {
			folders[filepath.Dir(file)] = true
		}
		for folder := range folders {
			for _, path := range imports(t, folder) {
				for _, part := range forbidden {
					if strings.Contains(path, part) {
						t.Errorf("%s imports %s", folder, path)
					}
				}
			}
		}
	}
}

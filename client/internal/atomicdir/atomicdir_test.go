//go:build unix

package atomicdir

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestABadPlanChangesNothing(t *testing.T) {
	files := tree{
		"outside/o.yaml": "theirs", "root/a.yaml": "one", "root/sub/b.yaml": "two",
		"root/out": "-> ../outside", "root/in": "-> sub", "root/link.yaml": "-> ../outside/o.yaml",
	}
	for name, c := range map[string]struct {
		plan Plan
		want string
	}{
		"a name that is too long":      {Plan{Files: []File{write("new/"+strings.Repeat("n", 258), "one")}}, "too long"},
		"a file that is also a folder": {Plan{Files: []File{write("x.yaml", "one"), write("x.yaml/y.yaml", "two")}}, "x.yaml: it cannot be both"},
		"a file below a file":          {Plan{Files: []File{write("sub/b.yaml/y.yaml", "one")}}, "b.yaml: it cannot be both"},
		"a write over a folder":        {Plan{Files: []File{write("sub", "one")}}, "no regular file"},
		"a write over a link":          {Plan{Files: []File{write("link.yaml", "one")}}, "no regular file"},
		"one file by two names":        {Plan{Files: []File{write("sub/b.yaml", "x"), write("in/b.yaml", "y")}}, "twice"},
		"a write above the root":       {Plan{Files: []File{write("../outside/o.yaml", "one")}}, "lies outside"},
		"a write through a link":       {Plan{Files: []File{write("out/new.yaml", "one")}}, "lies outside"},
		"a removal through a link":     {Plan{Files: []File{{Name: "out/o.yaml", Remove: true}}}, "lies outside"},
		"clearing the root":            {Plan{Clear: []string{"sub/.."}}, "lies outside"},
		"clearing through a link":      {Plan{Clear: []string{"out/deeper"}}, "lies outside"},
		"clearing a link":              {Plan{Clear: []string{"out"}}, "not a folder"},
		"the name of the journal":      {Plan{Files: []File{write(journalName, "one")}}, "reserved"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := files.create(t)
			original := snapshot(t, dir)
			c.plan.Files = append([]File{write("a.yaml", "edited")}, c.plan.Files...)
			err := apply(t, filepath.Join(dir, "root"), c.plan, succeed)
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want an error with %q", err, c.want)
			}
			expectTree(t, "after the error", snapshot(t, dir), original)
		})
	}
}

func TestClearingRemovesALinkAndNotWhatItLeadsTo(t *testing.T) {
	dir := tree{"outside/o.yaml": "theirs", "root/app/out": "-> ../../outside"}.create(t)
	check(t, apply(t, filepath.Join(dir, "root"), Plan{Clear: []string{"app"}, Files: []File{write("app/out/o.yaml", "ours")}}, succeed))
	expectTree(t, "after clearing", readTree(t, dir), tree{
		"outside": "/", "outside/o.yaml": "theirs", "root": "/", "root/app": "/", "root/app/out": "/", "root/app/out/o.yaml": "ours",
	})
}

func TestAMissingRootIsMadeOnlyByARunThatSucceeds(t *testing.T) {
	dir := t.TempDir()
	root := filepath.Join(dir, "new", "out")
	if apply(t, root, Plan{Files: []File{write(strings.Repeat("n", 258), "one")}}, succeed) == nil {
		t.Error("a name of 258 bytes was accepted")
	}
	expectTree(t, "after the error", readTree(t, dir), tree{})
	check(t, apply(t, root, Plan{Files: []File{write("a.yaml", "one")}}, succeed))
	expectTree(t, "after the run", readTree(t, dir), tree{"new": "/", "new/out": "/", "new/out/a.yaml": "one"})
}

func TestAHardLinkIsNotSplit(t *testing.T) {
	root := tree{"a.yaml": "one"}.create(t)
	check(t, os.Link(filepath.Join(root, "a.yaml"), filepath.Join(root, "b.yaml")))
	err := apply(t, root, Plan{Files: []File{write("a.yaml", "two")}}, succeed)
	if err == nil || !strings.Contains(err.Error(), "a.yaml: it has 2 hard links") {
		t.Errorf("got %v, want a refusal that names a.yaml", err)
	}
	expectTree(t, "after the refusal", readTree(t, root), tree{"a.yaml": "one", "b.yaml": "one"})
}

func TestAReadOnlyFileIsNeitherReplacedNorRemoved(t *testing.T) {
	for name, c := range map[string]struct {
		plan    Plan
		refused bool
	}{
		"replaced":                     {Plan{Files: []File{write("app/a.yaml", "two")}}, true},
		"removed":                      {Plan{Files: []File{{Name: "app/a.yaml", Remove: true}}}, true},
		"cleared away":                 {Plan{Clear: []string{"app"}}, true},
		"replaced in a cleared folder": {Plan{Clear: []string{"app"}, Files: []File{write("app/a.yaml", "two")}}, true},
		"left as it is":                {Plan{Files: []File{write("app/a.yaml", "one"), write("app/b.yaml", "two")}}, false},
		"kept in a cleared folder":     {Plan{Clear: []string{"app"}, Files: []File{write("app/a.yaml", "one"), write("app/b.yaml", "two")}}, false},
	} {
		t.Run(name, func(t *testing.T) {
			root := tree{"app/a.yaml": "one"}.create(t)
			check(t, os.Chmod(filepath.Join(root, "app/a.yaml"), 0o444))
			original := snapshot(t, root)
			err := apply(t, root, c.plan, succeed)
			if !c.refused {
				check(t, err)
				expectTree(t, "after the run", readTree(t, root), tree{"app": "/", "app/a.yaml": "one", "app/b.yaml": "two"})
				return
			}
			if err == nil || !strings.Contains(err.Error(), "a.yaml: it is read-only") {
				t.Errorf("got %v, want a refusal that names a.yaml", err)
			}
			expectTree(t, "after the refusal", snapshot(t, root), original)
		})
	}
}

func TestClearingDeletesNothingThatGitIgnores(t *testing.T) {
	root := tree{".git": "/", ".gitignore": "local/\n/build\n", "app/a.yaml": "one", "app/local/key": "two", "build/app/local/b.yaml": "three"}.create(t)
	original := snapshot(t, root)
	err := apply(t, root, Plan{Clear: []string{"app"}}, succeed)
	if err == nil || !strings.Contains(err.Error(), "key: Git ignores it") {
		t.Errorf("got %v, want a refusal that names the file", err)
	}
	expectTree(t, "after the refusal", snapshot(t, root), original)
	// A file that the plan writes is the plan's own, and so is all of a folder that is ignored as a whole.
	check(t, apply(t, root, Plan{Clear: []string{"app", "build/app"}, Files: []File{write("app/local/key", "new")}}, succeed))
	expectTree(t, "after clearing", readTree(t, root), tree{
		".git": "/", ".gitignore": "local/\n/build\n", "app": "/", "app/local": "/", "app/local/key": "new", "build": "/",
	})
}

func TestPrivateContentIsNeverInAMoreOpenFile(t *testing.T) {
	plan := Plan{Files: []File{
		write("new.yaml", "secret", "open.yaml", "private.yaml"),
		write("open.yaml", "secret", "private.yaml"),
		{Name: "private.yaml", Remove: true},
	}}
	root := tree{"private.yaml": "secret", "open.yaml": "public"}.create(t)
	check(t, os.Chmod(filepath.Join(root, "private.yaml"), 0o600))
	check(t, apply(t, root, plan, func(op operation) error {
		for name, text := range readTree(t, root) {
			info, err := os.Stat(filepath.Join(root, name))
			check(t, err)
			if text == "secret" && info.Mode() != fs.FileMode(0o600) {
				t.Fatalf("before %v, %s has the mode %v", op, name, info.Mode())
			}
		}
		return nil
	}))
	expectTree(t, "after the move", readTree(t, root), tree{"new.yaml": "secret", "open.yaml": "secret"})
}

func TestRunsWaitOnlyForFoldersThatOverlap(t *testing.T) {
	for _, c := range []struct {
		first, second string
		waits         bool
	}{{"a", "a", true}, {"a", "a/inner", true}, {"a/inner", "a", true}, {"a", "link", true}, {"a", "b", false}} {
		t.Run(c.first+" and "+c.second, func(t *testing.T) {
			t.Parallel()
			dir := tree{"a/inner": "/", "b": "/", "link": "-> a"}.create(t)
			first, err := Open(t.Context(), filepath.Join(dir, c.first), nil, func(string, string) {})
			check(t, err)
			defer first.Close()
			// The second run says when it waits, and only that ends the first.
			waited := false
			second, err := Open(t.Context(), filepath.Join(dir, c.second), nil, func(string, string) {
				waited = true
				first.Close()
			})
			check(t, err)
			second.Close()
			if waited != c.waits {
				t.Errorf("waited is %v, want %v", waited, c.waits)
			}
		})
	}
}

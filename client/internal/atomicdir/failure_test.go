//go:build unix

package atomicdir

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// scenario is a plan with the folder before and after it. Each word of a text stands for a resource.
type scenario struct {
	before, after tree
	plan          Plan
	// resources must be in some visible file at every moment.
	resources []string
}

var scenarios = map[string]scenario{
	"edits": {
		before:    tree{"a.yaml": "one", "sub/b.yaml": "two", "gone.yaml": "three"},
		plan:      Plan{Files: []File{write("a.yaml", "one edited"), write("sub/b.yaml", "two edited"), {Name: "gone.yaml", Remove: true}}},
		after:     tree{"a.yaml": "one edited", "sub": "/", "sub/b.yaml": "two edited"},
		resources: []string{"one", "two"},
	},
	"a swap": {
		before:    tree{"a.yaml": "one", "sub/b.yaml": "two"},
		plan:      Plan{Files: []File{write("a.yaml", "two", "sub/b.yaml"), write("sub/b.yaml", "one", "a.yaml")}},
		after:     tree{"a.yaml": "two", "sub": "/", "sub/b.yaml": "one"},
		resources: []string{"one", "two"},
	},
	"a move to new folders": {
		before:    tree{"a.yaml": "one"},
		plan:      Plan{Files: []File{{Name: "a.yaml", Remove: true}, write("x/y/c.yaml", "one", "a.yaml")}},
		after:     tree{"x": "/", "x/y": "/", "x/y/c.yaml": "one"},
		resources: []string{"one"},
	},
	"a chain of moves": {
		before:    tree{"a.yaml": "one", "b.yaml": "two"},
		plan:      Plan{Files: []File{{Name: "a.yaml", Remove: true}, write("b.yaml", "one", "a.yaml"), write("c.yaml", "two", "b.yaml")}},
		after:     tree{"b.yaml": "one", "c.yaml": "two"},
		resources: []string{"one", "two"},
	},
	"links": {
		before: tree{"old": "-> a"},
		plan:   Plan{Files: []File{{Name: "old", Link: "b"}, {Name: "new", Link: "c"}}},
		after:  tree{"old": "-> b", "new": "-> c"},
	},
	"cleared folders": {
		before: tree{"app/old.yaml": "one", "app/sub/a.yaml": "two", "app/link": "-> /", "gone/b.yaml": "three"},
		plan:   Plan{Clear: []string{"app", "gone", "new"}, Files: []File{write("app/sub/a.yaml", "four"), write("new/c.yaml", "five")}},
		after:  tree{"app": "/", "app/sub": "/", "app/sub/a.yaml": "four", "new": "/", "new/c.yaml": "five"},
	},
}

// fileSystems lists the operations that each kind of file system lacks.
var fileSystems = map[string][]string{"full": nil, "renames only": {"link", "exchange"}}

// attempt is one run of a scenario, which is disturbed at one operation.
type attempt struct {
	scenario
	root string
	// original is the snapshot before the run.
	original tree
	// at is the number of the operation, and when describes it once the run has come to it.
	at    int
	when  string
	lacks []string
}

// run applies the plan, and calls disturb at the chosen operation and all later ones.
func (a *attempt) run(t *testing.T, disturb func(first bool) error) error {
	count := 0
	return apply(t, a.root, a.plan, func(op operation) error {
		if slices.Contains(a.lacks, op.verb) {
			return errors.ErrUnsupported
		}
		count++
		if count < a.at {
			return nil
		}
		if count == a.at {
			a.when = fmt.Sprintf("after a disturbance at operation %d, %v", count, op)
		}
		return disturb(count == a.at)
	})
}

// atEveryOperation calls try with a new folder for each operation, until a run ends before the chosen one.
func atEveryOperation(t *testing.T, s scenario, lacks []string, try func(*attempt)) {
	for at := 1; ; at++ {
		a := &attempt{scenario: s, root: s.before.create(t), at: at, lacks: lacks}
		a.original = snapshot(t, a.root)
		try(a)
		if a.when == "" {
			return
		}
	}
}

func inEveryScenario(t *testing.T, try func(*testing.T, *attempt)) {
	for name, s := range scenarios {
		for system, lacks := range fileSystems {
			t.Run(name+"/"+system, func(t *testing.T) {
				t.Parallel()
				atEveryOperation(t, s, lacks, func(a *attempt) { try(t, a) })
			})
		}
	}
}

func TestAFailureLeavesTheFolderAsItWas(t *testing.T) {
	inEveryScenario(t, func(t *testing.T, a *attempt) {
		err := a.run(t, func(first bool) error {
			if first {
				return syscall.EIO
			}
			return nil
		})
		if err != nil {
			expectTree(t, a.when, snapshot(t, a.root), a.original)
			if !errors.Is(err, syscall.EIO) {
				t.Fatalf("%s, the error hides its cause: %v", a.when, err)
			}
			return
		}
		// A failure while clearing up is no error, and the next run finishes the job.
		check(t, apply(t, a.root, Plan{}, succeed))
		expectTree(t, a.when, readTree(t, a.root), a.after)
	})
}

// To the folder, a process whose operations all fail from some point on is one that was killed there.
func TestACrashLosesNothingAndTheNextRunClearsUp(t *testing.T) {
	inEveryScenario(t, func(t *testing.T, a *attempt) {
		err := a.run(t, func(bool) error { return syscall.EIO })
		succeeded := err == nil
		// The runs that clear up crash too, each one change further on than the last.
		for allowed := 0; err != nil || allowed == 0; allowed++ {
			a.expectEveryResource(t)
			if allowed > 50 {
				t.Fatalf("%s, the folder cannot be cleared up: %v", a.when, err)
			}
			err = apply(t, a.root, Plan{}, crashAfterChanges(allowed))
		}
		got := readTree(t, a.root)
		if succeeded || maps.Equal(got, a.after) {
			expectTree(t, a.when, got, a.after)
		} else {
			expectTree(t, a.when, snapshot(t, a.root), a.original)
		}
	})
}

// Git never adds what is named .git, nor anything below a rule that ignores all.
func TestGitSeesNoTemporaryFileAtAnyMoment(t *testing.T) {
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			root := s.before.create(t)
			check(t, apply(t, root, s.plan, func(op operation) error {
				files := readTree(t, root)
				isHiding := func(dir string) bool { return files[filepath.Join(dir, ".gitignore")] == "*\n" }
				for name, text := range files {
					isUsers := text == "/" || text == s.before[name] && text != "" || text == s.after[name] && text != ""
					if !isUsers && filepath.Base(name) != ".git" && !slices.ContainsFunc(lineage(name), isHiding) {
						t.Fatalf("before %v, Git sees %s", op, name)
					}
				}
				return nil
			}))
		})
	}
}

// Each folder in testdata/release is what SIGKILL left of a run of the first release. The run swaps the
// resources of a.yaml and sub/b.yaml. The journal is stored under another name, so that no run finds it here.
func TestAJournalOfTheFirstReleaseIsRecovered(t *testing.T) {
	const one, two = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: one}\n", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: two}\n"
	before, after := tree{"a.yaml": one, "sub": "/", "sub/b.yaml": two}, tree{"a.yaml": two, "sub": "/", "sub/b.yaml": one}
	for phase, want := range map[string]tree{"preparing": before, "installing": before, "done": after} {
		t.Run(phase, func(t *testing.T) {
			root := t.TempDir()
			check(t, os.CopyFS(root, os.DirFS(filepath.Join("testdata", "release", phase))))
			check(t, os.Rename(filepath.Join(root, "journal"), filepath.Join(root, journalName)))
			check(t, apply(t, root, Plan{}, succeed))
			expectTree(t, "after clearing up", readTree(t, root), want)
		})
	}
}

func crashAfterChanges(allowed int) func(operation) error {
	return func(op operation) error {
		if slices.Contains([]string{"rename", "remove", "mark"}, op.verb) {
			allowed--
		}
		if allowed < 0 {
			return syscall.EIO
		}
		return nil
	}
}

func (a *attempt) expectEveryResource(t *testing.T) {
	t.Helper()
	files := readTree(t, a.root)
	var found []string
	for name, text := range files {
		if strings.HasSuffix(name, ".yaml") && !strings.Contains("/"+name, "/.") {
			found = append(found, strings.Fields(text)...)
		}
	}
	for _, resource := range a.resources {
		if !slices.Contains(found, resource) {
			t.Fatalf("%s, no visible file holds %q: %q", a.when, resource, files)
		}
	}
}

// A power cut keeps only what was synced. So nothing may be unsynced when the journal
// names the next phase, and nothing may change until the journal itself is synced.
func TestEachPhaseIsOnTheDiskBeforeTheNext(t *testing.T) {
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			unsynced := map[string]bool{}
			marks := 0
			check(t, apply(t, s.before.create(t), s.plan, func(op operation) error {
				switch op.verb {
				case "sync":
					delete(unsynced, op.name)
				case "write":
					unsynced[op.name] = true
				case "mark":
					if len(unsynced) > 0 {
						t.Errorf("phase %d begins before %v is synced", marks+1, unsynced)
					}
					unsynced[op.name] = true
					marks++
				case "create", "mkdir", "link", "rename", "exchange", "remove":
					if unsynced[filepath.Join(journalName, journalFile)] {
						t.Errorf("%v comes before the journal is synced", op)
					}
					unsynced[filepath.Dir(op.name)] = true
					if op.to != "" {
						unsynced[filepath.Dir(op.to)] = true
					}
				}
				return nil
			}))
			if marks != 2 {
				t.Errorf("the journal named %d phases after the first, want 2", marks)
			}
		})
	}
}

func TestASaveAtAnyMomentIsKept(t *testing.T) {
	d, err := openDisk(tree{"a": "one", "b": "two"}.create(t))
	check(t, err)
	defer d.Close()
	if err := d.Exchange("a", "b"); errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		t.Skip("this file system cannot exchange files, so a save between the last check and the rename is lost")
	}
	saves := map[string]func(path string) error{
		"in place": func(path string) error { return os.WriteFile(path, []byte("saved"), 0o644) },
		"by rename": func(path string) error {
			return cmp.Or(os.WriteFile(path+"~", []byte("saved"), 0o644), os.Rename(path+"~", path))
		},
	}
	s := scenario{
		before: tree{"edited.yaml": "one", "gone.yaml": "two"},
		plan: Plan{Files: []File{
			{Name: "edited.yaml", Data: []byte("two"), Before: VersionOf([]byte("one")), Sources: []string{"gone.yaml"}},
			{Name: "new.yaml", Data: []byte("one"), Before: Absent, Sources: []string{"edited.yaml"}},
			{Name: "gone.yaml", Remove: true, Before: VersionOf([]byte("two"))},
		}},
	}
	for how, save := range saves {
		for _, file := range s.plan.Files {
			t.Run(how+"/"+file.Name, func(t *testing.T) {
				t.Parallel()
				atEveryOperation(t, s, nil, func(a *attempt) {
					err := a.run(t, func(first bool) error {
						if first {
							check(t, save(filepath.Join(a.root, file.Name)))
						}
						return nil
					})
					got := readTree(t, a.root)
					if a.when != "" && got[file.Name] != "saved" {
						t.Fatalf("%s, the save is lost: %q", a.when, got)
					}
					if err == nil {
						return
					}
					want := maps.Clone(s.before)
					want[file.Name] = "saved"
					expectTree(t, a.when, got, want)
					if !strings.Contains(err.Error(), file.Name) {
						t.Fatalf("%s, the error does not name the file: %v", a.when, err)
					}
				})
			})
		}
	}
}

func TestASignalIsHeldUntilTheFolderIsConsistent(t *testing.T) {
	for _, sent := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(sent.String(), func(t *testing.T) {
			if signal.Ignored(sent) {
				t.Skip("the tests were started with this signal ignored")
			}
			s := scenarios["a swap"]
			root := s.before.create(t)
			original := snapshot(t, root)
			// Each operation is slowed down, so that the signal has many chances to arrive.
			err := apply(t, root, s.plan, func(op operation) error {
				if op.verb == "exchange" {
					check(t, syscall.Kill(os.Getpid(), sent))
				}
				time.Sleep(2 * time.Millisecond)
				return nil
			})
			if err == nil {
				expectTree(t, "after a signal that came late", readTree(t, root), s.after)
				return
			}
			expectTree(t, "after the signal", snapshot(t, root), original)
			if !strings.Contains(err.Error(), sent.String()) {
				t.Errorf("the error does not name the signal: %v", err)
			}
		})
	}
}

// crashWhileInstalling stops the plan once its first file is in place.
func crashWhileInstalling(t *testing.T, s scenario) string {
	root := s.before.create(t)
	installs := 0
	err := apply(t, root, s.plan, func(op operation) error {
		if op.verb == "exchange" {
			installs++
		}
		if installs > 1 {
			return syscall.EIO
		}
		return nil
	})
	if err == nil {
		t.Fatal("the run did not crash")
	}
	return root
}

func TestAnEditAfterACrashIsKept(t *testing.T) {
	root := crashWhileInstalling(t, scenarios["edits"])
	check(t, os.WriteFile(filepath.Join(root, "a.yaml"), []byte("saved"), 0o644))
	check(t, apply(t, root, Plan{}, succeed))
	expectTree(t, "after clearing up", readTree(t, root), tree{"a.yaml": "saved", "sub": "/", "sub/b.yaml": "two", "gone.yaml": "three"})
}

func TestAMoveIsNotUndoneOnceItsFilesWereEdited(t *testing.T) {
	root := crashWhileInstalling(t, scenarios["a swap"])
	// The user sees "two" in both files, and deletes the copy that an undo would rely on.
	check(t, os.WriteFile(filepath.Join(root, "sub/b.yaml"), nil, 0o644))
	edited := snapshot(t, root)
	err := apply(t, root, Plan{}, succeed)
	if err == nil || !strings.Contains(err.Error(), "b.yaml: it was changed after") {
		t.Errorf("got %v, want a refusal that names b.yaml", err)
	}
	expectTree(t, "after the refusal", snapshot(t, root), edited)
}

func TestARunInAnInnerFolderClearsUpAfterAnOuterOne(t *testing.T) {
	root := crashWhileInstalling(t, scenarios["a swap"])
	check(t, apply(t, filepath.Join(root, "sub"), Plan{}, succeed))
	expectTree(t, "after clearing up", readTree(t, root), tree{"a.yaml": "one", "sub": "/", "sub/b.yaml": "two"})
}

//go:build unix

package cli_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/krmd/krmd/tests/internal/harness"
)

func configMap(name string) string {
	return fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: %s\n", name)
}

func createFolder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		harness.Check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		harness.Check(t, os.WriteFile(path, []byte(text), 0o644))
	}
	return dir
}

// readFolder returns the text of every file, hidden or not.
func readFolder(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	harness.Check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	}))
	return files
}

// command prepares krmctl to run in dir, and returns where both its outputs go.
func command(t *testing.T, dir string, args ...string) (*exec.Cmd, *bytes.Buffer) {
	output := &bytes.Buffer{}
	cmd := exec.CommandContext(t.Context(), programs.Path("krmctl"), args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	cmd.Stdout, cmd.Stderr = output, output
	return cmd, output
}

// shuffle is a run in which pairs of files swap their resources, and other resources leave for a new folder.
type shuffle struct {
	before, after map[string]string
	pipeline      string
}

func newShuffle(t *testing.T) shuffle {
	s := shuffle{before: map[string]string{}, after: map[string]string{}}
	pipeline := "apiVersion: krmd/v1\nkind: Pipeline\nsteps:\n- patch:\n    edits:\n"
	move := func(from, to string) {
		name := fmt.Sprint("r", len(s.before))
		s.before[from] = configMap(name)
		s.after[to] = configMap(name)
		pipeline += fmt.Sprintf("    - {selector: {name: %s}, setFilename: {filename: %s}}\n", name, to)
	}
	for i := range 6 {
		left, right := fmt.Sprintf("%d.yaml", i), fmt.Sprintf("sub/%d.yaml", i)
		move(left, right)
		move(right, left)
		move(fmt.Sprintf("%d-leaves.yaml", i), fmt.Sprintf("new/%d.yaml", i))
	}
	s.pipeline = filepath.Join(createFolder(t, map[string]string{"p.yaml": pipeline}), "p.yaml")
	return s
}

// interrupt runs the shuffle in a new folder, and sends a signal while it writes. The run's
// progress is measured by the names that have come and gone, so the machine's speed does not matter.
func (s shuffle) interrupt(t *testing.T, signal syscall.Signal, progress int) (dir string, _ *os.ProcessState) {
	dir = createFolder(t, s.before)
	cmd, _ := command(t, dir, "run", "-f", s.pipeline, "-i", ".")
	seen := map[string]bool{}
	harness.Check(t, cmd.Start())
	ended := make(chan struct{}, 1)
	go func() {
		_ = cmd.Wait() // How it ended is in its state.
		ended <- struct{}{}
	}()
	for len(ended) == 0 {
		// The pattern is valid, and a folder that cannot be read is only passed over.
		temporary, _ := filepath.Glob(filepath.Join(dir, "*krmctl-*", "krmctl-*"))
		for _, name := range temporary {
			seen[name] = true
		}
		gone := len(seen) - len(temporary)
		if len(seen)+gone > progress {
			_ = cmd.Process.Signal(signal) // It may have just ended.
			break
		}
		time.Sleep(20 * time.Microsecond)
	}
	<-ended
	return dir, cmd.ProcessState
}

// shuffleProgress is how often a name comes or goes in the top folder's work folders: three names for each of six rounds.
const shuffleProgress = 2 * 3 * 6

func TestAKilledRunLosesNoResource(t *testing.T) {
	s := newShuffle(t)
	halfWritten := 0
	for round := range 24 {
		dir, _ := s.interrupt(t, syscall.SIGKILL, rand.IntN(shuffleProgress))
		files := readFolder(t, dir)
		if !maps.Equal(files, s.before) && !maps.Equal(files, s.after) {
			halfWritten++
		}
		visible := maps.Clone(files)
		maps.DeleteFunc(visible, func(name, _ string) bool { return strings.Contains("/"+name, "/.") })
		texts := slices.Collect(maps.Values(visible))
		for _, resource := range s.before {
			if !slices.Contains(texts, resource) {
				t.Fatalf("no visible file holds %q: %q", resource, files)
			}
		}
		// The next run may name only a file that the killed one had already taken away.
		path := []string{".", "0-leaves.yaml"}[round%2]
		next, output := command(t, dir, "sort", "-i", path)
		err := next.Run()
		cleared := readFolder(t, dir)
		pathIsGone := path != "." && cleared[path] == ""
		if err != nil && !pathIsGone {
			t.Fatalf("the next run ended with %v: %s", err, output)
		}
		if !maps.Equal(cleared, s.before) && !maps.Equal(cleared, s.after) {
			t.Fatalf("the next run turned %q into %q", files, cleared)
		}
	}
	t.Logf("%d runs were killed while writing", halfWritten)
	if halfWritten == 0 {
		t.Error("no run was killed while writing, so nothing was tested")
	}
}

func TestASignalLeavesAllOrNothing(t *testing.T) {
	s := newShuffle(t)
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		for range 3 {
			dir, ended := s.interrupt(t, signal, rand.IntN(shuffleProgress))
			// Any other end than an error means that the signal came when all was in place.
			want := s.after
			if ended.ExitCode() == 2 {
				want = s.before
			}
			got := readFolder(t, dir)
			if !maps.Equal(got, want) {
				t.Fatalf("after %v, the run ended with %v and left %q", signal, ended, got)
			}
		}
	}
}

func TestRunsAtOnceKeepEveryEdit(t *testing.T) {
	dir := createFolder(t, map[string]string{"a.yaml": configMap("a"), "sub/b.yaml": configMap("b")})
	paths := slices.Repeat([]string{".", "sub", "sub/b.yaml"}, 3)
	outputs := map[*exec.Cmd]*bytes.Buffer{}
	for i, path := range paths {
		cmd, output := command(t, dir, "patch", "--upsert", fmt.Sprintf("data.run%d=done", i), "-i", path)
		harness.Check(t, cmd.Start())
		outputs[cmd] = output
	}
	for cmd, output := range outputs {
		if err := cmd.Wait(); err != nil {
			t.Errorf("%v ended with %v: %s", cmd.Args, err, output)
		}
	}
	files := readFolder(t, dir)
	if len(files) != 2 || strings.Count(files["a.yaml"], "done") != 3 || strings.Count(files["sub/b.yaml"], "done") != len(paths) {
		t.Errorf("the runs left %q", files)
	}
}

func TestASaveAfterTheReadFailsTheRun(t *testing.T) {
	dir := createFolder(t, map[string]string{"a.yaml": configMap("a"), "b.yaml": configMap("b")})
	// The run reads this pipe after the two files, and waits there while one of them is saved.
	pipe := filepath.Join(dir, "pipe")
	harness.Check(t, syscall.Mkfifo(pipe, 0o600))
	cmd, output := command(t, dir, "patch", "--upsert", "data.k=v", "-i", "a.yaml", "b.yaml", "pipe")
	harness.Check(t, cmd.Start())
	var writer *os.File
	harness.Check(t, harness.Eventually(func() (err error) {
		writer, err = os.OpenFile(pipe, os.O_WRONLY|syscall.O_NONBLOCK, 0)
		return err
	}))
	harness.Check(t, os.WriteFile(filepath.Join(dir, "b.yaml"), []byte(configMap("saved")), 0o644))
	harness.Check(t, writer.Close())
	err := cmd.Wait()
	if err == nil || !strings.HasPrefix(output.String(), "b.yaml: it was changed by something else") {
		t.Errorf("the run ended with %v: %s", err, output)
	}
	harness.Check(t, os.Remove(pipe))
	files := readFolder(t, dir)
	if !maps.Equal(files, map[string]string{"a.yaml": configMap("a"), "b.yaml": configMap("saved")}) {
		t.Errorf("the run left %q", files)
	}
}

func TestNamesReachTheTerminalAsText(t *testing.T) {
	// As YAML and as Go spell them: an escape sequence, line breaks, a C1 control and a change of direction.
	const spelt = `\x1b[2J\r\n\u009b\u202e`
	const raw = "\x1b[2J\r\n\u009b\u202e"
	dir := createFolder(t, map[string]string{
		"names/a.yaml":              fmt.Sprintf("apiVersion: v1\nkind: \"K%s\"\nmetadata: {name: \"n%[1]s\"}\n", spelt),
		"files/" + raw + ".yaml":    configMap("a"),
		"skipped/a.yaml":            configMap("a"),
		"skipped/" + raw + ".yaml":  "kind: A\n",
		"unparsed/" + raw + ".yaml": configMap("["),
	})
	for name, args := range map[string][]string{
		"a resource in an error":    {"patch", "--update", "a.b=1", "names"},
		"a file in an error":        {"sort", "unparsed"},
		"a file in a warning":       {"sort", "--check", "skipped"},
		"a file that --check lists": {"patch", "--upsert", "data.a=1", "--check", "files"},
		"a file that is missing":    {"sort", raw},
		"a file that is refused":    {"patch", "--set-filename", raw + strings.Repeat("n", 258), "-i", "files"},
	} {
		t.Run(name, func(t *testing.T) {
			cmd, output := command(t, dir, args...)
			_ = cmd.Run() // Only what it prints matters.
			line := strings.TrimSuffix(output.String(), "\n")
			if strings.ContainsAny(line, "\x1b\r\n\u009b\u202e") || !strings.Contains(line, spelt) {
				t.Errorf("krmctl printed %q, want one line with %s", output, spelt)
			}
		})
	}
}

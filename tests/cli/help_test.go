//go:build unix

package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/krmd/krmd/tests/internal/harness"
)

func helpOn(t *testing.T, words ...string) string {
	t.Helper()
	page, err := exec.Command(programs.Path("krmctl"), append([]string{"help"}, words...)...).Output()
	harness.Check(t, err)
	return string(page)
}

func firstGroups(pattern, text string) []string {
	var found []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// commandNames returns the commands that the first page lists in its groups.
func commandNames(t *testing.T) []string {
	t.Helper()
	_, groups, _ := strings.Cut(helpOn(t), "\nEdit:\n")
	groups, _, _ = strings.Cut(groups, "\nShells:\n")
	names := firstGroups(`(?m)^  ([a-z-]+)  `, groups)
	if len(names) < 20 {
		t.Fatalf("the first page lists only %q", names)
	}
	return names
}

func flagsOn(page string) []string { return firstGroups(`(?m)^  (?:-\w,|   ) --([a-z-]+)`, page) }

// shell returns a command line that is to run in dir, and can call krmctl.
func shell(dir, line string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir = dir
	cmd.Env = []string{"PATH=" + string(programs) + ":" + os.Getenv("PATH"), "HOME=" + dir, "XDG_CONFIG_HOME=" + filepath.Join(dir, ".config"), "GORACE=atexit_sleep_ms=0"}
	return cmd
}

func TestOnlyTheTopicShowsTheServersFlags(t *testing.T) {
	serverFlags := flagsOn(helpOn(t, "server"))
	if len(serverFlags) != 7 {
		t.Errorf("the topic has the flags %q", serverFlags)
	}
	for _, name := range append(commandNames(t), "completion") {
		page := helpOn(t, name)
		if strings.Contains(page, "--tls") || strings.Contains(page, "[=") {
			t.Errorf("the page of %s has clutter:\n%s", name, page)
		}
	}
}

// An example is a line that starts with $, and its output up to an empty line. One of cat creates the file that it shows.
func TestTheExamplesOfTheTopics(t *testing.T) {
	example := regexp.MustCompile(`(?m)^  \$ (.*)\n((?:  .*\n)*)`)
	for _, topic := range []string{"paths", "selectors", "values"} {
		dir := t.TempDir()
		examples := example.FindAllStringSubmatch(helpOn(t, topic), -1)
		if len(examples) < 4 {
			t.Errorf("%s has only %d examples", topic, len(examples))
		}
		for _, match := range examples {
			line := match[1]
			want := strings.ReplaceAll("\n"+match[2], "\n  ", "\n")[1:]
			if name, isFile := strings.CutPrefix(line, "cat "); isFile {
				path := filepath.Join(dir, name)
				harness.Check(t, os.MkdirAll(filepath.Dir(path), 0o755))
				harness.Check(t, os.WriteFile(path, []byte(want), 0o644))
			}
			if got, err := shell(dir, line).CombinedOutput(); err != nil || string(got) != want {
				t.Errorf("%s: %v\n%s\nwant:\n%s", line, err, got, want)
			}
		}
	}
}

func TestAServersFlagWithoutAServerIsAWarning(t *testing.T) {
	dir := createFolder(t, map[string]string{"a.yaml": configMap("a")})
	got, err := shell(dir, "krmctl get --tls kind a.yaml").CombinedOutput()
	if want := "warning: --tls does nothing without --server\nConfigMap\n"; err != nil || string(got) != want {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}

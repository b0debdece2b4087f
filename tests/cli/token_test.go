package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/krmd/krmd/tests/internal/harness"
)

func TestAMissingTokenIsNotBlamedOnAFile(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"tokens":        "t0ken\n",
		"pipeline.yaml": "apiVersion: krmd/v1\nkind: Pipeline\nsteps:\n- sort: {}\n",
		"a.yaml":        "apiVersion: v1\nkind: A\n",
	} {
		harness.Check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	server := programs.Serve(t, "--token-file="+filepath.Join(dir, "tokens"))
	command := exec.Command(programs.Path("krmctl"), "run", "--pipeline", "pipeline.yaml", "a.yaml", "--server", server.GRPC)
	command.Dir = dir
	output, err := command.CombinedOutput()
	message := string(output)
	if err == nil || !strings.HasPrefix(message, "krmctl: ") || !strings.Contains(message, "token") || strings.Contains(message, ".yaml") {
		t.Errorf("got %v: %s", err, message)
	}
}

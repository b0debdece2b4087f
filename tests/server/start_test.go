package server_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/tests/internal/harness"
)

func TestBadConfigurationStopsTheStart(t *testing.T) {
	t.Parallel()
	id := harness.NewIdentity(t, t.TempDir())
	admitting := func(steps string) []string {
		return []string{"--admission-addr=127.0.0.1:0", "--tls-cert=" + id.Cert, "--tls-key=" + id.Key, "--admission-pipeline=" + writeFile(t, pipelineHeader+steps)}
	}
	for want, args := range map[string][]string{
		"unknown flag: --prot":                  {"--prot=1"},
		"KRMD_MAX_REQUEST_BYTES: expected":      {"KRMD_MAX_REQUEST_BYTES=lots"},
		"--max-depth must be more than zero":    {"--max-depth=0"},
		"--log-format must be json or text":     {"--log-format=xml"},
		"--grpc-addr: listen tcp":               {"--grpc-addr=" + programs.Serve(t).GRPC},
		"must be given together":                {"--tls-cert=" + id.Cert},
		"a client CA needs a TLS certificate":   {"--tls-client-ca=" + id.Cert},
		"holds no token":                        {"--token-file=" + writeFile(t, "# none\n")},
		"must be aerospike or aerospike-4":      {"KRMD_ADMISSION_PROFILE=aerospike-5"},
		"--admission-profile needs":             {"--admission-profile=aerospike-4"},
		"--admission-addr needs":                {"--admission-addr=127.0.0.1:0"},
		"file:6: step 1: it adds or removes":    admitting("- sort: {}\n- configMap: {name: a}\n"),
		"file:5: step 0: it adds or removes":    admitting("- filter: {keep: {}}\n"),
		`file:5: step 0: edit 0: the path "a["`: admitting("- patch: {edits: [{reject: {path: 'a['}}]}\n"),
	} {
		if s, err := programs.Start(args...); err == nil {
			t.Errorf("%v started, and ended with %v", args, s.Stop(sigterm))
		} else if !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "exit status 1") {
			t.Errorf("%v: got %v, want %q", args, err, want)
		}
	}
}

func TestFlagsWinOverVariables(t *testing.T) {
	t.Parallel()
	s := programs.Serve(t, "KRMD_MAX_EDITS=1", "KRMD_MAX_DEPTH=1", "--max-depth=9")
	send := patchers(t, s)["rest"]
	_, err := send(patch(configMap, client.Upsert("a", 1)))
	harness.Check(t, err)
	_, err = send(patch(configMap, client.Upsert("a", 1), client.Upsert("a", 2)))
	wantReason(t, err, apierror.LimitExceeded, "max-edits")
}

func TestVersion(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"krmd", "krmctl"} {
		output, err := exec.Command(programs.Path(name), "--version").Output()
		if fields := strings.Fields(string(output)); err != nil || len(fields) != 2 || fields[0] != name {
			t.Errorf("%s --version: %v %q", name, err, output)
		}
	}
}

func TestTheManualHasEveryFlag(t *testing.T) {
	t.Parallel()
	help, err := exec.Command(programs.Path("krmd"), "--help").Output()
	manual, readErr := os.ReadFile("../../docs/operations.md")
	flags := regexp.MustCompile(`(?m)^ +(--[a-z-]+) [a-z]`).FindAllSubmatch(help, -1)
	if len(flags) == 0 || readErr != nil {
		t.Fatal("no flags or no manual:", err, readErr)
	}
	for _, flag := range flags {
		if !strings.Contains(string(manual), "`"+string(flag[1])+"`") {
			t.Errorf("the manual lacks %s", flag[1])
		}
	}
}

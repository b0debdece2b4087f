// Package cli_test runs the scripts in testdata against krmctl, once in process and once with a server.
package cli_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"google.golang.org/grpc"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/tests/internal/harness"
)

var programs harness.Programs

func TestMain(m *testing.M) { harness.Main(m, &programs) }

func TestScripts(t *testing.T) {
	for name, flags := range map[string][]string{"local": nil, "remote": {"--server", programs.Serve(t).GRPC}} {
		t.Run(name, func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Dir: "testdata",
				Setup: func(env *testscript.Env) error {
					env.Setenv("GORACE", "atexit_sleep_ms=0")
					return nil
				},
				Cmds: map[string]func(*testscript.TestScript, bool, []string){
					"krmctl": func(ts *testscript.TestScript, _ bool, args []string) { krmctl(ts, "0", append(args, flags...)) },
					"exits": func(ts *testscript.TestScript, _ bool, args []string) {
						krmctl(ts, args[0], append(args[1:], flags...))
					},
					"stat": stat,
					"zip":  zipFolder,
				},
			})
		})
	}
}

func krmctl(ts *testscript.TestScript, wantCode string, args []string) {
	err, code := ts.Exec(programs.Path("krmctl"), args...), 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != wantCode {
		ts.Fatalf("krmctl exited with %d, want %s", code, wantCode)
	}
}

// stat prints a file's mode and the time of its last change.
func stat(ts *testscript.TestScript, _ bool, args []string) {
	info, err := os.Stat(ts.MkAbs(args[0]))
	ts.Check(err)
	_, err = fmt.Fprintln(ts.Stdout(), info.Mode(), info.ModTime().UnixNano())
	ts.Check(err)
}

// zipFolder packs a folder into a zip file.
func zipFolder(ts *testscript.TestScript, _ bool, args []string) {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	ts.Check(w.AddFS(os.DirFS(ts.MkAbs(args[0]))))
	ts.Check(w.Close())
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), data.Bytes(), 0o600))
}

// serveStandIn serves in the place of krmd until the test ends, and returns its address.
func serveStandIn(t *testing.T, standIn krmdv1.KRMServiceServer) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	harness.Check(t, err)
	server := grpc.NewServer()
	krmdv1.RegisterKRMServiceServer(server, standIn)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	return listener.Addr().String()
}

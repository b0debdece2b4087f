// Package harness builds krmd and krmctl, and runs them as real processes on loopback.
package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Programs is a folder with the built programs.
type Programs string

// Build builds both programs, with the race detector if the caller has it. Remove the folder after use.
func Build() (Programs, error) {
	dir, err := os.MkdirTemp("", "krmd-test-")
	if err != nil {
		return "", err
	}
	args := []string{"build", "-o", dir}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "-race" {
				args = append(args, "-race")
			}
		}
	}
	const module = "github.com/krmd/krmd"
	args = append(args, module+"/server/cmd/krmd", module+"/client/cmd/krmctl")
	if output, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return Programs(dir), nil
}

// Path returns the path of a program.
func (p Programs) Path(name string) string { return filepath.Join(string(p), name) }

// Server is a running krmd.
type Server struct {
	// These are its addresses, as host:port.
	HTTP, GRPC, Admission, Pprof string

	Process *os.Process
	exited  chan struct{}
	exit    error
	mu      sync.Mutex
	log     bytes.Buffer
}

// Start starts krmd on free ports. An argument such as NAME=value sets an environment variable.
func (p Programs) Start(args ...string) (*Server, error) {
	cmd := exec.Command(p.Path("krmd"), "--http-addr=127.0.0.1:0", "--grpc-addr=127.0.0.1:0")
	cmd.Env = []string{"GORACE=atexit_sleep_ms=0"}
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") {
			cmd.Args = append(cmd.Args, arg)
		} else {
			cmd.Env = append(cmd.Env, arg)
		}
	}
	s := &Server{exited: make(chan struct{})}
	cmd.Stderr = logWriter{s}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	s.Process = cmd.Process
	go func() {
		s.exit = cmd.Wait()
		close(s.exited)
	}()
	err := Eventually(func() error {
		for line := range strings.Lines(s.Log()) {
			if strings.Contains(line, `"msg":"serving"`) {
				return json.Unmarshal([]byte(line), s)
			}
		}
		select {
		case <-s.exited:
			return nil
		default:
			return errors.New("krmd is not serving")
		}
	})
	if err != nil || s.HTTP == "" {
		return nil, fmt.Errorf("krmd did not start (%w): %s", errors.Join(err, s.Stop(os.Kill)), s.Log())
	}
	return s, nil
}

type logWriter struct{ *Server }

func (w logWriter) Write(text []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.log.Write(text)
}

// Log returns what the server has written to standard error.
func (s *Server) Log() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.String()
}

// Stop sends a signal and returns how the process exited.
func (s *Server) Stop(signal os.Signal) error {
	_ = s.Process.Signal(signal) // This fails if the process has exited already.
	kill := time.AfterFunc(time.Minute, func() { _ = s.Process.Kill() })
	defer kill.Stop()
	<-s.exited
	return s.exit
}

// Memory returns a figure of Linux's process status in bytes: VmRSS now, or VmHWM at its peak.
func (s *Server) Memory(figure string) (int, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Process.Pid))
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(status), figure+":")
	number, _, _ := strings.Cut(rest, "kB")
	kilobytes, err := strconv.Atoi(strings.TrimSpace(number))
	return kilobytes << 10, err
}

// Eventually tries check until it passes, for a minute at most.
func Eventually(check func() error) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond) {
		if err := check(); err == nil || ctx.Err() != nil {
			return err
		}
		time.Sleep(pause)
	}
}

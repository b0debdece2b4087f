package server_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/status"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/tests/internal/harness"
)

func callGRPC(target string, options ...client.Option) error {
	c, err := client.Dial(target, append(options, client.WithAttempts(1))...)
	if err != nil {
		return err
	}
	_, err = c.Patch(context.Background(), patch(configMap, noEdit()))
	return errors.Join(err, c.Close())
}

func callHTTPS(with *http.Client, url, body string) error {
	reply, err := harness.Fetch(with, "https://"+url, append([]byte(nil), body...))
	if err != nil {
		return err
	}
	return refusalOf(reply)
}

func TestTokensGuardAllButHealthAndRotate(t *testing.T) {
	t.Parallel()
	file := writeFile(t, "# rotated monthly\r\nold\r\n\r\nnew\r\n")
	s := programs.Serve(t, "--token-file="+file)
	callREST := func(header string) error {
		return refusalOf(s.Post(t, "/v1/sort", `{"resourceList": ""}`, "Authorization", header))
	}
	for _, token := range []string{"old", "new"} {
		harness.Check(t, errors.Join(callGRPC(s.GRPC, client.WithToken(token)), callREST("bearer "+token)))
	}
	for _, token := range []string{"", "ol", "older", "# rotated monthly"} {
		wantReason(t, callGRPC(s.GRPC, client.WithToken(token)), apierror.Unauthenticated)
		wantReason(t, callREST("Bearer "+token), apierror.Unauthenticated)
	}
	wantReason(t, callREST("Basic old"), apierror.Unauthenticated)
	for route, want := range map[string]int{"/healthz": 200, "/readyz": 200, "/metrics": 401, "/openapi.json": 401} {
		if got := s.Get(t, route).Status; got != want {
			t.Errorf("%s: HTTP %d, want %d", route, got, want)
		}
	}
	wantHealth(t, plainConn(t, s), grpc_health_v1.HealthCheckResponse_SERVING)
	reflection, err := grpc_reflection_v1.NewServerReflectionClient(plainConn(t, s)).ServerReflectionInfo(t.Context())
	harness.Check(t, err)
	if _, err := reflection.Recv(); status.Code(err) != codes.Unauthenticated {
		t.Errorf("reflection without a token: %v", err)
	}

	harness.Check(t, os.WriteFile(file, []byte("new\nnewer\n"), 0o600))
	harness.Check(t, harness.Eventually(func() error { return callREST("Bearer newer") }))
	wantReason(t, callREST("Bearer old"), apierror.Unauthenticated)

	// A file caught in the middle of a renewal neither opens the server nor locks callers out.
	harness.Check(t, os.WriteFile(file, nil, 0o600))
	harness.Check(t, harness.Eventually(func() error {
		harness.Check(t, callREST("Bearer new"))
		if !strings.Contains(s.Log(), "keeping the previous credentials") {
			return errors.New("the file was not read again")
		}
		return nil
	}))
	wantReason(t, callREST(""), apierror.Unauthenticated)
}

func TestEveryListenerPicksUpARenewedCertificate(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	first := harness.NewIdentity(t, dir)
	s := programs.Serve(t, "--tls-cert="+first.Cert, "--tls-key="+first.Key, "--admission-addr=127.0.0.1:0")
	trusting := func(id *harness.Identity) []error {
		return []error{
			callGRPC(s.GRPC, client.WithTLS(id.Trusted(nil))),
			callHTTPS(id.HTTPClient(nil), s.HTTP+"/v1/sort", `{"resourceList": ""}`),
			callHTTPS(id.HTTPClient(nil), s.Admission+aerospikeRoute, reviewOf("CREATE", cluster(""))),
		}
	}
	harness.Check(t, errors.Join(trusting(first)...))
	if callGRPC(s.GRPC) == nil || s.Get(t, "/healthz").Status == http.StatusOK {
		t.Error("plain text was served")
	}
	second := harness.NewIdentity(t, dir)
	harness.Check(t, harness.Eventually(func() error { return errors.Join(trusting(second)...) }))
	for i, err := range trusting(first) {
		if err == nil {
			t.Errorf("listener %d still has the old certificate", i)
		}
	}
}

func TestMutualTLSNeedsACertificateFromTheCA(t *testing.T) {
	t.Parallel()
	own := harness.NewIdentity(t, t.TempDir())
	caller := harness.NewIdentity(t, t.TempDir())
	stranger := harness.NewIdentity(t, t.TempDir())
	tokens := writeFile(t, "t0ken\n")
	args := []string{"--tls-cert=" + own.Cert, "--tls-key=" + own.Key, "--tls-client-ca=" + caller.Cert}
	s := programs.Serve(t, append(args, "--admission-addr=127.0.0.1:0", "--admission-tls-client-ca="+caller.Cert)...)
	for name, call := range map[string]func(shown *harness.Identity) error{
		"grpc": func(shown *harness.Identity) error { return callGRPC(s.GRPC, client.WithTLS(own.Trusted(shown))) },
		"rest": func(shown *harness.Identity) error {
			return callHTTPS(own.HTTPClient(shown), s.HTTP+"/v1/sort", `{"resourceList": ""}`)
		},
		"admission": func(shown *harness.Identity) error {
			return callHTTPS(own.HTTPClient(shown), s.Admission+aerospikeRoute, reviewOf("CREATE", cluster("")))
		},
	} {
		harness.Check(t, call(caller))
		wantReason(t, call(nil), apierror.Unauthenticated, "certificate")
		if call(stranger) == nil {
			t.Errorf("%s served a stranger", name)
		}
	}
	harness.Check(t, callHTTPS(own.HTTPClient(nil), s.HTTP+"/readyz", ""))

	krmctl := exec.Command(programs.Path("krmctl"), "sort", "--server", programs.Serve(t, append(args, "--token-file="+tokens)...).GRPC,
		"--tls-ca", own.Cert, "--tls-cert", caller.Cert, "--tls-key", caller.Key, "--token-file", tokens, "--gzip", writeFile(t, configMap))
	if output, err := krmctl.CombinedOutput(); string(output) != configMap {
		t.Errorf("krmctl: %v %s", err, output)
	}
}

func TestListeningUnguardedBeyondLoopbackWarns(t *testing.T) {
	t.Parallel()
	warns := func(args ...string) bool {
		return strings.Contains(programs.Serve(t, args...).Log(), "beyond loopback")
	}
	if !warns("--grpc-addr=:0") || warns() || warns("--grpc-addr=:0", "--token-file="+writeFile(t, "t0ken")) {
		t.Error("the warning must come only for an address beyond loopback with neither TLS nor tokens")
	}
}

package server_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/tests/internal/harness"
)

func browse(t *testing.T, s *harness.Server, route string) harness.Reply {
	t.Helper()
	reply, err := harness.Fetch(http.DefaultClient, "http://"+s.HTTP+route, nil, "Accept", "text/html,application/xhtml+xml,*/*;q=0.8")
	harness.Check(t, err)
	return reply
}

func wantNoRoute(t *testing.T, what string, reply harness.Reply) {
	t.Helper()
	if reply.Status != http.StatusNotFound || !strings.Contains(reply.Body, "POST to /v1/patch") {
		t.Errorf("%s gave %d %.80q, want the list of routes", what, reply.Status, reply.Body)
	}
}

func TestThePlaygroundLoadsWithoutATokenUnderAStrictPolicy(t *testing.T) {
	t.Parallel()
	s := programs.Serve(t, "--token-file="+writeFile(t, "secret\n"))
	for route, mediaType := range map[string]string{
		"/":                     "text/html",
		"/playground/main.js":   "text/javascript",
		"/playground/style.css": "text/css",
		"/playground/icon.svg":  "image/svg+xml",
	} {
		reply := browse(t, s, route)
		for name, want := range map[string]string{
			contentType:               mediaType,
			"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self';",
			"X-Content-Type-Options":  "nosniff",
			"X-Frame-Options":         "DENY",
		} {
			if got := reply.Header.Get(name); reply.Status != http.StatusOK || !strings.HasPrefix(got, want) {
				t.Errorf("%s gave %d with %s: %q, want %q", route, reply.Status, name, got, want)
			}
		}
	}
	wantReason(t, refusalOf(s.Post(t, "/v1/get", "{}", "Accept", "text/html")), apierror.Unauthenticated)
}

func TestThePlaygroundLeavesOtherRequestsToTheAPI(t *testing.T) {
	t.Parallel()
	s := programs.Serve(t)
	wantNoRoute(t, "a GET that asks for no HTML", s.Get(t, "/"))
	wantNoRoute(t, "a POST", s.Post(t, "/", "{}", "Accept", "text/html"))
	for _, route := range []string{"/other", "/playground/", "/playground/missing.js", "/playground/index.html"} {
		wantNoRoute(t, route, browse(t, s, route))
	}
	if vary := s.Get(t, "/").Header.Get("Vary"); vary != "Accept" {
		t.Errorf("Vary is %q, so a cache could give a browser the error", vary)
	}
}

func TestThePlaygroundCanBeTurnedOff(t *testing.T) {
	t.Parallel()
	for _, setting := range []string{"--playground=false", "KRMD_PLAYGROUND=false"} {
		s := programs.Serve(t, setting)
		wantNoRoute(t, setting, browse(t, s, "/"))
		wantNoRoute(t, setting, browse(t, s, "/playground/main.js"))
	}
}

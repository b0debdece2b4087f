//go:build e2e

package e2e_test

import "testing"

// The steps are in tests/browser, whose packages `make e2e` installs.
func TestThePlaygroundInChromium(t *testing.T) {
	sh := newShell(t)
	const token = "s3cret-töken"
	sh.set("OPEN_URL", "http://"+programs.Serve(t).HTTP+"/")
	sh.set("GUARDED_URL", "http://"+programs.Serve(t, "--token-file="+sh.write("tokens", token+"\n")).HTTP+"/")
	sh.set("GUARDED_TOKEN", token)
	t.Log(sh.run(`CHROMIUM=${CHROMIUM:-$(command -v chromium)} node --test-reporter=spec "$ROOT/tests/browser/playground.test.js"`))
}

//go:build e2e

package e2e_test

import (
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// The steps are in tests/browser, whose packages `make e2e` installs.
func TestThePlaygroundInChromium(t *testing.T) {
	sh := newShell(t)
	const token = "s3cret-töken"
	sh.set("OPEN_URL", "http://"+programs.Serve(t).HTTP+"/")
	sh.set("GUARDED_URL", "http://"+programs.Serve(t, "--token-file="+sh.write("tokens", token+"\n")).HTTP+"/")
	sh.set("GUARDED_TOKEN", token)
	sh.set("STEPS_AND_ACTIONS", strings.Join(choicesOf(&krmdv1.Step{}, &krmdv1.Edit{}), " "))
	t.Log(sh.run(`CHROMIUM=${CHROMIUM:-$(command -v chromium)} node --test --test-concurrency=1 --test-reporter=spec "$ROOT"/tests/browser/*.test.js`))
}

// choicesOf returns the names of the fields of which each message takes exactly one.
func choicesOf(messages ...proto.Message) []string {
	var names []string
	for _, message := range messages {
		fields := message.ProtoReflect().Descriptor().Oneofs().ByName("action").Fields()
		for i := range fields.Len() {
			names = append(names, fields.Get(i).JSONName())
		}
	}
	return names
}

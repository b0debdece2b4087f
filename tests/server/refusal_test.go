package server_test

import (
	"testing"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/tests/internal/harness"
)

func TestARefusalReachesAClientThatReadsBeforeItHasSentEverything(t *testing.T) {
	t.Parallel()
	// If the server waited for the body, the test would end first.
	s := programs.Serve(t, "--io-timeout=1h")
	reply := readReply(t, startRequest(t, s, 32<<20+1, ""))
	wantReason(t, refusalOf(reply), apierror.LimitExceeded, "max-request-bytes")
}

func TestARefusalReachesAClientThatSendsEverythingBeforeItReads(t *testing.T) {
	t.Parallel()
	const length = 32<<20 + 1
	conn := startRequest(t, programs.Serve(t), length, "")
	_, err := conn.Write(make([]byte, length))
	harness.Check(t, err)
	wantReason(t, refusalOf(readReply(t, conn)), apierror.LimitExceeded, "max-request-bytes")
}

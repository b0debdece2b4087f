package cli_test

import (
	"context"
	"net"
	"os/exec"
	"strings"
	"testing"

	"google.golang.org/grpc"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
	"github.com/krmd/krmd/tests/internal/harness"
)

// firstRelease refuses fitType, as a server does with any field that it does not know.
type firstRelease struct {
	krmdv1.UnimplementedKRMServiceServer
}

func (firstRelease) Run(ctx context.Context, request *krmdv1.RunRequest) (*krmdv1.RunResponse, error) {
	for _, edit := range request.GetSteps()[0].GetPatch().GetEdits() {
		if edit.GetFitType() {
			return nil, apierror.Newf(apierror.InvalidRequest, "Edit has an unknown field, number 20")
		}
	}
	return service.New(service.Limits{}).Run(ctx, request)
}

func TestAServerThatCannotFitTypesStillPatches(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	harness.Check(t, err)
	server := grpc.NewServer()
	krmdv1.RegisterKRMServiceServer(server, firstRelease{})
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()

	const header = "apiVersion: v1\nkind: A\n"
	command := exec.Command(programs.Path("krmctl"), "patch", "--upsert", "count=1", "--upsert", "data.count=1", "--server", listener.Addr().String())
	command.Stdin = strings.NewReader(header)
	output, err := command.CombinedOutput()
	if want := header + "count: 1\ndata:\n  count: \"1\"\n"; err != nil || string(output) != want {
		t.Errorf("got %v\n%s\nwant\n%s", err, output, want)
	}
}

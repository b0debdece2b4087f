package cli_test

import (
	"context"
	"os/exec"
	"strings"
	"testing"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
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
	const header = "apiVersion: v1\nkind: A\n"
	command := exec.Command(programs.Path("krmctl"), "patch", "--upsert", "count=1", "--upsert", "data.count=1", "--server", serveStandIn(t, firstRelease{}))
	command.Stdin = strings.NewReader(header)
	output, err := command.CombinedOutput()
	const want = header + "count: 1\ndata:\n  count: \"1\"\n"
	if err != nil || string(output) != want {
		t.Errorf("got %v\n%s\nwant\n%s", err, output, want)
	}
}

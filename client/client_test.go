package client_test

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"testing"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

func TestTheClientLinksNeitherServerNorEngine(t *testing.T) {
	output, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil || !strings.Contains(string(output), "google.golang.org/grpc\n") {
		t.Fatalf("%v: %s", err, output)
	}
	for _, unwanted := range []string{"krmd/server", "krmd/service", "grpc-gateway", "kyaml", "cel-go"} {
		if strings.Contains(string(output), unwanted) {
			t.Errorf("the client imports %s", unwanted)
		}
	}
}

func TestACallGoesToAReplicaThatIsUp(t *testing.T) {
	down, stop := serve()
	up, stopLast := serve()
	defer stopLast()
	stop()
	c, err := client.Dial(down + ", " + up)
	check(err)
	defer c.Close()
	for range 4 {
		if _, err := c.Sort(context.Background(), &krmdv1.SortRequest{ResourceList: client.YAML(manifest)}); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAValueThatCannotBeEncodedFailsTheCall(t *testing.T) {
	addr, stop := serve()
	defer stop()
	c, err := client.Dial(addr)
	check(err)
	defer c.Close()
	_, err = c.Patch(context.Background(), &krmdv1.PatchRequest{ResourceList: client.YAML(manifest), Edits: []*krmdv1.Edit{client.Upsert("a", t.Name)}})
	if refusal, ok := errors.AsType[*client.Error](err); !ok || refusal.Reason != apierror.InvalidRequest {
		t.Errorf("got %v", err)
	}
}

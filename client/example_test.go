package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"

	"google.golang.org/grpc"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

// serve stands in for a running krmd.
func serve() (addr string, stop func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	server := grpc.NewServer()
	krmdv1.RegisterKRMServiceServer(server, service.New(service.Limits{}))
	go server.Serve(listener) //nolint:errcheck // a failure shows in the call
	return listener.Addr().String(), server.Stop
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

const manifest = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1 # raise for the sales
`

func Example() {
	addr, stop := serve()
	defer stop()

	c, err := client.Dial(addr)
	check(err)
	defer c.Close()

	response, err := c.Patch(context.Background(), &krmdv1.PatchRequest{
		ResourceList: client.YAML(manifest),
		Edits: client.For(&krmdv1.Selector{Kind: "Deployment"},
			client.Update("spec.replicas", 3),
			client.Merge("metadata.labels", map[string]string{"canary": "no"})),
	})
	check(err)
	fmt.Print(client.Text(response.GetResourceList()))
	// Output:
	// apiVersion: apps/v1
	// kind: Deployment
	// metadata:
	//   name: web
	//   labels:
	//     canary: "no"
	// spec:
	//   replicas: 3 # raise for the sales
}

func ExampleError() {
	addr, stop := serve()
	defer stop()

	c, err := client.Dial(addr)
	check(err)
	defer c.Close()

	_, err = c.Patch(context.Background(), &krmdv1.PatchRequest{
		ResourceList: client.YAML(manifest),
		Edits:        []*krmdv1.Edit{client.Insert("spec.replicas", 3)},
	})
	var refusal *client.Error
	if errors.As(err, &refusal) && refusal.Reason == apierror.KeyExists {
		fmt.Println(refusal.Resource, "has", refusal.Path, "on line", refusal.Line)
	}
	// Output: Deployment web has spec.replicas on line 6
}

func ExampleClient_parseOperation() {
	addr, stop := serve()
	defer stop()

	c, err := client.Dial(addr)
	check(err)
	defer c.Close()

	response, err := c.ParseOperation(context.Background(), &krmdv1.ParseOperationRequest{
		Source: &krmdv1.ParseOperationRequest_Operation{Operation: client.Value("juju > run_charm")},
	})
	check(err)
	operation := response.GetOperations()[0]
	fmt.Println(operation.GetPlugin(), "runs", operation.GetImplementation())
	// Output: juju runs run_charm
}

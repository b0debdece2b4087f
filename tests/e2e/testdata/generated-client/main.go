// Command generated-client calls the krmd at a URL with a token, through a client that the test generates into the package api.
package main

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"os"
	"strings"

	"github.com/krmd/krmd/generated-client/api"
)

const manifest = "apiVersion: v1\nkind: Pod # a comment\n"

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	ctx := context.Background()
	url, token := os.Args[1], os.Args[2]
	client := must(api.NewClientWithResponses(url, api.WithRequestEditorFn(func(_ context.Context, r *http.Request) error {
		r.Header.Set("Authorization", "Bearer "+token)
		return nil
	})))

	request := api.PatchRequest{Edits: &[]api.Edit{{Upsert: &api.Upsert{Path: "spec.activeDeadlineSeconds", Value: new(api.Value(int64(9007199254740993)))}}}}
	if err := request.ResourceList.FromDocument0(manifest); err != nil {
		log.Fatal(err)
	}
	patched := must(client.KRMServicePatchWithResponse(ctx, nil, request))
	if patched.JSON401 != nil {
		log.Fatal(*(*patched.JSON401.Details)[0].Reason)
	}
	fmt.Print(must(patched.JSON200.ResourceList.AsDocument0()))
	fmt.Println("changed:", patched.JSON200.Outcomes[0].Changed)

	request.Edits = &[]api.Edit{{Reject: &api.Reject{Path: "absent"}}}
	refused := must(client.KRMServicePatchWithResponse(ctx, nil, request))
	fmt.Println("reason:", *(*refused.JSON400.Details)[0].Reason)

	query := &api.KRMServicePatchParams{Edits: &[]api.Edit{
		{Upsert: &api.Upsert{Path: "spec.hostPID", Value: new(api.Value(true))}},
		{Selector: &api.Selector{Kind: new("Job")}, Reject: &api.Reject{Path: "spec"}},
	}}
	raw := must(client.KRMServicePatchWithBodyWithResponse(ctx, query, "application/yaml", strings.NewReader(manifest)))
	fmt.Printf("%swarnings: %d\n", raw.Body, len(raw.HTTPResponse.Header.Values("Warning")))
}

package server_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/tests/internal/harness"
)

func TestASelectorWithinItselfIsRefusedBeforeItIsDecoded(t *testing.T) {
	t.Parallel()
	const depth = 1000
	s := programs.Serve(t)
	body := `{"resourceList": "", "keep": ` + strings.Repeat(`{"not": `, depth) + "{}" + strings.Repeat("}", depth+1)
	for name, answer := range map[string]string{
		"JSON":  s.Post(t, "/v1/filter", body).Body,
		"query": s.Post(t, "/v1/filter?keep"+strings.Repeat(".not", depth)+".kind=A", stream, contentType, yamlType).Body,
	} {
		if !strings.Contains(answer, string(apierror.LimitExceeded)) {
			t.Errorf("%s: got %.300s", name, answer)
		}
	}
	selector := &krmdv1.Selector{}
	for range depth {
		selector = client.Except(nil, selector)
	}
	_, err := harness.Dial(t, s.GRPC).Filter(t.Context(), &krmdv1.FilterRequest{ResourceList: client.YAML(""), Mode: &krmdv1.FilterRequest_Keep{Keep: selector}})
	if refusal, ok := errors.AsType[*apierror.Error](err); !ok || refusal.Reason != apierror.LimitExceeded {
		t.Errorf("gRPC: got %v", err)
	}
}

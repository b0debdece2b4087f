// Package server_test tests krmd as a real process, and needs nothing but Go.
package server_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	statuspb "google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/tests/internal/harness"
)

var programs harness.Programs

func TestMain(m *testing.M) { harness.Main(m, &programs) }

const (
	contentType = "Content-Type"
	yamlType    = "application/yaml"
	configMap   = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a # the name\n"
)

func writeFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	harness.Check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func patch(list string, edits ...*krmdv1.Edit) *krmdv1.PatchRequest {
	return &krmdv1.PatchRequest{ResourceList: client.YAML(list), Edits: edits}
}

// refusalOf returns the error that a REST answer stands for, or nil for a 200.
func refusalOf(reply harness.Reply) error {
	if reply.Status == http.StatusOK {
		return nil
	}
	var s statuspb.Status
	if protojson.Unmarshal([]byte(reply.Body), &s) == nil {
		if refusal := apierror.FromStatus(status.FromProto(&s)); refusal != nil {
			return refusal
		}
	}
	return fmt.Errorf("HTTP %d: %s", reply.Status, reply.Body)
}

// wantReason fails unless err has the reason, and a message with each of the texts.
func wantReason(t *testing.T, err error, reason apierror.Reason, texts ...string) {
	t.Helper()
	refusal, ok := errors.AsType[*client.Error](err)
	if !ok || refusal.Reason != reason {
		t.Fatalf("got the error %#v, want %s", err, reason)
	}
	for _, text := range texts {
		if !strings.Contains(refusal.Message, text) {
			t.Errorf("%q does not mention %q", refusal.Message, text)
		}
	}
}

// patcher calls Patch by one transport, and returns the resulting text.
type patcher func(*krmdv1.PatchRequest) (string, error)

// patchers returns Patch over gRPC, REST and a raw body. None of them retries.
func patchers(t *testing.T, s *harness.Server) map[string]patcher {
	c := harness.Dial(t, s.GRPC, client.WithAttempts(1))
	return map[string]patcher{
		"grpc": func(request *krmdv1.PatchRequest) (string, error) {
			response, err := c.Patch(context.Background(), request)
			return client.Text(response.GetResourceList()), err
		},
		"rest": func(request *krmdv1.PatchRequest) (string, error) {
			reply := s.Post(t, "/v1/patch", string(restjson.Marshal(request)))
			if err := refusalOf(reply); err != nil {
				return "", err
			}
			response := &krmdv1.PatchResponse{}
			err := restjson.Unmarshal([]byte(reply.Body), response)
			return client.Text(response.GetResourceList()), err
		},
		"raw": func(request *krmdv1.PatchRequest) (string, error) {
			fields := map[string]jsontext.Value{"edits": jsontext.Value("[]")}
			harness.Check(t, json.Unmarshal(restjson.Marshal(patch("", request.GetEdits()...)), &fields))
			reply := s.Post(t, "/v1/patch?edits="+url.QueryEscape(string(fields["edits"])), client.Text(request.GetResourceList()), contentType, yamlType)
			return reply.Body, refusalOf(reply)
		},
	}
}

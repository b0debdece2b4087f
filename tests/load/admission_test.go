//go:build load

package load_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/krmd/krmd/tests/internal/harness"
)

// largestWrite is MaxRequestBodyBytes in k8s.io/apiserver/pkg/server/config.go.
const largestWrite = 3 << 20

func customObject(metadata, data string) string {
	return `{"apiVersion":"a.io/v1","kind":"A","metadata":{"name":"a"` + metadata + `},"spec":{"data":` + data + `}}`
}

// manyKeys returns an object of the shortest keys, which the API server repeats in managedFields.
func manyKeys(bytes int) string {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!#$%()*+,-./:;=?@[]^_{|}~"
	var data, managed []string
	for i := range bytes / len(`"abc":0,`) {
		key := []byte{letters[i%len(letters)], letters[i/len(letters)%len(letters)], letters[i/len(letters)/len(letters)]}
		data = append(data, fmt.Sprintf(`"%s":0`, key))
		managed = append(managed, fmt.Sprintf(`"f:%s":{}`, key))
	}
	fields := `,"managedFields":[{"fieldsV1":{"f:spec":{"f:data":{` + strings.Join(managed, ",") + `}}}}]`
	return customObject(fields, "{"+strings.Join(data, ",")+"}")
}

// This test logs the rows of the table under Sizing in docs/admission.md.
func TestTheWebhookTakesTheLargestObjectsWithinItsMemory(t *testing.T) {
	const limit = 1 << 30
	id := harness.NewIdentity(t, t.TempDir())
	pipeline := filepath.Join(t.TempDir(), "pipeline.yaml")
	harness.Check(t, os.WriteFile(pipeline, []byte("apiVersion: krmd/v1\nkind: Pipeline\nsteps:\n"+
		"- patch: {edits: [upsert: {path: spec.a, value: 1}]}\n- patch: {edits: [upsert: {path: metadata.labels.a, value: b}]}\n"), 0o600))
	for name, object := range map[string]func(bytes int) string{
		"A list of zeros": func(bytes int) string { return customObject("", "[0"+strings.Repeat(",0", bytes/2)+"]") },
		"Short keys":      manyKeys,
		// The API server writes each < as six bytes.
		"An escaped string": func(bytes int) string { return customObject("", `"`+strings.Repeat(`\u003c`, bytes)+`"`) },
	} {
		t.Run(name, func(t *testing.T) {
			s := programs.Serve(t, fmt.Sprint("--memory-limit=", limit), "--admission-addr=127.0.0.1:0",
				"--admission-tls-cert="+id.Cert, "--admission-tls-key="+id.Key, "--admission-pipeline="+pipeline)
			// The old object has been stored, and etcd takes half of what the API server does.
			review := fmt.Appendf(nil, `{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","request":`+
				`{"uid":"1","operation":"UPDATE","object":%s,"oldObject":%s}}`, object(largestWrite), object(largestWrite/2))
			send := func() (harness.Reply, error) {
				return harness.Fetch(id.HTTPClient(nil), "https://"+s.Admission+"/v1/admit", review)
			}
			reply, err := send()
			harness.Check(t, err)
			if !strings.Contains(reply.Body, `"allowed":true,"patch":`) {
				t.Fatalf("got HTTP %d: %.300s", reply.Status, reply.Body)
			}
			alone, err := s.Memory("VmHWM")
			harness.Check(t, err)

			var callers sync.WaitGroup
			for range 8 {
				callers.Go(func() {
					for range 3 {
						// A refusal may close the connection before the upload has ended.
						if reply, err := send(); err == nil && reply.Status != http.StatusOK && reply.Status != http.StatusServiceUnavailable {
							t.Errorf("got HTTP %d: %.300s", reply.Status, reply.Body)
						}
					}
				})
			}
			callers.Wait()
			crowded, err := s.Memory("VmHWM")
			harness.Check(t, err)
			t.Logf("| %s | %.1f | %d, %d |", name, float64(len(review))/(1<<20), alone>>20, crowded>>20)
			if crowded >= limit {
				t.Errorf("%d bytes were resident", crowded)
			}
		})
	}
}

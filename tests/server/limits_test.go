package server_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/tests/internal/harness"
)

func noEdit() *krmdv1.Edit { return client.Reject("absent?") }

func nested(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) }

func numbers(count int) string { return "[" + strings.Repeat("0,", count-1) + "0]" }

func TestEachLimitTakesItsValueAndRefusesOneMore(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		flag  string
		limit int
		// using returns a request that uses exactly that amount of what the flag limits.
		using func(amount int) *krmdv1.PatchRequest
	}{
		{"max-result-bytes", 1000, func(size int) *krmdv1.PatchRequest {
			list := configMap + "b: " + strings.Repeat("x", 500) + "\n"
			return patch(list, client.Upsert("a", strings.Repeat("x", size-len(list+"a: \n"))))
		}},
		{"max-depth", 20, func(depth int) *krmdv1.PatchRequest { return patch(configMap+"a: "+nested(depth-1), noEdit()) }},
		{"max-depth", 20, func(depth int) *krmdv1.PatchRequest {
			return patch(`{"apiVersion": "v1", "kind": "A", "a": `+nested(depth-1)+"}", noEdit())
		}},
		{"max-depth", 20, func(depth int) *krmdv1.PatchRequest {
			return patch(configMap, client.Upsert(strings.Repeat(".a", depth), 1))
		}},
		{"max-alias-nodes", 50, func(nodes int) *krmdv1.PatchRequest {
			return patch(configMap+"a: &a "+numbers(nodes-1)+"\nb: *a\n", noEdit())
		}},
		{"max-edits", 5, func(edits int) *krmdv1.PatchRequest {
			return patch(configMap, slices.Repeat([]*krmdv1.Edit{noEdit()}, edits)...)
		}},
		// Searching a string costs one for each ten characters, and reading the variable one more.
		{"max-expression-cost", 100, func(cost int) *krmdv1.PatchRequest {
			return patch(configMap+"a: "+strings.Repeat("x", 10*(cost-1)), client.Custom("a", "self.contains('0123456789')"))
		}},
	} {
		t.Run(c.flag, func(t *testing.T) {
			t.Parallel()
			for name, send := range patchers(t, programs.Serve(t, fmt.Sprintf("--%s=%d", c.flag, c.limit))) {
				t.Run(name, func(t *testing.T) {
					_, err := send(c.using(c.limit))
					harness.Check(t, err)
					_, err = send(c.using(c.limit + 1))
					wantReason(t, err, apierror.LimitExceeded, c.flag, fmt.Sprint(c.limit))
				})
			}
		})
	}
}

func TestFixedLimits(t *testing.T) {
	t.Parallel()
	s := programs.Serve(t)
	c := harness.Dial(t, s.GRPC)
	editing := func(list string, edit *krmdv1.Edit) error {
		_, err := c.Patch(context.Background(), patch(list, edit))
		return err
	}
	// Beside its kinds, this request has two fields.
	sorting := func(kinds int) *krmdv1.SortRequest {
		return &krmdv1.SortRequest{ResourceList: client.YAML(configMap), Kinds: slices.Repeat([]string{"A"}, kinds)}
	}
	for _, limit := range []struct {
		value   int
		reason  apierror.Reason
		mention string
		send    func(amount int) error
	}{
		{100_000, apierror.LimitExceeded, "fields", func(fields int) error {
			_, err := c.Sort(context.Background(), sorting(fields-2))
			return err
		}},
		{100_000, apierror.LimitExceeded, "fields", func(fields int) error {
			return refusalOf(s.Post(t, "/v1/sort", fmt.Sprintf(`{"resourceList": "", "kinds": [%s"A"]}`, strings.Repeat(`"A",`, fields-3))))
		}},
		{16 << 10, apierror.InvalidExpression, "size", func(length int) error {
			return editing(configMap, client.Custom("a", "1"+strings.Repeat(" ", length-1)))
		}},
		{16 << 10, apierror.InvalidRequest, "labels", func(length int) error {
			return editing(configMap, client.For(&krmdv1.Selector{Labels: "a" + strings.Repeat(" ", length-1)}, noEdit())[0])
		}},
	} {
		harness.Check(t, limit.send(limit.value))
		wantReason(t, limit.send(limit.value+1), limit.reason, limit.mention, fmt.Sprint(limit.value))
	}
}

func TestRequestSizeIsCountedUncompressedOnEveryTransport(t *testing.T) {
	t.Parallel()
	const limit = 100_000
	w := serveWebhook(t, "- sort: {}", fmt.Sprint("--max-request-bytes=", limit))
	padded := func(text string, size int) string { return text + strings.Repeat(" ", size-len(text)) }
	overGRPC := func(options ...client.Option) func(int) error {
		c := harness.Dial(t, w.GRPC, options...)
		return func(size int) error {
			request := patch(padded(configMap, size), noEdit())
			request.ResourceList = client.YAML(padded(configMap, 2*size-proto.Size(request)))
			_, err := c.Patch(context.Background(), request)
			return err
		}
	}
	body := string(restjson.Marshal(patch(configMap, noEdit())))
	for name, send := range map[string]func(size int) error{
		"grpc": overGRPC(), "grpc gzip": overGRPC(client.WithGzip()),
		"rest": func(size int) error { return refusalOf(w.Post(t, "/v1/patch", padded(body, size))) },
		"rest gzip": func(size int) error {
			return refusalOf(w.Post(t, "/v1/patch", gzipped(t, padded(body, size)), "Content-Encoding", "gzip"))
		},
		"raw": func(size int) error {
			return refusalOf(w.Post(t, "/v1/sort", padded(configMap, size), contentType, yamlType))
		},
		"admission": func(size int) error {
			_, err := w.send(t, "/v1/admit", padded(reviewOf("CREATE", "{}"), size))
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			harness.Check(t, send(limit))
			wantReason(t, send(limit+1), apierror.LimitExceeded, "max-request-bytes")
			wantReason(t, send(3*limit), apierror.LimitExceeded, "max-request-bytes")
		})
	}
	if reply := w.Post(t, "/v1/patch", padded(body, limit+1)); reply.Status != http.StatusRequestEntityTooLarge {
		t.Errorf("HTTP %d, want 413", reply.Status)
	}
}

func TestAnOversizedRequestIsRefusedBeforeItsBody(t *testing.T) {
	t.Parallel()
	s := programs.Serve(t)
	reply := readReply(t, startRequest(t, s, 32<<20+1, "Expect: 100-continue\r\n"))
	wantReason(t, refusalOf(reply), apierror.LimitExceeded, "max-request-bytes")
}

func TestAdmissionKeepsTheLimits(t *testing.T) {
	t.Parallel()
	w := serveWebhook(t, `- patch: {edits: [{custom: {path: b, expression: "object.s.contains('0123456789') ? '' : object.s"}}]}`,
		"--max-depth=20", "--max-expression-cost=300", "--max-result-bytes=5000")
	for flag, objects := range map[string][2]string{
		"max-depth":           {`{"s":"","a":` + nested(17) + `}`, `{"s":"","a":` + nested(18) + `}`},
		"max-expression-cost": {`{"s":"` + strings.Repeat("0123456789", 298) + `"}`, `{"s":"` + strings.Repeat("0123456789", 299) + `"}`},
		"max-result-bytes":    {`{"s":"` + strings.Repeat("x", 2450) + `"}`, `{"s":"` + strings.Repeat("x", 2500) + `"}`},
	} {
		if under := w.review(t, "/v1/admit", "CREATE", objects[0]); !under.Allowed {
			t.Errorf("under %s: %v", flag, under.Status)
		}
		// A limit says nothing about the object, so the answer is an error, and the webhook's failurePolicy decides.
		_, err := w.send(t, "/v1/admit", reviewOf("CREATE", objects[1]))
		wantReason(t, err, apierror.LimitExceeded, flag)
	}
}

// sumOf returns CEL that adds self to itself, in a balanced tree.
func sumOf(terms int) string {
	if terms == 1 {
		return "self"
	}
	return "(" + sumOf(terms/2) + "+" + sumOf(terms/2) + ")"
}

// Each of these would take gigabytes or minutes if the server measured it only afterwards.
func TestSmallRequestsCannotInflate(t *testing.T) {
	t.Parallel()
	s := programs.Serve(t, "--memory-limit=256Mi", "--max-result-bytes=16Mi")
	laughs := configMap + "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := range 12 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 10))
	}
	many := strings.Repeat("---\n"+configMap, 10_000)
	large := strings.Repeat("x", 500_000)
	forty := func(edit *krmdv1.Edit) []*krmdv1.Edit { return slices.Repeat([]*krmdv1.Edit{edit}, 40) }
	copying := &krmdv1.Edit{Action: &krmdv1.Edit_JsonPatch{JsonPatch: &krmdv1.JSONPatch{Patch: &krmdv1.Value{Json: `[{"op":"copy","from":"/a","path":"/a/-"}]`}}}}
	steps := func(list string, step *krmdv1.Step) *krmdv1.RunRequest {
		return &krmdv1.RunRequest{ResourceList: client.YAML(list), Steps: []*krmdv1.Step{step}}
	}
	editing := func(list string, edits ...*krmdv1.Edit) *krmdv1.RunRequest {
		return steps(list, &krmdv1.Step{Action: &krmdv1.Step_Patch{Patch: &krmdv1.PatchStep{Edits: edits}}})
	}
	c := harness.Dial(t, s.GRPC, client.WithAttempts(1))
	for name, request := range map[string]*krmdv1.RunRequest{
		"a value in every resource": editing(many, client.Upsert("a", large)),
		"a value in every element":  editing(configMap+"a: "+numbers(10_000), client.Upsert("a[*]", large)),
		"a key in every resource":   editing(many, client.Upsert(large, 1)),
		"nested aliases":            editing(laughs, noEdit()),
		"aliases of a long string":  editing(configMap+"a: &a "+large+"\nb: ["+strings.Repeat("*a, ", 10_000)+"]\n", client.Custom("c", "object.b")),
		"a string that doubles":     editing(configMap+"a: x\n", forty(client.Custom("a", "self + self"))...),
		"a list that doubles":       editing(configMap+"a: [x]\n", forty(client.Custom("a", "[self, self]"))...),
		"a copy into itself":        editing(configMap+"a: [x]\n", forty(copying)...),
		"doubling within CEL":       editing(configMap, client.Custom("a", "[[1]]"+strings.Repeat(".map(x, [x, x])", 40))),
		"replace within CEL":        editing(configMap+"a: "+large, client.Custom("a", "self.replace('x', self)")),
		"sums of strings":           editing(configMap+"a: "+large, client.Custom("a", "size("+sumOf(1024)+")")),
		"sums of lists":             editing(configMap+"a: "+numbers(20_000), client.Custom("a", sumOf(512)+"=="+sumOf(512))),
		"splitting":                 editing(configMap+"a: "+strings.Repeat(large, 24), client.Custom("a", "size(self.split(''))")),
		"joining":                   editing(configMap+"a: "+large, client.Custom("a", "self.substring(0, 9999).split('').join(self)")),
		"searching":                 editing(configMap+"a: "+large, client.Custom("a", "self.indexOf(self.substring(250000) + 'y')")),
		"matching":                  editing(configMap+"a: "+large, client.Custom("a", "self.matches('x{999}x{999}y')")),
		"a variable in every place": steps(configMap+"a: "+strings.Repeat("$A", 10_000),
			&krmdv1.Step{Action: &krmdv1.Step_Substitute{Substitute: &krmdv1.SubstituteStep{Variables: map[string]string{"A": large}}}}),
	} {
		t.Run(name, func(t *testing.T) {
			_, err := c.Run(context.Background(), request)
			wantReason(t, err, apierror.LimitExceeded, "limit")
			if strings.Contains(err.Error(), "timeout") {
				t.Error("only the timeout stopped it")
			}
		})
	}
	bomb := strings.Repeat(gzipped(t, strings.Repeat(" ", 1<<20)), 4000)
	wantReason(t, refusalOf(s.Post(t, "/v1/sort", bomb, "Content-Encoding", "gzip")), apierror.LimitExceeded, "limit")

	// This is all that the heap has ever taken from the system. Unlike resident memory, it leaves out the race detector's.
	if heap := s.Metric(t, "go_memstats_heap_sys_bytes"); heap == 0 || heap > 256<<20 {
		t.Errorf("the heap grew to %.0f MiB", heap/(1<<20))
	}
}

func TestACallThatCanNeverFitIsNotToldToRetry(t *testing.T) {
	t.Parallel()
	for _, send := range patchers(t, programs.Serve(t, "--memory-limit=40Mi")) {
		_, err := send(patch(configMap+"#"+strings.Repeat("x", 6_000_000), noEdit()))
		harness.Check(t, err)
		_, err = send(patch(configMap+"#"+strings.Repeat("x", 6_300_000), noEdit()))
		wantReason(t, err, apierror.LimitExceeded, "memory-limit")
	}
}

// endless returns a request that would run for hours.
func endless() *krmdv1.PatchRequest {
	return patch(configMap+"a: "+numbers(3000), client.Custom("b", "object.a.all(x, object.a.all(y, object.a.all(z, x == z)))"))
}

const noCostLimit = "--max-expression-cost=1000000000000000"

func TestTheTimeoutStopsTheWork(t *testing.T) {
	t.Parallel()
	var wide strings.Builder
	wide.WriteString(configMap + "<<: {a: 0}\n")
	for i := range 150_000 {
		fmt.Fprintf(&wide, "k%d: 0\n", i)
	}
	for _, send := range patchers(t, programs.Serve(t, noCostLimit, "--timeout=300ms")) {
		_, err := send(endless())
		wantReason(t, err, apierror.LimitExceeded, "timeout", "300ms")
		// These edits write nothing, so they never reach the check for cancellation that comes with reserving memory.
		_, err = send(patch(wide.String(), slices.Repeat([]*krmdv1.Edit{client.Upsert("a", 0)}, 250)...))
		wantReason(t, err, apierror.LimitExceeded, "timeout")
	}
}

func TestCancellingStopsTheWork(t *testing.T) {
	t.Parallel()
	s := programs.Serve(t, noCostLimit, "--timeout=1h")
	c := harness.Dial(t, s.GRPC)
	for transport, send := range map[string]func(context.Context) error{
		"grpc": func(ctx context.Context) error {
			_, err := c.Patch(ctx, endless())
			return err
		},
		"rest": func(ctx context.Context) error {
			request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+s.HTTP+"/v1/patch", strings.NewReader(string(restjson.Marshal(endless()))))
			if err != nil {
				return err
			}
			response, err := http.DefaultClient.Do(request)
			if err == nil {
				return response.Body.Close()
			}
			return err
		},
	} {
		ctx, cancel := context.WithCancel(context.Background())
		ended := make(chan error)
		go func() { ended <- send(ctx) }()
		s.Await(t, harness.ReservedBytes, isPositive)
		cancel()
		if err := <-ended; err == nil || errors.As(err, new(*client.Error)) {
			t.Errorf("%s: the call ended with %v", transport, err)
		}
		s.Await(t, `krmd_refusals_total{method="Patch",reason="CANCELLED",transport="`+transport+`"}`, isPositive)
		s.Await(t, harness.ReservedBytes, isZero)
	}
}

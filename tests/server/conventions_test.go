package server_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"google.golang.org/grpc/metadata"
	utilnet "k8s.io/apimachinery/pkg/util/net"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/tests/internal/harness"
)

// warningsIn returns the warnings of a log.
func warningsIn(s *harness.Server) string {
	var warnings strings.Builder
	for line := range strings.Lines(s.Log()) {
		if strings.Contains(line, `"level":"WARN"`) {
			warnings.WriteString(line)
		}
	}
	return warnings.String()
}

func TestABadOTELValueIsIgnoredWithAWarning(t *testing.T) {
	t.Parallel()
	// An empty mention means that the value is good.
	for setting, mention := range map[string]string{
		"OTEL_TRACES_EXPORTER=zipkin":                              "OTEL_TRACES_EXPORTER",
		"OTEL_TRACES_EXPORTER=console,otlp":                        "OTEL_TRACES_EXPORTER",
		"OTEL_EXPORTER_OTLP_PROTOCOL=thrift":                       "OTEL_EXPORTER_OTLP_PROTOCOL",
		"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=me:hunter2 @127.0.0.1": "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT",
		"OTEL_EXPORTER_OTLP_COMPRESSION=zstd":                      "OTEL_EXPORTER_OTLP_COMPRESSION",
		"OTEL_EXPORTER_OTLP_TIMEOUT=10s":                           "OTEL_EXPORTER_OTLP_TIMEOUT",
		"OTEL_EXPORTER_OTLP_HEADERS=Bearer hunter2":                "OTEL_EXPORTER_OTLP_HEADERS",
		"OTEL_EXPORTER_OTLP_CERTIFICATE=" + t.TempDir():            "cert",
		"OTEL_RESOURCE_ATTRIBUTES=team":                            "OTEL_RESOURCE_ATTRIBUTES",
		"OTEL_TRACES_SAMPLER=sometimes":                            "sampler",
		"OTEL_SDK_DISABLED=perhaps":                                "OTEL_SDK_DISABLED",
		"OTEL_BSP_MAX_QUEUE_SIZE=-1":                               "OTEL_BSP_MAX_QUEUE_SIZE",
		"OTEL_BSP_MAX_QUEUE_SIZE=999999999999999999":               "OTEL_BSP_MAX_QUEUE_SIZE",
		"OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT=many":                     "OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT",
		"OTEL_PROPAGATORS=pigeon":                                  "OTEL_PROPAGATORS",
		"OTEL_TRACES_EXPORTER=OTLP":                                "",
		"OTEL_EXPORTER_OTLP_PROTOCOL=HTTP/JSON":                    "",
		"OTEL_BSP_MAX_QUEUE_SIZE=":                                 "",
	} {
		t.Run(setting, func(t *testing.T) {
			collector, traces := collectTraces(t)
			s := programs.Serve(t, collector, setting)
			harness.Check(t, refusalOf(s.Post(t, "/v1/sort", configMap, contentType, yamlType)))
			harness.Check(t, s.Stop(sigterm))
			if !strings.Contains(traces(), "krmd.v1.KRMService/Sort") {
				t.Error("the call was not traced")
			}
			warnings := warningsIn(s)
			if !strings.Contains(warnings, mention) || (warnings == "") != (mention == "") || strings.Contains(warnings, "hunter2") {
				t.Errorf("want a warning about %q and no password, got %s", mention, warnings)
			}
		})
	}
}

func TestOTELPropagatorsNamesTheHeadersThatCarryATrace(t *testing.T) {
	t.Parallel()
	const w3c, b3, jaeger = "11111111111111111111111111111111", "22222222222222222222222222222222", "33333333333333333333333333333333"
	const span = "b7ad6b7169203331"
	headers := map[string][]string{
		w3c:    {"traceparent", "00-" + w3c + "-" + span + "-01"},
		b3:     {"X-B3-TraceId", b3, "X-B3-SpanId", span, "X-B3-Sampled", "1"},
		jaeger: {"uber-trace-id", jaeger + ":" + span + ":0:1"},
	}
	for names, joined := range map[string]string{"": w3c, "pigeon": w3c, "B3multi, jaeger": b3 + jaeger, "pigeon,jaeger": jaeger, "none": ""} {
		collector, _ := collectTraces(t)
		s := programs.Serve(t, collector, "OTEL_PROPAGATORS="+names)
		c := harness.Dial(t, s.GRPC)
		for _, pairs := range headers {
			harness.Check(t, refusalOf(s.Post(t, "/v1/sort", `{"resourceList": ""}`, pairs...)))
			_, err := c.Patch(metadata.AppendToOutgoingContext(context.Background(), pairs...), patch(configMap, noEdit()))
			harness.Check(t, err)
		}
		harness.Check(t, s.Stop(sigterm))
		for id := range headers {
			if got, want := strings.Count(s.Log(), `"trace_id":"`+id), 2*strings.Count(joined, id); got != want {
				t.Errorf("with %q, %d calls joined the trace of %s, want %d", names, got, headers[id][0], want)
			}
		}
	}
}

func TestEverySeriesStartsAtZero(t *testing.T) {
	t.Parallel()
	w := serveWebhook(t, "- sort: {}")
	routes := [][2]string{{"Admit", "admission"}, {"MutateAerospike", "admission"}}
	for _, method := range krmdv1.KRMService_ServiceDesc.Methods {
		routes = append(routes, [2]string{method.MethodName, "grpc"}, [2]string{method.MethodName, "rest"})
	}
	series := []string{
		"calls_total{method=%q,transport=%q}", "call_duration_seconds_count{method=%q,transport=%q}",
		"received_bytes_total{method=%q,transport=%q}", "sent_bytes_total{method=%q,transport=%q}",
	}
	for _, reason := range append(apierror.Reasons(), "OVERLOADED", "CANCELLED", "DEADLINE_EXCEEDED") {
		series = append(series, `refusals_total{method=%q,reason="`+string(reason)+`",transport=%q}`)
	}
	metrics := w.Get(t, "/metrics").Body
	for _, route := range routes {
		for _, format := range series {
			if line := fmt.Sprintf("\nkrmd_"+format+" 0\n", route[0], route[1]); !strings.Contains(metrics, line) {
				t.Errorf("the metrics lack %q", line)
			}
		}
	}
}

func TestKubernetesReadsTheWarningHeaders(t *testing.T) {
	t.Parallel()
	s := programs.Serve(t)
	route := "/v1/patch?edits=" + url.QueryEscape("[upsert: {path: metadata.labels.a, value: 1}]")
	for name, want := range map[string]string{
		`"café 世界"`:                  "café 世界",
		`'a"b\n'`:                    `a"b\n`,
		`"a\r\nb\e[0m\u202e"`:        "a<U+000D><U+000A>b<U+001B>[0m<U+202E>",
		strings.Repeat("é", 100_000): "éé…",
	} {
		reply := s.Post(t, route, "apiVersion: v1\nkind: A\nmetadata:\n  name: "+name+"\n", contentType, yamlType)
		warnings, errs := utilnet.ParseWarningHeaders(reply.Header.Values("Warning"))
		if len(errs) > 0 || len(warnings) != 1 || !strings.Contains(warnings[0].Text, want) || len(warnings[0].Text) > 1024 {
			t.Errorf("got %.2000q %v, want a warning with %q", reply.Header.Values("Warning"), errs, want)
		}
	}
}

func TestAnUnknownContentEncodingIs415(t *testing.T) {
	t.Parallel()
	w := serveWebhook(t, "- sort: {}")
	for _, encoding := range []string{"br", "deflate", "gzip, br", "gzip, gzip"} {
		admitted, err := harness.Fetch(w.identity.HTTPClient(nil), "https://"+w.Admission+"/v1/admit", []byte("{}"), "Content-Encoding", encoding)
		harness.Check(t, err)
		for _, reply := range []harness.Reply{admitted, w.Post(t, "/v1/sort", "{}", "Content-Encoding", encoding)} {
			wantReason(t, refusalOf(reply), apierror.InvalidRequest, "gzip")
			if reply.Status != http.StatusUnsupportedMediaType || reply.Header.Get("Accept-Encoding") != "gzip" {
				t.Errorf("%s gave %+v", encoding, reply)
			}
		}
	}
	for encoding, body := range map[string]string{"X-GZIP": gzipped(t, configMap), "identity, gzip": gzipped(t, configMap), "identity": configMap} {
		if reply := w.Post(t, "/v1/sort", body, contentType, yamlType, "Content-Encoding", encoding); reply.Body != configMap {
			t.Errorf("%s gave %+v", encoding, reply)
		}
	}
}

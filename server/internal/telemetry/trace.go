package telemetry

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"slices"

	"github.com/go-logr/logr/funcr"
	"go.opentelemetry.io/contrib/propagators/autoprop"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/krmd/krmd/server/internal/call"
)

// NewTracerProvider follows the standard OTEL_* variables, and warns of those that it has to ignore.
// It returns nil if no traces are to be sent.
func NewTracerProvider(ctx context.Context, version string, log *slog.Logger) *sdktrace.TracerProvider {
	// The SDK has only these two ways, both global, to tell of a bad setting or a failed export.
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { log.Warn("tracing failed", "error", err) }))
	const verbosityOfWarnings = 1
	warn := func(_, details string) { log.Warn("tracing has a problem", "details", details) }
	otel.SetLogger(funcr.New(warn, funcr.Options{Verbosity: verbosityOfWarnings}))

	cleanEnvironment(log)
	if !wantsTraces(log) {
		return nil
	}
	exporter, err := newExporter(ctx)
	if err != nil {
		log.Warn("no traces will be sent", "error", err)
		return nil
	}
	source, err := resource.New(ctx, resource.WithTelemetrySDK(),
		resource.WithAttributes(attribute.String("service.name", "krmd"), attribute.String("service.version", version)), resource.WithFromEnv())
	if err != nil {
		// The resource still has all that could be read.
		warnOfValue(log, "OTEL_RESOURCE_ATTRIBUTES", "pairs such as key=value, with commas between")
	}
	return sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter), sdktrace.WithResource(source))
}

func wantsTraces(log *slog.Logger) bool {
	if os.Getenv("OTEL_SDK_DISABLED") == "true" {
		return false
	}
	exporters := listIn("OTEL_TRACES_EXPORTER")
	if slices.ContainsFunc(exporters, func(name string) bool { return name != "otlp" && name != "none" }) {
		warnOfValue(log, "OTEL_TRACES_EXPORTER", "otlp or none")
	}
	hasEndpoint := os.Getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT") != "" || os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT") != ""
	return !slices.Contains(exporters, "none") && (hasEndpoint || slices.Contains(exporters, "otlp"))
}

// newExporter stands in for OpenTelemetry's autoexport, which would link the exporters of metrics and logs too.
func newExporter(ctx context.Context) (sdktrace.SpanExporter, error) {
	if cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL"), os.Getenv("OTEL_EXPORTER_OTLP_PROTOCOL")) == "grpc" {
		return otlptracegrpc.New(ctx)
	}
	return otlptracehttp.New(ctx)
}

// newPropagator returns the readers of a caller's trace that OTEL_PROPAGATORS names, or else that of W3C.
func newPropagator(log *slog.Logger) propagation.TextMapPropagator {
	names := listIn("OTEL_PROPAGATORS")
	named, err := autoprop.TextMapPropagator(names...)
	if err != nil {
		warnOfValue(log, "OTEL_PROPAGATORS", "a list of tracecontext, baggage, b3, b3multi, jaeger, xray and ottrace, or none")
	}
	if len(names) == 0 || named == nil {
		return propagation.TraceContext{}
	}
	return named
}

// headers lets a propagator read a call's headers. krmd calls nobody, so it never writes them or passes baggage on.
type headers func(name string) string

func (h headers) Get(name string) string { return h(name) }
func (headers) Set(string, string)       {}
func (headers) Keys() []string           { return nil }

// Trace returns the interceptor that gives each call a span, within the caller's trace if it has one.
func Trace(provider trace.TracerProvider, log *slog.Logger) call.Interceptor {
	tracer := provider.Tracer("krmd")
	propagator := newPropagator(log)
	return func(ctx context.Context, c *call.Call, next call.Handler) error {
		ctx = propagator.Extract(ctx, headers(c.Header))
		ctx, span := tracer.Start(ctx, "krmd.v1.KRMService/"+c.Method, trace.WithSpanKind(trace.SpanKindServer))
		defer span.End()
		err := next(ctx)
		span.SetAttributes(
			attribute.String("krmd.request_id", c.ID), attribute.String("krmd.transport", c.Transport), attribute.String("krmd.outcome", call.Outcome(err)),
			attribute.Int("krmd.received_bytes", c.Received), attribute.Int("krmd.sent_bytes", c.Sent))
		if err != nil {
			span.SetStatus(codes.Error, call.Outcome(err))
		}
		return err
	}
}

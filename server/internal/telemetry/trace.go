package telemetry

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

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

// NewTracerProvider follows the standard OTEL_* variables. It returns nil if they ask for no traces.
func NewTracerProvider(ctx context.Context, version string) (*sdktrace.TracerProvider, error) {
	endpoint := cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"), os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT"))
	name := os.Getenv("OTEL_TRACES_EXPORTER")
	switch {
	case strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true"), name == "none", name == "" && endpoint == "":
		return nil, nil
	case name != "" && name != "otlp":
		return nil, fmt.Errorf("OTEL_TRACES_EXPORTER is %q; use otlp or none", name)
	}
	var exporter sdktrace.SpanExporter
	var err error
	switch protocol := cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL"), os.Getenv("OTEL_EXPORTER_OTLP_PROTOCOL")); protocol {
	case "grpc":
		exporter, err = otlptracegrpc.New(ctx)
	case "", "http/protobuf":
		exporter, err = otlptracehttp.New(ctx)
	default:
		err = fmt.Errorf("the OTLP protocol is %q; use http/protobuf or grpc", protocol)
	}
	if err != nil {
		return nil, err
	}
	source, err := resource.New(ctx, resource.WithTelemetrySDK(),
		resource.WithAttributes(attribute.String("service.name", "krmd"), attribute.String("service.version", version)), resource.WithFromEnv())
	if err != nil {
		return nil, err
	}
	return sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter), sdktrace.WithResource(source)), nil
}

// Trace returns the interceptor that gives each call a span, within the caller's W3C trace if it has one.
func Trace(provider trace.TracerProvider) call.Interceptor {
	tracer := provider.Tracer("krmd")
	return func(ctx context.Context, c *call.Call, next call.Handler) error {
		parent := propagation.MapCarrier{"traceparent": c.Header("traceparent"), "tracestate": c.Header("tracestate")}
		ctx, span := tracer.Start(propagation.TraceContext{}.Extract(ctx, parent), "krmd.v1.KRMService/"+c.Method, trace.WithSpanKind(trace.SpanKindServer))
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

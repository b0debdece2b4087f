// Package gateway is the REST form of the service.
package gateway

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"unicode"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/server/internal/call"
	generated "github.com/krmd/krmd/server/internal/gateway/krmd/v1"
	"github.com/krmd/krmd/server/internal/web"
	"github.com/krmd/krmd/service"
)

// Register adds the REST routes to mux. The generated handlers call the service
// directly, inside the interceptors, so a body is never copied through gRPC.
func Register(mux *http.ServeMux, runner call.Runner, svc *service.Service) error {
	gateway := runtime.NewServeMux(
		runtime.WithMarshalerOption(runtime.MIMEWildcard, marshaler{}),
		runtime.WithDisablePathLengthFallback(),
		runtime.WithIncomingHeaderMatcher(func(string) (string, bool) { return "", false }),
		runtime.WithForwardResponseRewriter(keepResponse),
		runtime.WithErrorHandler(keepError),
	)
	if err := generated.RegisterKRMServiceHandlerServer(context.Background(), gateway, svc); err != nil {
		return err
	}
	respond := func(ctx context.Context, c *call.Call, r *http.Request, body []byte, header http.Header) (*web.Answer, error) {
		x := &exchange{ctx: ctx, service: svc, request: r, body: body, received: len(body), reserveCopies: c.ReserveCopies, header: header}
		forwarded := r.WithContext(context.WithValue(ctx, exchangeKey{}, x))
		forwarded.Body = x
		gateway.ServeHTTP(x, forwarded)
		if x.response == nil {
			return nil, cmp.Or(x.syntaxError(), x.err)
		}
		return x.answer(), nil
	}
	var routes []string
	for _, method := range krmdv1.KRMService_ServiceDesc.Methods {
		route := "/v1/" + kebab(method.MethodName)
		routes = append(routes, route)
		mux.Handle("POST "+route, web.Handler(runner, "rest", method.MethodName, respond))
		mux.HandleFunc(route, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Allow", http.MethodPost)
			web.WriteStatus(w, status.New(codes.Unimplemented, route+" takes POST"))
		})
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		web.WriteStatus(w, status.New(codes.NotFound, "there is no such route; POST to "+strings.Join(routes, ", ")))
	})
	return nil
}

// kebab turns a name such as ApplyDefaults into apply-defaults.
func kebab(name string) string {
	var out []rune
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			out = append(out, '-')
		}
		out = append(out, unicode.ToLower(r))
	}
	return string(out)
}

type exchangeKey struct{}

// exchange stands in for the body and the ResponseWriter of one request. That
// is how the marshaler gets to see the headers and the query, and how the
// response or the error gets back to the interceptors.
type exchange struct {
	ctx     context.Context
	service *service.Service
	request *http.Request
	// body is dropped once it is decoded, and received keeps its length.
	body     []byte
	received int
	// reserveCopies must be called before the body is copied.
	reserveCopies func() error
	// unchecked is the request's JSON, if its list is left for the service to check.
	unchecked   []byte
	requestType protoreflect.MessageType
	// raw is whether the body is the resourceList itself. The answer is then the resulting text, in the same encoding.
	raw      bool
	encoding service.Encoding

	header   http.Header
	response proto.Message
	err      error
}

func (x *exchange) Read([]byte) (int, error)       { return 0, io.EOF }
func (x *exchange) Close() error                   { return nil }
func (x *exchange) Header() http.Header            { return x.header }
func (x *exchange) WriteHeader(int)                {}
func (x *exchange) Write(data []byte) (int, error) { return len(data), nil }

// keepError stores a call's error in its exchange, instead of sending it.
func keepError(ctx context.Context, _ *runtime.ServeMux, _ runtime.Marshaler, _ http.ResponseWriter, _ *http.Request, err error) {
	x, ok := ctx.Value(exchangeKey{}).(*exchange)
	// If decoding failed, its error is stored already. The generated handler passes on only the text of that.
	if !ok || x.err != nil {
		return
	}
	x.err = err
	isGatewaysOwn := apierror.FromStatus(status.Convert(err)) == nil
	if isGatewaysOwn && status.Code(err) == codes.InvalidArgument {
		x.err = invalid("a header is malformed, such as Grpc-Timeout")
	}
}

// keepResponse stores a call's response in its exchange, instead of sending it.
func keepResponse(ctx context.Context, response proto.Message) (any, error) {
	if x, ok := ctx.Value(exchangeKey{}).(*exchange); ok {
		x.response = response
	}
	return nil, nil
}

// marshaler serves unary calls only, so the gateway needs just these of its methods.
type marshaler struct{ runtime.Marshaler }

func (marshaler) ContentType(any) string { return "application/json" }

// Marshal has nothing to do, since the exchange encodes the response.
func (marshaler) Marshal(any) ([]byte, error) { return nil, nil }

func (marshaler) NewDecoder(body io.Reader) runtime.Decoder {
	return runtime.DecoderFunc(func(into any) error {
		x, isExchange := body.(*exchange)
		request, isMessage := into.(proto.Message)
		if !isExchange || !isMessage {
			return errors.ErrUnsupported
		}
		x.err = x.decode(request)
		x.body = nil
		return x.err
	})
}

package cli

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"
	"google.golang.org/grpc"

	"github.com/krmd/krmd/client"
)

// remote is how to reach a server.
type remote struct {
	server                   string
	useTLS, gzip             bool
	ca, cert, key, tokenFile string
}

func (r *remote) register(f *pflag.FlagSet) {
	f.StringVar(&r.server, "server", "", "call the krmd at this gRPC `host:port` instead of working in process")
	f.BoolVar(&r.useTLS, "tls", false, "use TLS, which the other --tls flags imply")
	f.StringVar(&r.ca, "tls-ca", "", "a PEM `file` of the CAs to trust")
	f.StringVar(&r.cert, "tls-cert", "", "a client certificate `file`")
	f.StringVar(&r.key, "tls-key", "", "the `file` of its key")
	f.StringVar(&r.tokenFile, "token-file", "", "a `file` whose first token is sent to the server")
	f.BoolVar(&r.gzip, "gzip", false, "compress calls to the server")
}

// warnOfIdleServerFlags tells a user who has left out --server that the work is done in process.
func (a *app) warnOfIdleServerFlags() {
	for _, flag := range offeredFlags(a.command) {
		if a.remote.server == "" && flag.Changed && flag.Name != "server" && headingOf(flag) == serverHeading {
			a.note("warning: --%s does nothing without --server", flag.Name)
		}
	}
}

// invoke makes a call in process, or on the server if there is one.
func invoke[Request, Response any](ctx context.Context, r *remote, request Request,
	local func(context.Context, Request) (Response, error),
	onServer func(*client.Client, context.Context, Request, ...grpc.CallOption) (Response, error),
) (none Response, _ error) {
	if r.server == "" {
		return local(ctx, request)
	}
	options, err := r.options()
	if err != nil {
		return none, err
	}
	c, err := client.Dial(r.server, options...)
	if err != nil {
		return none, err
	}
	defer c.Close()
	return onServer(c, ctx, request)
}

func (r *remote) options() ([]client.Option, error) {
	if strings.HasPrefix(r.server, "http://") || strings.HasPrefix(r.server, "https://") {
		return nil, errors.New("--server takes the gRPC address, such as localhost:9090, and no URL")
	}
	var options []client.Option
	if r.gzip {
		options = append(options, client.WithGzip())
	}
	if r.tokenFile != "" {
		token, err := firstToken(r.tokenFile)
		if err != nil {
			return nil, err
		}
		options = append(options, client.WithToken(token))
	}
	if !r.useTLS && r.ca+r.cert+r.key == "" {
		return options, nil
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if r.ca != "" {
		pem, err := os.ReadFile(r.ca)
		if err != nil {
			return nil, err
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("%s holds no PEM certificate", r.ca)
		}
	}
	if (r.cert == "") != (r.key == "") {
		return nil, errors.New("--tls-cert and --tls-key go together")
	}
	if r.cert != "" {
		certificate, err := tls.LoadX509KeyPair(r.cert, r.key)
		if err != nil {
			return nil, err
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	return append(options, client.WithTLS(config)), nil
}

func firstToken(path string) (string, error) {
	file, err := readSource(path)
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(strings.TrimPrefix(file.text, byteOrderMark)) {
		if token := strings.TrimSpace(line); token != "" && token[0] != '#' {
			return token, nil
		}
	}
	return "", fmt.Errorf("%s holds no token", path)
}

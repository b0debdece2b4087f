// Package credentials holds the server's certificates and tokens, and follows their files as they are renewed.
package credentials

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/server/internal/call"
)

const rereadAfter = 500 * time.Millisecond

// reloading is a value that is parsed from files. They are read again on use, which
// needs no goroutine, and works when Kubernetes renews them by swapping a symlink.
type reloading[T any] struct {
	paths []string
	parse func(contents [][]byte) (T, error)
	log   *slog.Logger

	mu       sync.Mutex
	readAt   time.Time
	contents [][]byte
	value    T
}

func load[T any](log *slog.Logger, parse func([][]byte) (T, error), paths ...string) (*reloading[T], error) {
	f := &reloading[T]{paths: paths, parse: parse, log: log}
	return f, f.read()
}

// read parses the files if they have changed. It reports a fault only once, until they change again.
func (f *reloading[T]) read() error {
	f.readAt = time.Now()
	contents := make([][]byte, len(f.paths))
	var readErr error
	for i, path := range f.paths {
		var err error
		contents[i], err = os.ReadFile(path) //nolint:gosec // The operator names the file.
		readErr = errors.Join(readErr, err)
	}
	if f.contents != nil && slices.EqualFunc(contents, f.contents, bytes.Equal) {
		return nil
	}
	f.contents = contents
	if readErr != nil {
		return readErr
	}
	value, err := f.parse(contents)
	if err != nil {
		return fmt.Errorf("%s: %w", strings.Join(f.paths, ", "), err)
	}
	f.value = value
	return nil
}

// current returns the last good value: a renewal may be caught half written.
func (f *reloading[T]) current() T {
	f.mu.Lock()
	defer f.mu.Unlock()
	if time.Since(f.readAt) > rereadAfter {
		if err := f.read(); err != nil {
			f.log.Warn("keeping the previous credentials", "error", err)
		}
	}
	return f.value
}

// Files names a listener's credentials. Each may be empty.
type Files struct{ Cert, Key, ClientCA, Tokens string }

// Guard secures a listener.
type Guard struct {
	tls       *reloading[*tls.Config]
	tokens    *reloading[[][sha256.Size]byte]
	needsCert bool
}

// NewGuard returns a guard that uses the files. It fails if they cannot be read now.
func NewGuard(files Files, log *slog.Logger) (_ *Guard, err error) {
	g := &Guard{needsCert: files.ClientCA != ""}
	switch {
	case (files.Cert == "") != (files.Key == ""):
		return nil, errors.New("a TLS certificate and its key must be given together")
	case files.Cert == "" && g.needsCert:
		return nil, errors.New("a client CA needs a TLS certificate and key too")
	case g.needsCert:
		g.tls, err = load(log, parseTLS, files.Cert, files.Key, files.ClientCA)
	case files.Cert != "":
		g.tls, err = load(log, parseTLS, files.Cert, files.Key)
	}
	if err == nil && files.Tokens != "" {
		g.tokens, err = load(log, parseTokens, files.Tokens)
	}
	return g, err
}

// parseTLS takes a certificate, its key, and perhaps the CAs of clients.
func parseTLS(contents [][]byte) (*tls.Config, error) {
	certificate, err := tls.X509KeyPair(contents[0], contents[1])
	if err != nil {
		return nil, err
	}
	config := &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12, NextProtos: []string{"h2", "http/1.1"}}
	if len(contents) > 2 {
		// The kubelet's probes have no certificate, so the handshake must not require one. Authenticate does.
		config.ClientAuth = tls.VerifyClientCertIfGiven
		config.ClientCAs = x509.NewCertPool()
		if !config.ClientCAs.AppendCertsFromPEM(contents[2]) {
			return nil, errors.New("the client CA file holds no PEM certificate")
		}
	}
	return config, nil
}

func parseTokens(contents [][]byte) (sums [][sha256.Size]byte, err error) {
	for line := range strings.Lines(strings.TrimPrefix(string(contents[0]), "\ufeff")) {
		if token := strings.TrimSpace(line); token != "" && token[0] != '#' {
			sums = append(sums, sha256.Sum256([]byte(token)))
		}
	}
	if len(sums) == 0 {
		return nil, errors.New("the file holds no token; write one on each line")
	}
	return sums, nil
}

// IsOpen reports whether the guard neither encrypts nor asks for a token.
func (g *Guard) IsOpen() bool { return g.tls == nil && g.tokens == nil }

// TLS returns a configuration that follows the files, or nil for plain text.
func (g *Guard) TLS() *tls.Config {
	if g.tls == nil {
		return nil
	}
	return &tls.Config{
		MinVersion:         tls.VersionTLS12,
		GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) { return g.tls.current(), nil },
	}
}

// Authenticate checks a call's client certificate and token, as far as they are required.
func (g *Guard) Authenticate(c *call.Call) error {
	if g.needsCert && (c.TLS == nil || len(c.TLS.VerifiedChains) == 0) {
		return apierror.Newf(apierror.Unauthenticated, "a client certificate is required")
	}
	if g.tokens == nil {
		return nil
	}
	scheme, token, _ := strings.Cut(c.Header("Authorization"), " ")
	// Compare hashes, and never stop early, so that timing reveals neither a token's length nor its line.
	given := sha256.Sum256([]byte(strings.TrimSpace(token)))
	matches := 0
	for _, sum := range g.tokens.current() {
		matches |= subtle.ConstantTimeCompare(given[:], sum[:])
	}
	if matches == 0 || !strings.EqualFold(scheme, "Bearer") {
		return apierror.Newf(apierror.Unauthenticated, "a valid token is required, as the header Authorization: Bearer TOKEN")
	}
	return nil
}

// Intercept is Authenticate as an interceptor.
func (g *Guard) Intercept(ctx context.Context, c *call.Call, next call.Handler) error {
	if err := g.Authenticate(c); err != nil {
		return err
	}
	return next(ctx)
}

package harness

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// Identity is a self-signed certificate for 127.0.0.1, and so its own CA.
type Identity struct {
	Cert, Key string
	PEM       []byte
	pair      tls.Certificate
}

// NewIdentity writes a new certificate and key to dir, over any that are there.
func NewIdentity(t testing.TB, dir string) *Identity {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	Check(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "test"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true,
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	Check(t, err)
	encodedKey, err := x509.MarshalECPrivateKey(key)
	Check(t, err)
	id := &Identity{
		Cert: filepath.Join(dir, "tls.crt"), Key: filepath.Join(dir, "tls.key"),
		PEM:  pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
		pair: tls.Certificate{Certificate: [][]byte{certificate}, PrivateKey: key},
	}
	Check(t, os.WriteFile(id.Cert, id.PEM, 0o600))
	Check(t, os.WriteFile(id.Key, pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: encodedKey}), 0o600))
	return id
}

// Trusted returns a client configuration that trusts only this identity. If shown is not nil, it is the client's certificate.
func (id *Identity) Trusted(shown *Identity) *tls.Config {
	config := &tls.Config{RootCAs: x509.NewCertPool(), MinVersion: tls.VersionTLS12}
	config.RootCAs.AppendCertsFromPEM(id.PEM)
	if shown != nil {
		config.Certificates = []tls.Certificate{shown.pair}
	}
	return config
}

// HTTPClient returns a client that is configured by Trusted, and opens a new connection for each request.
func (id *Identity) HTTPClient(shown *Identity) *http.Client {
	return &http.Client{Transport: &http.Transport{TLSClientConfig: id.Trusted(shown), DisableKeepAlives: true}}
}

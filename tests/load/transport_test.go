//go:build load

package load_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/tests/internal/harness"
)

var errOverloaded = errors.New("OVERLOADED")

// transport is a way to call Patch. It sends bytes that were encoded beforehand, because
// the callers share the cores with the server, and a real client would encode every attempt.
type transport struct {
	name       string
	grpc, gzip bool
}

var transports = []transport{
	{name: "gRPC", grpc: true},
	{name: "gRPC, gzip", grpc: true, gzip: true},
	{name: "REST"},
	{name: "REST, gzip", gzip: true},
}

// grpcPrefix is the length of what precedes a gRPC message: a flag for compression, and the size.
const grpcPrefix = 5

func (tr transport) encode(t *testing.T, request *krmdv1.PatchRequest) []byte {
	if !tr.grpc {
		return tr.compress(t, restjson.Marshal(request))
	}
	message, err := proto.Marshal(request)
	harness.Check(t, err)
	message = tr.compress(t, message)
	prefix := make([]byte, grpcPrefix)
	if tr.gzip {
		prefix[0] = 1
	}
	binary.BigEndian.PutUint32(prefix[1:], uint32(len(message)))
	return append(prefix, message...)
}

func (tr transport) compress(t *testing.T, data []byte) []byte {
	if !tr.gzip {
		return data
	}
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	_, err := writer.Write(data)
	harness.Check(t, errors.Join(err, writer.Close()))
	return compressed.Bytes()
}

// newClient returns a client with connections of its own, and a function that closes them.
// CloseIdleConnections would miss one that is still tidying up after a refused call.
func (tr transport) newClient() (with *http.Client, closeAll func()) {
	inUse, closeAll := context.WithCancel(context.Background())
	dial := func(ctx context.Context, network, addr string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, addr)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(inUse, func() { _ = conn.Close() })
		return conn, nil
	}
	var protocols http.Protocols
	protocols.SetHTTP1(!tr.grpc)
	protocols.SetUnencryptedHTTP2(tr.grpc)
	roundTripper := &http.Transport{Protocols: &protocols, DialContext: dial, DisableCompression: true}
	return &http.Client{Transport: roundTripper, Timeout: 2 * time.Minute}, closeAll
}

// send makes one attempt, and returns the encoded answer or errOverloaded.
func (tr transport) send(with *http.Client, s *harness.Server, body []byte) (string, error) {
	encoding := "identity"
	if tr.gzip {
		encoding = "gzip"
	}
	if tr.grpc {
		return sendGRPC(with, s, body, encoding)
	}
	reply, err := harness.Fetch(with, "http://"+s.HTTP+"/v1/patch", body, "Content-Encoding", encoding)
	switch {
	case err != nil:
		return "", err
	case reply.Status == http.StatusServiceUnavailable:
		return "", errOverloaded
	case reply.Status != http.StatusOK:
		return "", fmt.Errorf("HTTP %d: %s", reply.Status, reply.Body)
	}
	return reply.Body, nil
}

func sendGRPC(with *http.Client, s *harness.Server, body []byte, encoding string) (string, error) {
	url := "http://" + s.GRPC + krmdv1.KRMService_Patch_FullMethodName
	reply, err := harness.Fetch(with, url, body, "Content-Type", "application/grpc", "Grpc-Encoding", encoding)
	if err != nil {
		return "", err
	}
	// A call that fails without an answer has its status in the headers.
	status := reply.Trailer
	if reply.Body == "" {
		status = reply.Header
	}
	switch status.Get("Grpc-Status") {
	case strconv.Itoa(int(codes.OK)):
		return reply.Body, nil
	case strconv.Itoa(int(codes.Unavailable)):
		return "", errOverloaded
	}
	return "", fmt.Errorf("gRPC status %s: %s", status.Get("Grpc-Status"), status.Get("Grpc-Message"))
}

// decode returns the list in an answer.
func (tr transport) decode(t *testing.T, answer string) string {
	response := &krmdv1.PatchResponse{}
	if !tr.grpc {
		harness.Check(t, restjson.Unmarshal([]byte(answer), response))
		return client.Text(response.GetResourceList())
	}
	message := bytes.NewBufferString(answer[grpcPrefix:])
	if answer[0] == 1 {
		reader, err := gzip.NewReader(message)
		harness.Check(t, err)
		message = new(bytes.Buffer)
		_, err = message.ReadFrom(reader)
		harness.Check(t, err)
	}
	harness.Check(t, proto.Unmarshal(message.Bytes(), response))
	return client.Text(response.GetResourceList())
}

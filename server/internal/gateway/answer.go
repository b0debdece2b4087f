package gateway

import (
	"io"
	"net"
	"strings"

	"google.golang.org/protobuf/proto"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/server/internal/call"
	"github.com/krmd/krmd/server/internal/web"
	"github.com/krmd/krmd/service"
)

type listResponse interface {
	proto.Message
	GetResourceList() *krmdv1.Document
	GetWarnings() []string
}

// answer encodes the response, and sets its headers.
func (x *exchange) answer() *web.Answer {
	list, isList := x.response.(listResponse)
	if isList && x.raw {
		return x.rawAnswer(list)
	}
	x.header.Set("Content-Type", "application/json")
	const worthStreaming = 64 << 10
	if isList && proto.Size(list.GetResourceList()) >= worthStreaming {
		return streamed(list, x.received)
	}
	return web.Bytes(append(restjson.Marshal(x.response), '\n'))
}

func (x *exchange) rawAnswer(list listResponse) *web.Answer {
	addWarnings(x.header, list.GetWarnings())
	if run, isRun := list.(*krmdv1.RunResponse); isRun && run.Diff != nil {
		x.header.Set("Content-Type", "text/x-diff; charset=utf-8")
		return web.Bytes([]byte(run.GetDiff()))
	}
	x.header.Set("Content-Type", "application/yaml")
	text := list.GetResourceList().GetYaml()
	if x.encoding != (service.Encoding{}) {
		return web.Bytes(x.encoding.Encode(text))
	}
	answer := web.Bytes(call.AsBytes(text))
	answer.Holds = call.HeldBy(text, x.received)
	return answer
}

// streamed returns the same bytes as restjson.Marshal and a newline, but makes no copy of the list. It takes the list out of the response.
func streamed(response listResponse, received int) *web.Answer {
	document := response.GetResourceList()
	response.ProtoReflect().Clear(call.ListField(response))
	before := []byte(`{"resourceList":`)
	after := append(restjson.Marshal(response), '\n')
	// The list is the first field, and others always follow it. So a comma takes the place of their opening brace.
	after[0] = ','

	if text := strings.TrimLeft(document.GetJson(), "\ufeff"); text != "" {
		write := func(w io.Writer) error {
			_, err := (&net.Buffers{before, call.AsBytes(text), after}).WriteTo(w)
			return err
		}
		return &web.Answer{Length: len(before) + len(text) + len(after), Holds: call.HeldBy(text, received) + cap(after), Write: write}
	}
	text := document.GetYaml()
	write := func(w io.Writer) error {
		if _, err := w.Write(before); err != nil {
			return err
		}
		if err := restjson.WriteString(w, text); err != nil {
			return err
		}
		_, err := w.Write(after)
		return err
	}
	return &web.Answer{Length: -1, Holds: call.HeldBy(text, received) + cap(after), Write: write}
}

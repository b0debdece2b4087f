package rpc

import (
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

func FuzzCodec(f *testing.F) {
	const yaml, json = "\x0a\x0c\x0a\x0akind: Pod\n", "\x0a\x0c\x12\x0a{\"a\": \"b\"}"
	for _, seed := range []string{"", yaml, json, yaml + "\x0a\x02\x12\x00", yaml + "\x0a\x00", yaml + "\x1a\x01a", "\x0a\x06\x0a\x04abc\xff", yaml[:9]} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var got, want krmdv1.PatchResponse
		err, wantErr := unmarshalRest(takeList(data, &got), &got), proto.Unmarshal(data, &want)
		if (err == nil) != (wantErr == nil) || err == nil && !proto.Equal(&got, &want) {
			t.Fatalf("%q gave %v (%v), want %v (%v)", data, &got, err, &want, wantErr)
		}
		if err != nil {
			return
		}
		// Only a large list is sent by itself. The service sets no unknown fields.
		padding := strings.Repeat(" ", worthTracking)
		want.ResourceList = &krmdv1.Document{Text: &krmdv1.Document_Yaml{Yaml: got.GetResourceList().GetYaml() + padding}}
		if text := got.GetResourceList().GetJson(); text != "" {
			want.ResourceList.Text = &krmdv1.Document_Json{Json: text + padding}
		}
		head, text, err := marshal(proto.Clone(&want))
		if err != nil || text == "" || proto.Unmarshal(append(head, text...), &got) != nil || !proto.Equal(&got, &want) {
			t.Fatalf("%q did not come back the same (%v)", data, err)
		}
	})
}

// BenchmarkCodec compares unmarshal and marshal with the library.
func BenchmarkCodec(b *testing.B) {
	list := &krmdv1.Document{Text: &krmdv1.Document_Yaml{Yaml: strings.Repeat("kind: Pod\n", 100_000)}}
	data, err := proto.Marshal(&krmdv1.PatchResponse{ResourceList: list})
	if err != nil {
		b.Fatal(err)
	}
	b.Run("own", func(b *testing.B) {
		for b.Loop() {
			var m krmdv1.PatchResponse
			_ = unmarshalRest(takeList(data, &m), &m)
			_, _, _ = marshal(&m)
		}
	})
	b.Run("library", func(b *testing.B) {
		for b.Loop() {
			var m krmdv1.PatchResponse
			_ = proto.Unmarshal(data, &m)
			_, _ = proto.Marshal(&m)
		}
	})
}

package restjson

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

// BenchmarkQuote compares appendString with the library call that could replace it.
func BenchmarkQuote(b *testing.B) {
	text := strings.Repeat("    containers:\n    - name: web\n      image: \"registry.example/shop/web:1.27.3\"\n", 10_000)
	out := appendString(nil, text)
	b.Run("own", func(b *testing.B) {
		for b.Loop() {
			out = appendString(out[:0], text)
		}
	})
	b.Run("library", func(b *testing.B) {
		for b.Loop() {
			out, _ = jsontext.AppendQuote(out[:0], text)
		}
	})
}

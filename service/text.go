package service

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
)

// Encoding is how a text was stored. The zero Encoding is UTF-8.
type Encoding struct{ utf16 encoding.Encoding }

// DecodeText returns a file's bytes as text: UTF-16 if a byte order mark says
// so, and else UTF-8. The mark stays in the text. name, which may be empty, is for errors.
func DecodeText(name string, data []byte) (string, Encoding, error) {
	var e Encoding
	decoder, form := unicode.UTF8, "UTF-8"
	switch {
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		e.utf16 = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		e.utf16 = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case utf8.Valid(data):
		return string(data), e, nil
	}
	if e.utf16 != nil {
		decoder, form = e.utf16, "UTF-16"
	}
	// A decoder replaces what is invalid, and that would change bytes that nobody asked to change.
	decoded, err := decoder.NewDecoder().Bytes(data)
	text := string(decoded)
	if err == nil && bytes.Equal(e.Encode(text), data) {
		return text, e, nil
	}
	valid, _, _ := strings.Cut(text, string(utf8.RuneError))
	refusal := fault.At(1+strings.Count(valid, "\n"), apierror.InvalidDocument, "the text is not valid %s; save the file as UTF-8", form)
	return "", Encoding{}, fault.Word(fault.InFile(refusal, name))
}

// Encode returns text as bytes in this encoding.
func (e Encoding) Encode(text string) []byte {
	if e.utf16 == nil {
		return []byte(text)
	}
	// UTF-16 has every character, so encoding cannot fail.
	data, _ := e.utf16.NewEncoder().Bytes([]byte(text))
	return data
}

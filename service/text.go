package service

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
)

// Encoding is how a text was stored. The zero Encoding is UTF-8.
type Encoding struct{ utf16 binary.AppendByteOrder }

// DecodeText returns a file's bytes as text: UTF-16 if a byte order mark says
// so, and else UTF-8. The mark stays in the text. name, which may be empty, is for errors.
func DecodeText(name string, data []byte) (string, Encoding, error) {
	refuse := func(before []byte, problem string) (string, Encoding, error) {
		err := fault.At(1+bytes.Count(before, []byte("\n")), apierror.InvalidDocument, "%s; save the file as UTF-8", problem)
		return "", Encoding{}, fault.Locate(fault.InFile(err, name))
	}
	var order interface {
		binary.ByteOrder
		binary.AppendByteOrder
	}
	switch {
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		order = binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		order = binary.BigEndian
	case utf8.Valid(data):
		return string(data), Encoding{}, nil
	default:
		valid := 0
		for r, size := utf8.DecodeRune(data); r != utf8.RuneError || size > 1; r, size = utf8.DecodeRune(data[valid:]) {
			valid += size
		}
		return refuse(data[:valid], "the text is not valid UTF-8")
	}
	text := make([]byte, 0, len(data)/2)
	for ; len(data) > 0; data = data[2:] {
		if len(data) == 1 {
			return refuse(text, "the UTF-16 text ends in half a character")
		}
		r := rune(order.Uint16(data))
		if utf16.IsSurrogate(r) {
			if data = data[2:]; len(data) >= 2 {
				r = utf16.DecodeRune(r, rune(order.Uint16(data)))
			}
			if r <= 0xFFFF {
				return refuse(text, "the text is not valid UTF-16")
			}
		}
		text = utf8.AppendRune(text, r)
	}
	return string(text), Encoding{order}, nil
}

// Encode returns text as bytes in this encoding.
func (e Encoding) Encode(text string) []byte {
	if e.utf16 == nil {
		return []byte(text)
	}
	data := make([]byte, 0, 2*len(text))
	var units [2]uint16
	for _, r := range text {
		for _, unit := range utf16.AppendRune(units[:0], r) {
			data = e.utf16.AppendUint16(data, unit)
		}
	}
	return data
}

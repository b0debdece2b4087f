package cli

import (
	"errors"
	"io"
	"os"

	"github.com/krmd/krmd/client/internal/atomicdir"
	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service"
)

// source is a text that was read.
type source struct {
	// path is how the user would name it.
	path     string
	text     string
	encoding service.Encoding
	// found is whether it was found in a folder, and so need not hold resources.
	found bool
	// version identifies the bytes that were read, so that a later save is noticed. Only a folder's files have one.
	version atomicdir.Version
	// undecodable says why there is no text, if the bytes are not valid in their encoding.
	undecodable *apierror.Error
}

func decode(path string, data []byte) (source, error) {
	text, encoding, err := service.DecodeText(path, data)
	refusal, _ := errors.AsType[*apierror.Error](err)
	return source{path: path, text: text, encoding: encoding, undecodable: refusal}, err
}

func readSource(path string) (source, error) {
	data, err := os.ReadFile(path) //nolint:gosec // The user names the file.
	if err != nil {
		return source{path: path}, err
	}
	return decode(path, data)
}

func (a *app) readStdin() (source, error) { return a.readArgument("-") }

// isStream reports whether an argument stands for standard input or a pipe.
func isStream(path string) bool { return path == "-" || isPipe(path) }

// readArgument reads a file or a pipe, or standard input for "-".
func (a *app) readArgument(path string) (source, error) {
	name, data, err := a.readBytes(path)
	if err != nil {
		return source{path: name}, err
	}
	return decode(name, data)
}

// readBytes is readArgument for what need not be text. name is how messages call the argument.
func (a *app) readBytes(path string) (name string, data []byte, err error) {
	if path == "-" {
		data, err = io.ReadAll(a.stdin)
		return "<stdin>", data, err
	}
	data, err = os.ReadFile(path) //nolint:gosec // The user names the file.
	return path, data, err
}

// place puts an error in this source if it has a line.
func (s source) place(e *apierror.Error) {
	if e.Line > 0 {
		e.File = s.path
	}
}

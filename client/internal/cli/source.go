package cli

import (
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
}

func decode(path string, data []byte) (source, error) {
	text, encoding, err := service.DecodeText(path, data)
	return source{path: path, text: text, encoding: encoding}, err
}

func readSource(path string) (source, error) {
	data, err := os.ReadFile(path) //nolint:gosec // The user names the file.
	if err != nil {
		return source{path: path}, err
	}
	return decode(path, data)
}

func (a *app) readStdin() (source, error) {
	const path = "<stdin>"
	data, err := io.ReadAll(a.stdin)
	if err != nil {
		return source{path: path}, err
	}
	return decode(path, data)
}

// place puts an error in this source if it has a line.
func (s source) place(e *apierror.Error) {
	if e.Line > 0 {
		e.File = s.path
	}
}

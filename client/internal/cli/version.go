package cli

import (
	"bytes"
	"os"
	"slices"
	"strings"

	"github.com/krmd/krmd/client/internal/atomicdir"
)

const byteOrderMark = "\ufeff"

// version is one side's version of a file that is compared or merged. It is nil where that side has no such file.
type version struct {
	source
	role role
	// data holds the bytes of a file, or the path that a link leads to.
	data         []byte
	isExecutable bool
}

func versionOf(path string, kind role, data []byte) *version {
	// The source keeps the reason why it has no text, and the caller decides whether that matters.
	file, _ := decode(path, data)
	return &version{source: file, role: kind, data: data}
}

// readNamedVersion reads a file or a pipe, or standard input for "-".
func (a *app) readNamedVersion(path string) (*version, error) {
	name, data, err := a.readBytes(path)
	return versionOf(name, manifest, data), err
}

func readFoundVersion(path string, kind role) (*version, error) {
	if kind == symlink {
		target, err := os.Readlink(path)
		return &version{source: source{path: path}, role: kind, data: []byte(target)}, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path) //nolint:gosec // The user names the folder.
	v := versionOf(path, kind, data)
	v.isExecutable = info.Mode()&0o100 != 0
	return v, err
}

func (v *version) isLink() bool { return v != nil && v.role == symlink }

func (v *version) isUndecodable() bool { return v != nil && v.undecodable != nil }

// isBinary goes by a zero byte near the start, as Git does, but knows UTF-16 for text.
func (v *version) isBinary() bool {
	const searched = 8000
	if v == nil {
		return false
	}
	text := v.content()
	return strings.Contains(text[:min(len(text), searched)], "\x00")
}

// content returns the text without its byte order mark or, if there is no valid text, the bytes.
func (v *version) content() string {
	switch {
	case v == nil:
		return ""
	case v.isUndecodable():
		return string(v.data)
	}
	return strings.TrimPrefix(v.text, byteOrderMark)
}

// withContent is the reverse of content: it returns a version that is stored as v is.
func (v *version) withContent(content string) *version {
	if strings.HasPrefix(v.text, byteOrderMark) {
		content = byteOrderMark + content
	}
	changed := versionOf(v.path, v.role, v.encoding.Encode(content))
	changed.isExecutable = v.isExecutable
	return changed
}

func (v *version) equals(other *version) bool {
	if v == nil || other == nil {
		return v == other
	}
	return v.isLink() == other.isLink() && bytes.Equal(v.data, other.data)
}

// onDisk identifies what was read, so that a later save is noticed.
func (v *version) onDisk() atomicdir.Version {
	switch {
	case v == nil:
		return atomicdir.Absent
	case v.isLink():
		return atomicdir.LinkVersion(string(v.data))
	}
	return atomicdir.VersionOf(v.data)
}

// areManifests reports whether the versions of a file in some folders are for the service to read.
// As in any folder run, a file that is no valid text is an error only if it may hold a resource.
func areManifests(versions ...*version) (bool, error) {
	isUnchanged := !slices.ContainsFunc(versions, func(v *version) bool { return !v.equals(versions[0]) })
	all := true
	for _, v := range versions {
		switch {
		case v == nil:
		case v.role != manifest:
			return false, nil
		case v.isUndecodable() && !isUnchanged && mentions(v.data, "apiVersion"):
			return false, v.undecodable
		case v.isUndecodable(), v.isBinary() && !mentions(v.data, "apiVersion"):
			all = false
		}
	}
	return all, nil
}

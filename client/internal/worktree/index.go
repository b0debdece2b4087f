package worktree

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

var errBadIndex = errors.New("its index is damaged, or of an unknown version")

// index is what matters here of an index file.
type index struct {
	names []string
	// link is the extension by which a split index names the file that holds its other entries.
	link []byte
}

// readIndex returns the names of the tracked files, in any order.
func readIndex(gitDir, objectFormat string) ([]string, error) {
	const sha1Size = 20
	hashSize := sha1Size
	if objectFormat == "sha256" {
		hashSize = sha256.Size
	}
	own, err := readIndexFile(filepath.Join(gitDir, "index"), hashSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil || own.link == nil {
		return own.names, err
	}
	link := cursor{data: own.link}
	hash := link.take(hashSize)
	if bytes.Equal(hash, make([]byte, hashSize)) {
		return own.names, nil
	}
	shared, err := readIndexFile(filepath.Join(gitDir, "sharedindex."+hex.EncodeToString(hash)), hashSize)
	if err != nil {
		return nil, err
	}
	if len(link.data) > 0 {
		blankDeleted(shared.names, &link)
	}
	if link.overrun {
		return nil, errBadIndex
	}
	// An entry that only replaces a shared one has no name either.
	return slices.DeleteFunc(append(own.names, shared.names...), func(name string) bool { return name == "" }), nil
}

func readIndexFile(path string, hashSize int) (index, error) {
	data, err := os.ReadFile(path) //nolint:gosec // It lies in the repository of the folder that the user names.
	if err != nil {
		return index{}, err
	}
	return parseIndex(data, hashSize)
}

func parseIndex(data []byte, hashSize int) (index, error) {
	c := cursor{data: data}
	signature := string(c.take(4))
	version := c.number(4)
	if signature != "DIRC" || version < 2 || version > 4 {
		return index{}, errBadIndex
	}
	var parsed index
	name := ""
	for left := c.number(4); left > 0 && !c.overrun; left-- {
		name = c.entry(version, hashSize, name)
		parsed.names = append(parsed.names, name)
	}
	for len(c.data) > hashSize {
		kind := string(c.take(4))
		body := c.take(int(c.number(4))) //nolint:gosec // take refuses a size that is out of range.
		if kind == "link" {
			parsed.link = body
		}
	}
	if c.overrun || len(c.data) != hashSize {
		return index{}, errBadIndex
	}
	return parsed, nil
}

// blankDeleted empties the names whose bits are set in a bitmap in the EWAH format. There a marker
// word stands for a run of words whose bits are all alike, and counts the literal words that follow it.
func blankDeleted(names []string, c *cursor) {
	c.take(4)
	var literals uint64
	for words := c.number(4); words > 0 && !c.overrun; words-- {
		word := c.number(8)
		if literals > 0 {
			literals--
			span := names[:min(64, len(names))]
			for bit := range span {
				if word>>bit&1 == 1 {
					span[bit] = ""
				}
			}
			names = names[len(span):]
			continue
		}
		run := names[:min(64*(word>>1&0xffffffff), uint64(len(names)))]
		if word&1 == 1 {
			clear(run)
		}
		names, literals = names[len(run):], word>>33
	}
}

// cursor reads data from the front. Once it has run past the end, it gives only empty values.
type cursor struct {
	data    []byte
	overrun bool
}

func (c *cursor) take(size int) []byte {
	if size < 0 || size > len(c.data) {
		c.data, c.overrun = nil, true
		return nil
	}
	taken := c.data[:size]
	c.data = c.data[size:]
	return taken
}

// number reads a big-endian number of up to eight bytes.
func (c *cursor) number(size int) uint64 {
	var word [8]byte
	copy(word[8-size:], c.take(size))
	return binary.BigEndian.Uint64(word[:])
}

// entry reads one entry, and returns its name.
func (c *cursor) entry(version uint64, hashSize int, previous string) string {
	const statSize, hasMoreFlags = 40, 0x4000
	start := len(c.data)
	c.take(statSize + hashSize)
	if c.number(2)&hasMoreFlags != 0 {
		c.take(2)
	}
	prefix := ""
	if version == 4 {
		prefix = c.sharedPrefix(previous)
	}
	name := prefix + string(c.take(bytes.IndexByte(c.data, 0)))
	if version == 4 {
		c.take(1)
	} else {
		// Up to eight zero bytes end the name, and make the entry's size a multiple of eight.
		c.take(8 - (start-len(c.data))%8)
	}
	return name
}

// sharedPrefix reads how many bytes to drop from the end of the previous name, and returns the rest of it.
func (c *cursor) sharedPrefix(previous string) string {
	digit := c.number(1)
	dropped := digit & 0x7f
	for digit&0x80 != 0 {
		digit = c.number(1)
		dropped = (dropped+1)<<7 | digit&0x7f
	}
	if dropped > uint64(len(previous)) {
		c.data, c.overrun = nil, true
		return ""
	}
	return previous[:uint64(len(previous))-dropped]
}

package emit

import (
	"strings"

	"github.com/krmd/krmd/service/internal/budget/slab"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Workspace is memory that one splice after another can use. The zero Workspace is ready. It is not safe for concurrent use.
type Workspace struct {
	members      slab.Slab[member]
	blockEntries slab.Slab[syntax.Entry]
	flowEntries  slab.Slab[flowEntry]
	sources      slab.Slab[int]
	kept         slab.Slab[bool]
	out          []byte
	writer       writer
}

// longestReused is the size of the largest output that is worth a copy, to keep its buffer and to waste no room.
const longestReused = 16 << 10

func (s *Workspace) reset() {
	s.members.Reset()
	s.blockEntries.Reset()
	s.flowEntries.Reset()
	s.sources.Reset()
	s.kept.Reset()
}

// buffer returns room for an output of about this size.
func (s *Workspace) buffer(size int) []byte {
	size += size/16 + 256
	if size > longestReused || size > cap(s.out) {
		return make([]byte, 0, size)
	}
	return s.out[:0]
}

// keep returns a text that outlives the next splice, given one that lies in out.
func (s *Workspace) keep(text string, out []byte) string {
	if cap(out) > longestReused {
		return text
	}
	s.out = out
	return strings.Clone(text)
}

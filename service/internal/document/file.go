package document

import (
	"strings"
	"sync"

	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// format is how a file holds its documents.
type format uint8

const (
	yamlStream format = iota
	jsonValue         // one value, which is an object once it has been read
	jsonArray
	jsonStream // any number of values in a row
)

// inclusion is how a file comes to be in its list.
type inclusion uint8

const (
	askedFor      inclusion = iota // named by the caller, or made by the call
	foundInFolder                  // optional, and read
	passedOver                     // optional or unreadable, and holding no resources
)

// file is one text: a YAML stream, or JSON.
type file struct {
	name      string
	inclusion inclusion
	input     string
	// text is input without byte order marks, and with LF for lone CR line ends.
	text     string
	encoding syntax.Encoding
	format   format
	// plain is whether it was read with Input.Plain.
	plain bool
	// impliedType is what the file's name says of a document with no header, or nil.
	impliedType *krm.ID

	// header is the comment at the top of a stream, which stays there.
	header string
	docs   []*doc
	// spans are where the documents of a JSON file stood.
	spans []syntax.Span
	// startsMarked is whether the first document had a "---".
	startsMarked bool
	// wasEmpty is whether it has no form yet that new resources could follow.
	wasEmpty bool

	// rearranged is whether documents have come, gone or changed places.
	rearranged bool
	// prefersList is set for a file of a folder. If it is JSON and outgrows its one
	// object, it becomes a v1 List, since neither kubectl nor kustomize reads an array.
	prefersList bool
	// formerly is the file whose whole text this new one takes over. That one has wasRenamed set.
	formerly   *file
	wasRenamed bool
	// mayHaveComments is set once resources are released, for the warning if one has to be written afresh.
	mayHaveComments bool
	// anchors holds the anchors in use, each with the last number tried as its suffix.
	anchors map[string]int

	styleOnce sync.Once
	style     emit.Style
}

// formatOf tells the formats apart as far as it can without parsing. An array counts as a jsonValue until it is read.
func formatOf(text string, mustBeJSON bool) format {
	switch {
	case mustBeJSON, strings.TrimSpace(text) != "{}" && syntax.LooksLikeJSON(text):
		return jsonValue
	case syntax.IsObjectStream(text):
		return jsonStream
	}
	return yamlStream
}

func (f *file) isJSON() bool { return f.format != yamlStream }

func (f *file) fileStyle() emit.Style {
	f.styleOnce.Do(func() { f.style = emit.DetectStyle(f.text) })
	return f.style
}

func (f *file) eol() string {
	if eol := emit.LineEnding(f.text); eol != "" {
		return eol
	}
	return "\n"
}

func (f *file) resources(all []*Resource) []*Resource {
	for _, d := range f.docs {
		if d.resource != nil {
			all = append(all, d.resource)
		} else if d.list != nil {
			all = append(all, d.list.items...)
		}
	}
	return all
}

package document

import (
	"errors"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/source"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Most edits to every resource are edits to metadata, and most of a resource's text comes after that. So
// a visit that needs nothing else works on the head: the text up to the colon of the key that follows metadata.
//
//	kind: Deployment
//	metadata:
//	  name: web
//	spec:
//
// The head is parsed, spliced and read back as a resource of its own. The rest was checked when the list was
// read. It is put back behind the same last line, where it reads as it did before.

// jsonClosing stands in for the rest of a JSON object.
const jsonClosing = "0}"

// headLength returns the length of a resource's head, or 0 if it is not worth cutting off. outline is the
// resource's mapping, and start is the offset in the layout of the first byte of its text.
func (r *Resource) headLength(layout *syntax.Layout, outline *yaml.Node, start int) uint16 {
	const shortestRest, longestHead = 128, 1<<16 - 1
	pairs := outline.Content
	next := 2
	for next < len(pairs) && pairs[next-2].Value != yaml.MetadataField {
		next += 2
	}
	if next >= len(pairs) {
		return 0
	}
	length := layout.Indicator(pairs[next+1]) - start
	if !r.src.JSON && outline.Style != 0 {
		return 0
	}
	if length > longestHead || len(r.src.Text)-length < shortestRest {
		return 0
	}
	return uint16(length) //nolint:gosec // The line above bounds it.
}

// Head is Root for a visit that reads only the header and metadata, and writes only within metadata. The tree may lack other fields.
func (c *Cursor) Head() (*yaml.Node, error) {
	// The lines that are tracked are those of a whole tree.
	if c.root != nil || c.head == 0 || c.Changed() || c.foreign || c.list.tracksLines {
		return c.Root()
	}
	src := c.src
	src.Text = src.Text[:c.head]
	if src.JSON {
		src.Text += jsonClosing
	}
	value, err := source.Open(c.worker.Parser, src)
	if err != nil {
		return nil, err
	}
	root := c.unwrap(value.Root)
	if c.HeaderOf(root) != c.Header {
		// The kind, or the block of SOPS, stands in the rest.
		return c.Root()
	}
	c.value, c.root, c.isHead = value, root, true
	return root, nil
}

// writeHead returns the resource's text with root as its head. It returns "" if only the whole text can be written.
func (c *Cursor) writeHead(root *yaml.Node, options source.Options) (string, error) {
	options.Whole = c.src.Text
	written, err := c.value.Splice(c.wrap(root), options)
	if errors.Is(err, emit.ErrLayout) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	head, rest := c.src.Text[:c.head], c.src.Text[c.head:]
	seam := c.value.Layout.Start(c.root.Content[len(c.root.Content)-2])
	if !c.src.JSON {
		seam = strings.LastIndexByte(head, '\n')
	}
	front, isIntact := strings.CutSuffix(written.Text, c.value.Text[seam:])
	if !isIntact {
		return "", nil
	}
	return front + head[seam:] + rest, nil
}

// openWhole opens the whole resource in place of its head, and returns root with the fields that it lacked.
func (c *Cursor) openWhole(root *yaml.Node) (*yaml.Node, error) {
	shared := len(c.root.Content) - 2
	head, lastKey := c.root.Content[:shared], c.root.Content[shared]
	c.root, c.isHead = nil, false
	whole, err := c.Root()
	if err != nil {
		return nil, err
	}
	// The splice knows what is unchanged by its nodes, so the new parse has to use those of the head.
	// It may be modified, since nothing but this cursor holds it yet.
	copy(whole.Content, head)
	at := slices.Index(root.Content, lastKey)
	return tree.WithContent(whole, slices.Concat(root.Content[:at], whole.Content[shared:], root.Content[at+2:])), nil
}

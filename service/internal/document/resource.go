package document

import (
	"cmp"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/source"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// form is how a resource is held.
type form uint8

const (
	asDocument form = iota // the text of a YAML document or JSON object
	asItem                 // the lines of a block list's element, with its dash
	asNode                 // a node of its list's tree
)

// state is what has become of a resource's content.
type state uint8

const (
	asRead      state = iota
	placeholder       // made for a plain text without content, and still empty
	edited
)

// Resource is one Kubernetes object.
type Resource struct {
	krm.Header
	src syntax.Source
	// lines is set once src has changed, if the list tracks lines.
	lines source.Lines
	node  *yaml.Node
	// within is the YAML list that it was read from, or the list whose tree holds node.
	within *itemList
	// impliedType is set for an item that leaves its apiVersion and kind to its list, and for a document that leaves them to its file's name.
	impliedType *krm.ID
	// from is the file that it was read from, and lead the comments above it there, once it has left.
	from *file
	lead string
	// destination is the place in the folder that it has been assigned to, if any.
	destination *destination
	// slot is its index in the spans or tree of the list that it was read from.
	slot int
	// head is the length of the head of its text as that was read, or 0. See head.go.
	head  uint16
	form  form
	state state
	// foreign is whether it came from elsewhere than where it now stands.
	foreign bool
	// needsFirstDocument is whether no document of comments may stand above it in its file.
	needsFirstDocument bool
	// hasSecretIdentity is whether a part of its identity was encrypted.
	hasSecretIdentity bool
}

// destination is a file and a position among the resources that move there.
type destination struct {
	file  string
	index int
}

// HeaderOf returns the header that the resource has when root is its tree.
func (r *Resource) HeaderOf(root *yaml.Node) krm.Header {
	header := krm.HeaderOf(root)
	if r.impliedType != nil && r.impliedType == r.from.impliedType {
		return header.Completed(*r.impliedType)
	}
	if r.impliedType != nil && header.APIVersion == "" && header.Kind == "" {
		header.APIVersion, header.Kind = r.impliedType.APIVersion, r.impliedType.Kind
	}
	return header
}

// File returns the name of the file that the resource is bound for, if it has one.
func (r *Resource) File() string {
	if r.destination != nil {
		return r.destination.file
	}
	return r.from.name
}

// Changed reports whether an edit has changed the resource.
func (r *Resource) Changed() bool { return r.state == edited }

// MoveTo assigns the resource to a file of the folder, and reports whether that is another than before.
func (r *Resource) MoveTo(to krm.Placement) bool {
	before := r.File()
	r.destination = &destination{file: path.Clean(to.File)}
	if to.Index != nil {
		r.destination.index = *to.Index
	}
	return r.File() != before
}

// Place returns where a line of the resource's tree stands in the input. For line 0 that is where the resource begins.
func (r *Resource) Place(line int) (file string, inputLine int) {
	// The lines of a resource that a step has added are those of another text.
	if r.from.name == "" && r.foreign {
		return "", 0
	}
	return r.from.name, cmp.Or(line, r.src.Line)
}

// describe names the resource in a message. A plain document without a kind has no name to give.
func (r *Resource) describe(id krm.ID) string {
	if r.from.plain && id.Kind == "" || r.hasSecretIdentity {
		return ""
	}
	return id.String()
}

// Blame says that err is about this resource, which at the time had the given identity.
func (r *Resource) Blame(id krm.ID, err error) error {
	if err == nil {
		return nil
	}
	return fault.Amend(err, func(e *apierror.Error) {
		e.Resource, e.APIVersion = r.describe(id), id.APIVersion
		e.File, e.Line = r.Place(e.Line)
		if r.hasSecretIdentity {
			e.APIVersion = ""
		}
	})
}

// Locate says that a finding is about this resource.
func (r *Resource) Locate(finding fault.Finding) fault.Finding {
	finding.Resource = r.describe(r.ID)
	finding.File, finding.Line = r.Place(finding.Line)
	return finding
}

// open parses the resource's text. It returns the resource's own tree too.
func (r *Resource) open(parser *syntax.Parser) (value source.Value, root *yaml.Node, err error) {
	if r.form == asNode {
		return value, r.node, nil
	}
	value, err = source.Open(parser, r.src)
	if err != nil {
		return value, nil, err
	}
	if value.Root == nil {
		return value, tree.Null(), nil
	}
	r.lines.Restore(value.Root)
	return value, r.unwrap(value.Root), nil
}

// unwrap returns the resource's tree, given that of its text. The text of an item is a list of one.
func (r *Resource) unwrap(parsed *yaml.Node) *yaml.Node {
	if r.form == asItem {
		return parsed.Content[0]
	}
	return parsed
}

// classify gives a document its header, which its file's name may complete, and tells what it holds.
func (r *Resource) classify(root *yaml.Node) (role krm.Role, err error) {
	role, r.Header, err = krm.ClassifyAs(root, r.from.impliedType)
	if role == krm.ResourceRole && r.from.impliedType != nil && r.Header != krm.HeaderOf(root) {
		r.impliedType = r.from.impliedType
	}
	return role, err
}

// implyTypes gives the items of a typed list, such as a ConfigMapList, the type that they leave out, as kubectl does.
func (list *itemList) implyTypes() {
	itemType := list.header.ItemType()
	if itemType.Kind == "" {
		return
	}
	for _, r := range list.items {
		if r.APIVersion == "" && r.Kind == "" {
			r.impliedType = &itemType
			r.APIVersion, r.Kind = itemType.APIVersion, itemType.Kind
		}
	}
}

// typeFields returns the apiVersion and kind that the resource has to be given when it leaves its list, or nil.
func (r *Resource) typeFields(root *yaml.Node) *yaml.Node {
	if r.impliedType == nil || tree.Get(root, yaml.APIVersionField) != nil || tree.Get(root, yaml.KindField) != nil {
		return nil
	}
	return tree.Map(tree.F(yaml.APIVersionField, tree.String(r.APIVersion)), tree.F(yaml.KindField, tree.String(r.Kind)))
}

// standalone returns the resource's tree as it has to be outside its list.
func (r *Resource) standalone(parser *syntax.Parser) (*yaml.Node, error) {
	_, root, err := r.open(parser)
	if err != nil {
		return nil, err
	}
	if fields := r.typeFields(root); fields != nil {
		return tree.WithContent(root, slices.Concat(fields.Content, tree.Resolve(root).Content)), nil
	}
	return root, nil
}

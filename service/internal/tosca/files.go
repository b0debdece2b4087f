package tosca

import (
	"cmp"
	_ "embed"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

//go:embed builtin.yaml
var builtinText string

// ariaProfile is an import that needs no file.
const ariaProfile = "aria-1.0"

const versionKey = "tosca_definitions_version"

// file is a parsed service template or import.
type file struct {
	name  string
	root  *yaml.Node
	types []*entityType
	// home is the namespace in which the file's own references are looked up.
	home *namespace
}

// written is a part of a file.
type written struct {
	*yaml.Node
	file *file
}

func (w written) get(keys ...string) written { return written{tree.Get(w.Node, keys...), w.file} }

func (w written) isSet() bool { return !tree.IsUnset(w.Node) }

// isBlank reports whether nothing stands where a mapping could. ETSI's templates write that as an empty list.
func (w written) isBlank() bool {
	return !w.isSet() || tree.IsList(w.Node) && len(tree.Elements(w.Node)) == 0
}

func (w written) text() string { return tree.Spelling(w.Node) }

// locate gives an error this place, unless it has a closer one.
func (w written) locate(err error) error {
	if w.Node != nil {
		err = fault.OnLine(err, w.Line)
	}
	return fault.InFile(err, w.file.name)
}

func (w written) errorf(format string, args ...any) error {
	return w.locate(apierror.Newf(apierror.InvalidTemplate, format, args...))
}

// entries iterates over a mapping, or over a list of mappings: TOSCA writes named things in both ways.
func (w written) entries() iter.Seq2[string, written] {
	return func(yield func(string, written) bool) {
		for _, m := range append([]*yaml.Node{w.Node}, tree.Elements(w.Node)...) {
			for name, value := range tree.Fields(m) {
				if !yield(name, written{value, w.file}) {
					return
				}
			}
		}
	}
}

// checkMapping refuses anything but a mapping with distinct keys, or nothing.
func (w written) checkMapping(what string) error {
	if w.isBlank() {
		return nil
	}
	if !tree.IsMap(w.Node) {
		return w.errorf("%s is %s; it must be a mapping", what, tree.TypeOf(w.Node))
	}
	if key := tree.AnyRepeated(w.Node); key != nil {
		return written{key, w.file}.errorf("%s has %s twice", what, shown(tree.Spelling(key)))
	}
	return nil
}

// checkEntries refuses what entries would pass over in silence.
func (w written) checkEntries(what string) error {
	if w.isSet() && tree.IsScalar(w.Node) {
		return w.errorf("%s is %s; it must be a list or a mapping", what, tree.TypeOf(w.Node))
	}
	if !tree.IsList(w.Node) {
		return w.checkMapping(what)
	}
	for _, element := range tree.Elements(w.Node) {
		if err := (written{element, w.file}).checkMapping("an entry of " + what); err != nil {
			return err
		}
	}
	return nil
}

// checkName refuses anything but a scalar, or nothing.
func (w written) checkName(what string) error {
	if w.isSet() && !tree.IsScalar(w.Node) {
		return w.errorf("%s is %s; it must be a name", what, tree.TypeOf(w.Node))
	}
	return nil
}

// namespace is the types that a file sees without a prefix.
type namespace struct {
	types    map[typeName]*entityType
	prefixed map[string][]*namespace
	included map[*file]bool
}

func newNamespace() *namespace {
	return &namespace{map[typeName]*entityType{}, map[string][]*namespace{}, map[*file]bool{}}
}

// loader reads a template and its imports from texts.
type loader struct {
	budget *budget.Budget
	parser *syntax.Parser
	// fetch returns the text of a name.
	fetch func(name string) (string, bool)
	files map[string]*file
	// order holds the files as they were loaded.
	order []*file
	// spaces holds the namespace of each file that is imported under a prefix.
	spaces map[*file]*namespace
	// builtin holds the normative types and ARIA's.
	builtin *namespace
}

func newLoader(b *budget.Budget, fetch func(name string) (string, bool)) *loader {
	return &loader{
		budget: b, parser: syntax.NewParser(b), fetch: fetch,
		files: map[string]*file{}, spaces: map[*file]*namespace{}, builtin: newNamespace(),
	}
}

// fetchFrom finds texts by their names, as given or tidied.
func fetchFrom(texts map[string]string) func(string) (string, bool) {
	tidied := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		tidied[path.Clean(name)] = texts[name]
	}
	return func(name string) (string, bool) {
		if text, found := texts[name]; found {
			return text, true
		}
		text, found := tidied[path.Clean(name)]
		return text, found
	}
}

// open returns the file of a name, or nil if there is none.
func (l *loader) open(name string) (*file, error) {
	if f := l.files[path.Clean(name)]; f != nil {
		return f, nil
	}
	text, found := l.fetch(name)
	if !found {
		return nil, nil
	}
	f, err := l.parse(name, text)
	l.files[path.Clean(name)], l.order = f, append(l.order, f)
	return f, err
}

func (l *loader) parse(name, text string) (*file, error) {
	root, err := l.parser.ParseValue(text)
	if err != nil {
		return nil, fault.Amend(err, func(e *apierror.Error) {
			e.File = name
			if e.Reason == apierror.InvalidDocument {
				e.Reason = apierror.InvalidTemplate
			}
		})
	}
	f := &file{name: name, root: root}
	whole := written{root, f}
	if err := whole.checkMapping("the file"); err != nil {
		return nil, err
	}
	// This comes first, since the rest of such a file would be refused for lesser reasons, or misread.
	if version := whole.get(versionKey); strings.HasPrefix(version.text(), "tosca_2_") {
		return nil, version.errorf("%s names TOSCA 2, whose grammar is not supported; only TOSCA 1.0 to 1.3 can be read", versionKey)
	}
	for _, kind := range []typeKind{nodeKind, relationshipKind, interfaceKind, capabilityKind, groupKind, policyKind} {
		section := whole.get(string(kind) + "_types")
		if err := section.checkMapping(string(kind) + "_types"); err != nil {
			return nil, err
		}
		for name, definition := range section.entries() {
			what := "the " + string(kind) + " type " + name
			if err := cmp.Or(definition.checkMapping(what), definition.get("derived_from").checkName("derived_from of "+what),
				definition.get("requirements").checkEntries("requirements of "+what),
				definition.get("capabilities").checkEntries("capabilities of "+what)); err != nil {
				return nil, err
			}
			f.types = append(f.types, &entityType{typeName: typeName{kind, name}, written: definition})
		}
	}
	return f, nil
}

// load returns the entry file, with all that it imports in its namespace.
func (l *loader) load(entry string) (*file, error) {
	f, err := l.open(entry)
	if err == nil && f == nil {
		err = apierror.Newf(apierror.InvalidTemplate, "the entry %q is not among the files", entry)
	}
	if err != nil {
		return nil, err
	}
	return f, l.include(newNamespace(), f, 0)
}

// include adds a file's types to a namespace, and then its imports'. The first definition of a name wins.
func (l *loader) include(space *namespace, f *file, depth int) error {
	if space.included[f] {
		return nil
	}
	imports := written{f.root, f}.get("imports")
	if depth > l.budget.Depth {
		return imports.locate(l.budget.TooDeep())
	}
	if err := cmp.Or(l.budget.Err(), l.parser.Memory.Reserve((1+len(f.types))*budget.NodeBytes)); err != nil {
		return err
	}
	space.included[f], f.home = true, cmp.Or(f.home, space)
	for _, t := range f.types {
		space.types[t.typeName] = cmp.Or(space.types[t.typeName], t)
	}
	if imports.isSet() && !tree.IsList(imports.Node) {
		return imports.errorf("imports is %s; it must be a list", tree.TypeOf(imports.Node))
	}
	for _, element := range tree.Elements(imports.Node) {
		imported, prefix, err := l.resolve(written{element, f})
		if err != nil {
			return err
		}
		if imported == nil {
			if prefix != "" {
				space.prefixed[prefix] = append(space.prefixed[prefix], l.builtin)
			}
			continue
		}
		into := space
		if prefix != "" {
			into = cmp.Or(l.spaces[imported], newNamespace())
			l.spaces[imported], space.prefixed[prefix] = into, append(space.prefixed[prefix], into)
		}
		if err := l.include(into, imported, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// resolve returns the file that an import names, or nil for a built-in one.
func (l *loader) resolve(statement written) (f *file, prefix string, err error) {
	if pairs := tree.Pairs(statement.Node); len(pairs) == 2 && !statement.get("file").isSet() {
		statement.Node = pairs[1] // TOSCA 1.0 gives each import a name
	}
	name := cmp.Or(tree.Text(statement.Node), tree.Text(statement.get("file").Node))
	if name == "" {
		return nil, "", statement.errorf("an import must be a file's name, or a mapping with file")
	}
	if !strings.Contains(name, "://") && !path.IsAbs(name) {
		f, err = l.open(path.Join(path.Dir(statement.file.name), name))
	}
	if f == nil && err == nil {
		f, err = l.open(name)
	}
	if f == nil && err == nil && name != ariaProfile {
		err = statement.errorf("the import %q is not among the files", withoutCredentials(name))
	}
	return f, statement.get("namespace_prefix").text(), err
}

func withoutCredentials(name string) string {
	scheme, rest, isURL := strings.Cut(name, "://")
	if host, _, _ := strings.Cut(rest, "/"); isURL && strings.Contains(host, "@") {
		return scheme + "://" + rest[strings.LastIndexByte(host, '@')+1:]
	}
	return name
}

// loadBuiltins adds the normative types under each of their spellings.
func (l *loader) loadBuiltins() error {
	f, err := l.parse("", builtinText)
	if err != nil {
		return err
	}
	f.home, l.order = l.builtin, append(l.order, f)
	for _, t := range f.types {
		profile, rest, _ := strings.Cut(t.name, ".")
		if profile == "tosca" {
			_, rest, _ = strings.Cut(rest, ".")
		}
		// The short name drops the lower-case parts, as in network.Port and node.lifecycle.Standard.
		spellings := []string{rest, strings.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyz.")}
		names := []string{t.name}
		switch t.name {
		case "tosca.nodes.BlockStorage", "tosca.nodes.ObjectStorage":
			// TOSCA 1.3 renamed these two.
			spellings = append(spellings, "Storage."+rest)
			names = append(names, "tosca.nodes.Storage."+rest)
		case "tosca.nodes.Abstract.Storage":
			spellings = append(spellings, "AbstractStorage")
		}
		for _, short := range spellings {
			names = append(names, short, profile+":"+short)
		}
		for _, name := range names {
			f.home.types[typeName{t.kind, name}] = cmp.Or(f.home.types[typeName{t.kind, name}], t)
		}
	}
	return nil
}

// Imports follows the imports of entry, calling fetch for each name under which one might be found.
func Imports(b *budget.Budget, entry string, fetch func(name string) (string, bool)) error {
	_, err := newLoader(b, fetch).load(entry)
	return err
}

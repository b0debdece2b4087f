package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// source holds Go packages by their import paths. They are parsed but not compiled, which would take minutes.
type source map[string]*sourcePackage

// sourcePackage is a package as `go list` describes it, with its declarations once it is parsed.
type sourcePackage struct {
	ImportPath, Name, Dir string
	GoFiles               []string
	DepOnly               bool
	Module                struct{ Path, Version string }

	types map[string]declaration
	// ownJSON holds the types that have an UnmarshalJSON method, and so do not look like their Go fields.
	ownJSON map[string]bool
	// constants holds the strings that are declared with each type.
	constants map[string][]string
	// lifecycle holds the literals in the methods that say when a kind is served, by type and method.
	lifecycle map[string][]string
	// group is the API group that the package declares, if it does.
	group *string
}

// declaration is a declared type.
type declaration struct {
	expression ast.Expr
	pkg        *sourcePackage
	file       *ast.File
	// markers holds those between the declaration and the one before it.
	markers markers
}

func (d declaration) hasMarker(marker string) bool {
	return slices.ContainsFunc(d.markers, func(text string) bool { return strings.Contains(text, marker) })
}

// markers are the comments that begin with a plus, without their slashes.
type markers []string

func markersIn(comments []*ast.Comment) markers {
	var all markers
	for _, comment := range comments {
		if text := strings.TrimSpace(strings.TrimPrefix(comment.Text, "//")); strings.HasPrefix(text, "+") {
			all = append(all, text)
		}
	}
	return all
}

func (m markers) has(names ...string) bool {
	return slices.ContainsFunc(m, func(text string) bool {
		name, _, _ := strings.Cut(text, "=")
		return slices.Contains(names, strings.TrimSuffix(name, ":"))
	})
}

// list returns the packages that match the patterns, in the order of their paths. It adds them and their imports to s.
func (s source) list(patterns []string) ([]*sourcePackage, error) {
	arguments := []string{"list", "-deps", "-json=ImportPath,Name,Dir,GoFiles,DepOnly,Module"}
	command := exec.Command("go", append(arguments, patterns...)...) //nolint:gosec // The patterns are constants.
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	var matched []*sourcePackage
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		pkg := &sourcePackage{}
		if err := decoder.Decode(pkg); err != nil {
			return nil, err
		}
		s[pkg.ImportPath] = pkg
		if !pkg.DepOnly {
			matched = append(matched, pkg)
		}
	}
	slices.SortFunc(matched, func(a, b *sourcePackage) int { return strings.Compare(a.ImportPath, b.ImportPath) })
	return matched, nil
}

// imported returns the package that a file knows by a name.
func (s source) imported(file *ast.File, name string) (*sourcePackage, error) {
	for _, spec := range file.Imports {
		pkg := s[strings.Trim(spec.Path.Value, `"`)]
		if spec.Name == nil && pkg.Name == name || spec.Name != nil && spec.Name.Name == name {
			return pkg, pkg.parse()
		}
	}
	return nil, fmt.Errorf("no import is named %s", name)
}

func (p *sourcePackage) parse() error {
	if p.types != nil {
		return nil
	}
	p.types, p.ownJSON = map[string]declaration{}, map[string]bool{}
	p.constants, p.lifecycle = map[string][]string{}, map[string][]string{}
	for _, name := range p.GoFiles {
		if strings.HasPrefix(name, "zz_generated.deepcopy") || strings.HasSuffix(name, ".pb.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(p.Dir, name), nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		p.readDeclarations(file)
	}
	return nil
}

func (p *sourcePackage) readDeclarations(file *ast.File) {
	previousEnd := file.Name.End()
	for _, topLevel := range file.Decls {
		ast.Inspect(topLevel, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.TypeSpec:
				p.types[node.Name.Name] = declaration{node.Type, p, file, markersIn(commentsBetween(file, previousEnd, node.Pos()))}
			case *ast.FuncDecl:
				p.noteMethod(node)
			case *ast.ValueSpec:
				p.noteGroup(node)
				p.noteConstant(node)
			default:
				return true
			}
			return false
		})
		previousEnd = topLevel.End()
	}
}

func commentsBetween(file *ast.File, from, to token.Pos) []*ast.Comment {
	var comments []*ast.Comment
	for _, group := range file.Comments {
		if group.Pos() > from && group.End() < to {
			comments = append(comments, group.List...)
		}
	}
	return comments
}

func (p *sourcePackage) noteMethod(function *ast.FuncDecl) {
	if function.Recv == nil {
		return
	}
	pointer, ok := function.Recv.List[0].Type.(*ast.StarExpr)
	switch name := function.Name.Name; {
	case ok && name == "UnmarshalJSON":
		p.ownJSON[fmt.Sprint(pointer.X)] = true
	case ok && strings.HasPrefix(name, "APILifecycle"):
		p.lifecycle[fmt.Sprint(pointer.X)+"."+name] = literalsIn(function)
	}
}

// noteConstant reads both `A T = "a"` and `A = T("a")`.
func (p *sourcePackage) noteConstant(spec *ast.ValueSpec) {
	if len(spec.Values) != 1 {
		return
	}
	typeName, value := spec.Type, spec.Values[0]
	if conversion, ok := value.(*ast.CallExpr); ok && len(conversion.Args) == 1 {
		typeName, value = conversion.Fun, conversion.Args[0]
	}
	name, isNamed := typeName.(*ast.Ident)
	if !isNamed {
		return
	}
	// A constant that is no literal stands as "?", so that its type gets no list of values that lacks it.
	text := unknownConstant
	if literal, ok := value.(*ast.BasicLit); ok {
		text, _ = strconv.Unquote(literal.Value)
	}
	p.constants[name.Name] = append(p.constants[name.Name], text)
}

const unknownConstant = "?"

// noteGroup takes the first string in Kubernetes' `GroupName = "apps"`, or in Flux's `GroupVersion = schema.GroupVersion{Group: ...}`.
func (p *sourcePackage) noteGroup(spec *ast.ValueSpec) {
	if name := spec.Names[0].Name; name != "GroupName" && name != "GroupVersion" {
		return
	}
	for node := range ast.Preorder(spec) {
		literal, ok := node.(*ast.BasicLit)
		if !ok {
			continue
		}
		if group, err := strconv.Unquote(literal.Value); err == nil {
			p.group = &group
			return
		}
	}
}

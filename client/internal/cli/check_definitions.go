package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

const definitionKind = "CustomResourceDefinition"

// readDefinitions returns the definitions in the files and folders of --crds as one stream, or nil if there are none.
func (a *app) readDefinitions(ctx context.Context, paths []string) (*krmdv1.Document, error) {
	var all []string
	for _, path := range paths {
		texts, err := a.definitionsAt(ctx, path)
		if err != nil {
			return nil, err
		}
		all = append(all, texts...)
	}
	if len(all) == 0 {
		return nil, nil
	}
	return client.YAML(strings.Join(all, "---\n")), nil
}

// definitionsAt returns the text of each definition in a file or folder. A folder of manifests
// may have none for now, but a file without any, or a folder without manifests, is a mistake.
func (a *app) definitionsAt(ctx context.Context, path string) ([]string, error) {
	if path == "" {
		return nil, errors.New("--crds is empty; give it a file or folder")
	}
	read := a.definitionFile
	if isDir(path) {
		read = a.definitionFolder
	}
	files, err := read(path)
	if err != nil {
		return nil, err
	}
	texts, err := a.definitionsIn(ctx, files)
	if err != nil || len(texts) > 0 {
		return texts, err
	}
	none := fmt.Errorf("--crds %s holds no %s", path, definitionKind)
	if !isDir(path) {
		return nil, none
	}
	a.note("warning: %v", none)
	return nil, nil
}

func (a *app) definitionFile(path string) (*folder, error) {
	file, err := a.readArgument(path)
	return folderOf("definitions", file), err
}

// definitionFolder reads the manifests that mention a definition. A fault in any other file does not matter.
func (a *app) definitionFolder(path string) (*folder, error) {
	dir, err := resolveArgument(path)
	if err != nil {
		return nil, err
	}
	// --exclude says what not to check, and the folder of definitions is often among that.
	reader := &app{stderr: a.stderr, skips: skips{showAll: a.skips.showAll}}
	files := &folder{root: dir.resolved, files: map[string]source{}}
	hasManifests := false
	err = reader.walk(dir, nil, func(name string, kind role) error {
		if kind != manifest {
			return nil
		}
		hasManifests = true
		userPath := filepath.Join(path, name)
		data, err := os.ReadFile(userPath) //nolint:gosec // The user names the folder.
		if err != nil || !mentions(data, definitionKind) {
			return err
		}
		file, err := decode(userPath, data)
		file.found = true
		files.add(filepath.ToSlash(name), file)
		return err
	})
	reader.warnOfSkips()
	if err == nil && !hasManifests {
		err = fmt.Errorf("--crds %s has no .yaml, .yml or .json file to read%s", path, reader.skips.hint())
	}
	return files, err
}

// definitionsIn picks the definitions in process, so that nothing else in these files goes to a server.
func (a *app) definitionsIn(ctx context.Context, files *folder) ([]string, error) {
	if len(files.names) == 0 {
		return nil, nil
	}
	selector := &krmdv1.Selector{Group: "apiextensions.k8s.io", Kind: definitionKind}
	response, err := a.local.Get(ctx, &krmdv1.GetRequest{Files: files.request(), Selector: selector, WithText: true})
	if err != nil {
		return nil, reword(err, func(e *apierror.Error) { e.File = files.files[e.File].path })
	}
	a.skips.addAnswered(files, response.GetSkippedFiles()...)
	var texts []string
	for _, match := range response.GetMatches() {
		texts = append(texts, strings.TrimSuffix(match.GetText(), "\n")+"\n")
	}
	return texts, nil
}

package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// checkInput is all that check sends: what the user asked about, and the kustomizations above it.
type checkInput struct {
	*folder
	// isContext holds the names of the kustomizations that are sent only to tell patches from whole resources.
	isContext map[string]bool
	// isStream holds the names of the texts that came from standard input or a pipe.
	isStream map[string]bool
}

// readCheckInput reads files, folders and streams. The file of rules is passed over.
func (a *app) readCheckInput(ctx context.Context, paths []string, rules string) (*checkInput, error) {
	in := &checkInput{folder: &folder{files: map[string]source{}}, isContext: map[string]bool{}, isStream: map[string]bool{}}
	var onDisk []string
	for _, path := range paths {
		if !isStream(path) {
			onDisk = append(onDisk, path)
			continue
		}
		// A stream is read before the folder is locked, because another krmctl may be writing it from that folder.
		stream, err := a.readArgument(path)
		if err != nil && stream.undecodable == nil {
			return nil, err
		}
		if err == nil && strings.TrimSpace(stream.text) == "" {
			// A command that has failed leaves its pipe empty, and that must not pass for sound.
			return nil, fmt.Errorf("%s is empty", stream.path)
		}
		in.addStream(stream)
	}
	if len(onDisk) == 0 {
		return in, nil
	}
	a.keepsUndecodable = true
	asked, err := a.readFolder(ctx, onDisk, rules)
	if err != nil {
		return nil, err
	}
	defer asked.unlock()
	return in, in.addWithContext(asked, onDisk)
}

// addStream gives a stream an absolute name, so that no file has the same, and no kustomization lies above it.
func (in *checkInput) addStream(stream source) {
	name := fmt.Sprintf("/stream-%d", len(in.isStream)+1)
	in.add(name, stream)
	in.isStream[name] = true
}

// addWithContext adds the files that were read from paths, and the kustomizations above them. In a Git repository
// the names start at its top, so that a rule's glob on files means the same whichever part of it is checked.
func (in *checkInput) addWithContext(asked *folder, paths []string) error {
	var around []string
	for _, path := range paths {
		resolved, err := resolveArgument(path)
		if err != nil {
			return err
		}
		around = append(around, foldersAround(resolved.folder())...)
	}
	slices.Sort(around)
	around = slices.Compact(around)
	for _, dir := range around {
		in.widen(dir)
	}
	for _, name := range asked.names {
		in.add(in.nameOf(asked.absolute(name)), asked.files[name])
	}
	for _, dir := range around {
		in.addKustomizations(dir)
	}
	return nil
}

// foldersAround returns dir and the folders above it whose kustomizations may name what is in it. Outside
// a Git repository, they reach to the working folder if that holds dir, and on from there while each has a kustomization.
func foldersAround(dir string) []string {
	folders, inRepository := foldersUpFrom(dir)
	if inRepository {
		return folders
	}
	count := 1
	if here, err := realPath("."); err == nil {
		count = max(count, slices.Index(folders, here)+1)
	}
	for count < len(folders) && len(kustomizationsIn(folders[count])) > 0 {
		count++
	}
	// The folders above the last kustomization would only lengthen the names.
	for count > 1 && len(kustomizationsIn(folders[count-1])) == 0 {
		count--
	}
	return folders[:count]
}

// addKustomizations adds those of a folder as context. One that cannot be read is left out, since the user did not ask about it.
func (in *checkInput) addKustomizations(dir string) {
	for _, path := range kustomizationsIn(dir) {
		name := in.nameOf(path)
		if _, isAsked := in.files[name]; isAsked {
			continue
		}
		file, err := readSource(path)
		if err != nil {
			continue
		}
		file.path = in.userPath(path)
		file.found = true
		in.add(name, file)
		in.isContext[name] = true
	}
}

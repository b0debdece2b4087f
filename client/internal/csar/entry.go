package csar

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

const (
	metaFile = "TOSCA-Metadata/TOSCA.meta"
	entryKey = "Entry-Definitions"
)

// Entry returns the name of the service template: the one that TOSCA.meta gives, or else the only YAML file at the root.
func (a *Archive) Entry() (string, error) {
	// TOSCA 2.0 moved the file to the root, and some archives of 1.3 follow it.
	for _, name := range []string{metaFile, path.Base(metaFile)} {
		meta, err := a.Text(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return "", err
		}
		entries := valuesOf(meta, entryKey)
		switch {
		case len(entries) > 1:
			return "", a.failure(name, errors.New("it has "+entryKey+" more than once"))
		case len(entries) == 1 && entries[0] != "":
			return a.existing(name, entries[0])
		}
	}
	return a.loneTemplate()
}

// existing returns the entry that the file meta names, if the archive has it.
func (a *Archive) existing(meta, entry string) (string, error) {
	name := path.Clean(strings.TrimLeft(strings.ReplaceAll(entry, `\`, "/"), "/"))
	missing := a.failure(meta, fmt.Errorf("%s names %q, which is not in the archive", entryKey, entry))
	if !fs.ValidPath(name) {
		return "", missing
	}
	file, _, err := a.store.open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", missing
	}
	if err != nil {
		return "", a.failure(name, err)
	}
	return name, file.Close()
}

// valuesOf returns the values of a key in TOSCA.meta. That is not YAML: it has
// lines of "Key: value", and a value goes on in lines that start with a space.
func valuesOf(meta, key string) []string {
	var values [][]string
	continues := false
	isLineEnd := func(r rune) bool { return r == '\n' || r == '\r' }
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(meta, "\uFEFF"), isLineEnd) {
		name, value, hasKey := strings.Cut(line, ":")
		if continues && !hasKey && strings.HasPrefix(line, " ") {
			last := len(values) - 1
			values[last] = append(values[last], strings.TrimSpace(line))
			continue
		}
		continues = hasKey && strings.EqualFold(strings.TrimSpace(name), key)
		if continues {
			values = append(values, []string{strings.TrimSpace(value)})
		}
	}
	joined := make([]string, len(values))
	for i, parts := range values {
		// Some tools do read the file as YAML, so people quote its values.
		joined[i] = strings.Trim(strings.Join(parts, ""), `"'`)
	}
	return joined
}

func (a *Archive) loneTemplate() (string, error) {
	names, err := a.store.rootFiles()
	if err != nil {
		return "", a.failure("", err)
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		extension := strings.ToLower(path.Ext(name))
		// Hidden files are those of other tools, such as the ._main.yaml that macOS adds.
		return strings.HasPrefix(name, ".") || extension != ".yaml" && extension != ".yml"
	})
	if len(names) != 1 {
		return "", a.failure("", fmt.Errorf("a CSAR needs %s in %s, or else exactly one YAML file at its root, where this has %d",
			entryKey, metaFile, len(names)))
	}
	return names[0], nil
}

package cli

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/client/internal/atomicdir"
	"github.com/krmd/krmd/proto/apierror"
)

var errBinary = errors.New("it is binary, and no YAML")

// mergeFiles merges three files, and prints the result or writes it to ours.
func (m *merging) mergeFiles(ctx context.Context, basePath, ourPath, theirPath string) error {
	if m.inPlace && isStream(ourPath) {
		return errors.New("--in-place needs a file as OURS")
	}
	// These may be streams that another krmctl writes from our folder, so they are read before that is locked.
	base, err := m.readNamedVersion(basePath)
	if err != nil {
		return err
	}
	theirs, err := m.readNamedVersion(theirPath)
	if err != nil {
		return err
	}
	if m.inPlace {
		return m.mergeIntoFile(ctx, base, ourPath, theirs)
	}
	ours, err := m.readNamedVersion(ourPath)
	if err != nil {
		return err
	}
	result, err := m.byMeaning(ctx, versions{base, ours, theirs})
	if err != nil {
		return err
	}
	_, err = m.stdout.Write(result.data)
	return err
}

// mergeIntoFile is Git's merge driver, and so has to merge all that Git's own would.
func (m *merging) mergeIntoFile(ctx context.Context, base *version, ourPath string, theirs *version) error {
	target, err := resolveArgument(ourPath)
	if err != nil {
		return err
	}
	dir := &folder{root: target.folder()}
	if err := dir.lock(ctx, m.app, dir.root, []string{target.resolved}); err != nil {
		return err
	}
	defer dir.unlock()
	ours, err := m.readNamedVersion(ourPath)
	if err != nil {
		return err
	}
	result, err := m.byMeaningOrBytes(ctx, versions{base, ours, theirs})
	if err != nil {
		return err
	}
	file := atomicdir.File{Name: dir.nameOf(target.resolved), Data: result.data, Before: ours.onDisk()}
	return dir.withUserPath(dir.locked.Apply(ctx, atomicdir.Plan{Files: []atomicdir.File{file}}))
}

func (m *merging) byMeaningOrBytes(ctx context.Context, v versions) (*version, error) {
	if slices.ContainsFunc(v.all(), (*version).isBinary) {
		return m.byBytes(ctx, v.ours.path, v)
	}
	result, err := m.byMeaning(ctx, v)
	refusal, isRefusal := errors.AsType[*apierror.Error](err)
	if !isRefusal || refusal.Reason != apierror.InvalidDocument && refusal.Reason != apierror.LimitExceeded {
		return result, err
	}
	m.note("warning: merging by lines, as a version cannot be read as YAML: %s", refusal.Message)
	return m.byBytes(ctx, v.ours.path, v)
}

// byMeaning returns the merge of three texts, in the encoding of ours.
func (m *merging) byMeaning(ctx context.Context, v versions) (*version, error) {
	for _, one := range v.all() {
		switch {
		case one.isBinary():
			return nil, &fs.PathError{Path: one.path, Err: errBinary}
		case one.isUndecodable():
			return nil, one.undecodable
		}
	}
	response, err := m.call(ctx, m.requestFor(v))
	if err != nil {
		return nil, reword(err, func(e *apierror.Error) { placeInVersion(e, func(string) versions { return v }) })
	}
	m.addConflicts(v.ours.path, response.GetConflicts()...)
	return v.ours.withContent(client.Text(response.GetResult())), nil
}

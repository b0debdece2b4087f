package atomicdir

import (
	"fmt"
	"io/fs"
	"maps"
)

// acl holds a file's access control lists as the system stores them, by their kind. Most files have none.
type acl map[string]string

// access is who may do what with a file.
type access struct {
	fs.FileInfo
	path string
	acl  acl
}

func accessOf(path string, info fs.FileInfo) (*access, error) {
	lists, err := readACL(path)
	return &access{FileInfo: info, path: path, acl: lists}, err
}

func accessOfOpen(file handle) (*access, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return accessOf(file.Name(), info)
}

// narrow takes from mode the reading and writing that some model denies to the group or to others.
// file tells whom the mode is for. With an ACL, the group's bits also limit each user and group that it names.
func narrow(mode fs.FileMode, file *access, models ...*access) fs.FileMode {
	_, group := ownerOf(file)
	for _, model := range models {
		allowed := model.Mode().Perm()
		_, modelGroup := ownerOf(model)
		if modelGroup != group || !maps.Equal(model.acl, file.acl) {
			// The same bits now stand for other people, so only what everyone was allowed is safe.
			everyone := allowed & (allowed >> 3) & model.acl.allowedToAll()
			allowed = everyone<<3 | everyone
		}
		mode &^= 0o066 &^ allowed
	}
	return mode
}

// imitate gives a new file the owner and the group of model, as far as this user may, and its ACL.
// The file loses any ACL that it took over from its folder.
func imitate(file handle, model *access) error {
	user, group := ownerOf(model)
	if file.Chown(user, group) != nil {
		_ = file.Chown(-1, group) // Only root may give a file away, and only a member may set a group.
	}
	copyAttributes(file, model.path)
	inherited, err := readACL(file.Name())
	if err != nil || maps.Equal(inherited, model.acl) {
		return err
	}
	if err := writeACL(file, model.acl); err != nil {
		return fmt.Errorf("its ACL cannot be kept (%w); set the ACL that a new file in its folder gets, or use --output-dir", err)
	}
	return nil
}

package atomicdir

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

const defaultACL = "system.posix_acl_default"

// grant sets an ACL that gives the owner all, and the user 4242, the group and others the given bits.
func grant(t *testing.T, path, kind string, user, group, others uint16) {
	t.Helper()
	list := binary.LittleEndian.AppendUint32(nil, 2)
	for _, entry := range [][2]uint16{{0x01, 7}, {0x02, user}, {0x04, group}, {0x10, user | group}, {0x20, others}} {
		list = binary.LittleEndian.AppendUint16(list, entry[0])
		list = binary.LittleEndian.AppendUint16(list, entry[1])
		list = binary.LittleEndian.AppendUint32(list, 4242)
	}
	err := unix.Setxattr(path, kind, list, 0)
	if errors.Is(err, errors.ErrUnsupported) {
		t.Skip("this file system has no ACLs")
	}
	check(t, err)
}

func accessAt(t *testing.T, path string) *access {
	t.Helper()
	info, err := os.Stat(path)
	check(t, err)
	found, err := accessOf(path, info)
	check(t, err)
	return found
}

func TestWhatIsReplacedKeepsItsACLOrItsLackOfOne(t *testing.T) {
	files := []File{write("app/listed.yaml", "new"), write("app/plain.yaml", "new")}
	for name, plan := range map[string]Plan{"edited": {Files: files}, "cleared": {Clear: []string{"app"}, Files: files}} {
		t.Run(name, func(t *testing.T) {
			root := tree{"app/listed.yaml": "old", "app/plain.yaml": "old"}.create(t)
			grant(t, filepath.Join(root, "app/listed.yaml"), posixACL, 6, 0, 0)
			check(t, os.Chmod(filepath.Join(root, "app/plain.yaml"), 0o640))
			grant(t, root, defaultACL, 7, 7, 7)
			grant(t, filepath.Join(root, "app"), defaultACL, 5, 5, 0)
			var before []*access
			for _, name := range []string{"app", "app/listed.yaml", "app/plain.yaml"} {
				before = append(before, accessAt(t, filepath.Join(root, name)))
			}
			check(t, apply(t, root, plan, succeed))
			for _, old := range before {
				if now := accessAt(t, old.path); now.Mode() != old.Mode() || !maps.Equal(now.acl, old.acl) {
					t.Errorf("%s has %v %q, want %v %q", old.Name(), now.Mode(), now.acl, old.Mode(), old.acl)
				}
			}
		})
	}
}

func TestMovedContentGetsNoWiderAccess(t *testing.T) {
	root := tree{"listed.yaml": "a", "denying.yaml": "b", "group.yaml": "c", "open.yaml": "d", "shared": "/"}.create(t)
	grant(t, filepath.Join(root, "listed.yaml"), posixACL, 4, 0, 0)
	grant(t, filepath.Join(root, "denying.yaml"), posixACL, 0, 4, 4)
	grant(t, filepath.Join(root, "shared"), defaultACL, 7, 7, 7)
	check(t, os.Chmod(filepath.Join(root, "group.yaml"), 0o640))
	check(t, apply(t, root, Plan{Files: []File{
		write("from-listed.yaml", "a", "listed.yaml"),
		write("from-denying.yaml", "b", "denying.yaml"),
		write("shared/from-group.yaml", "c", "group.yaml"),
		write("open.yaml", "a", "listed.yaml"),
	}}, succeed))
	for name, want := range map[string]struct {
		mode fs.FileMode
		acl  acl
	}{
		"from-listed.yaml":       {0o740, accessAt(t, filepath.Join(root, "listed.yaml")).acl},
		"from-denying.yaml":      {0o600, nil},
		"shared/from-group.yaml": {0o640, nil},
		"open.yaml":              {0o600, nil},
	} {
		if got := accessAt(t, filepath.Join(root, name)); got.Mode() != want.mode || !maps.Equal(got.acl, want.acl) {
			t.Errorf("%s has %v %q, want %v %q", name, got.Mode(), got.acl, want.mode, want.acl)
		}
	}
}

func TestAReplacedFileKeepsTheUsersAttributes(t *testing.T) {
	root := tree{"a.yaml": "old"}.create(t)
	path := filepath.Join(root, "a.yaml")
	if unix.Setxattr(path, "user.team", []byte("shop"), 0) != nil {
		t.Skip("this file system has no extended attributes")
	}
	check(t, apply(t, root, Plan{Files: []File{write("a.yaml", "new")}}, succeed))
	if got, err := readAttribute(path, "user.team"); got != "shop" {
		t.Errorf("the attribute is %q, %v", got, err)
	}
}

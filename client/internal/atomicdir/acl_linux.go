package atomicdir

import (
	"errors"
	"io/fs"
	"strings"

	"golang.org/x/sys/unix"
)

const posixACL = "system.posix_acl_access"

func aclAttributes() []string {
	return []string{posixACL, "system.posix_acl_default", "system.nfs4_acl"}
}

func readACL(path string) (acl, error) {
	lists := acl{}
	for _, name := range aclAttributes() {
		list, err := readAttribute(path, name)
		if err != nil {
			return nil, err
		}
		if list != "" {
			lists[name] = list
		}
	}
	return lists, nil
}

func writeACL(file handle, lists acl) error {
	present, err := readACL(file.Name())
	if err != nil {
		return err
	}
	for _, name := range aclAttributes() {
		switch lists[name] {
		case present[name]:
		case "":
			err = unix.Fremovexattr(int(file.Fd()), name)
		default:
			err = unix.Fsetxattr(int(file.Fd()), name, []byte(lists[name]), 0)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// allowedToAll returns the three bits that no entry denies. The layout is that of linux/posix_acl_xattr.h.
func (a acl) allowedToAll() fs.FileMode {
	const headerSize, entrySize, permissionsAt = 4, 8, 2
	allowed := fs.FileMode(0o7)
	list := a[posixACL]
	for at := headerSize; at+entrySize <= len(list); at += entrySize {
		allowed &= fs.FileMode(list[at+permissionsAt])
	}
	return allowed
}

// copyAttributes copies the user's extended attributes and the SELinux label, as far as this user may.
func copyAttributes(file handle, model string) {
	names, _ := readSized(func(buffer []byte) (int, error) { return unix.Listxattr(model, buffer) })
	for name := range strings.SplitSeq(names, "\x00") {
		if !strings.HasPrefix(name, "user.") && name != "security.selinux" {
			continue
		}
		if value, err := readAttribute(model, name); err == nil {
			_ = unix.Fsetxattr(int(file.Fd()), name, []byte(value), 0) // The file system or its policy may refuse.
		}
	}
}

func readAttribute(path, name string) (string, error) {
	return readSized(func(buffer []byte) (int, error) { return unix.Getxattr(path, name, buffer) })
}

// readSized makes a call that gives the size of its value if it has no buffer. A value that is not there is empty.
func readSized(read func(buffer []byte) (int, error)) (string, error) {
	size, err := read(nil)
	if errors.Is(err, unix.ENODATA) || errors.Is(err, errors.ErrUnsupported) {
		return "", nil
	}
	if err != nil || size == 0 {
		return "", err
	}
	buffer := make([]byte, size)
	size, err = read(buffer)
	if err != nil {
		return "", err
	}
	return string(buffer[:size]), nil
}

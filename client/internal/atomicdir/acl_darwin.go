package atomicdir

import (
	"encoding/binary"
	"errors"
	"unsafe"

	"golang.org/x/sys/unix"
)

const extendedACL = "extended"

// referenceSize is that of an attrreference_t, which gives the offset and the length of a value. See getattrlist(2).
const referenceSize = 8

func securityAttribute() *unix.Attrlist {
	return &unix.Attrlist{Bitmapcount: unix.ATTR_BIT_MAP_COUNT, Commonattr: unix.ATTR_CMN_EXTENDED_SECURITY}
}

func readACL(path string) (acl, error) {
	name, err := unix.BytePtrFromString(path)
	if err != nil {
		return nil, err
	}
	// A list has at most 128 entries of 24 bytes.
	buffer := make([]byte, 4096)
	request := securityAttribute()
	_, _, errno := unix.Syscall6(unix.SYS_GETATTRLIST, uintptr(unsafe.Pointer(name)), uintptr(unsafe.Pointer(request)),
		uintptr(unsafe.Pointer(&buffer[0])), uintptr(len(buffer)), 0, 0)
	if errno == unix.EINVAL || errors.Is(errno, errors.ErrUnsupported) {
		return nil, nil
	}
	if errno != 0 {
		return nil, errno
	}
	// The answer begins with its own length.
	reference := buffer[4:]
	offset := int(binary.NativeEndian.Uint32(reference))
	length := int(binary.NativeEndian.Uint32(reference[4:]))
	if length == 0 || offset+length > len(reference) {
		return nil, nil
	}
	return acl{extendedACL: string(reference[offset : offset+length])}, nil
}

func writeACL(file handle, lists acl) error {
	list := lists[extendedACL]
	if list == "" {
		return errors.ErrUnsupported
	}
	value := binary.NativeEndian.AppendUint32(nil, referenceSize)
	value = binary.NativeEndian.AppendUint32(value, uint32(len(list)))
	return unix.Setattrlist(file.Name(), securityAttribute(), append(value, list...), unix.FSOPT_NOFOLLOW)
}

package atomicdir

import (
	"errors"

	"golang.org/x/sys/windows"
)

const discretionaryACL = "discretionary"

func readACL(path string) (acl, error) {
	descriptor, err := windows.GetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, windows.ERROR_INVALID_FUNCTION) {
		return nil, nil
	}
	if err != nil || descriptor == nil {
		return nil, err
	}
	return acl{discretionaryACL: descriptor.String()}, nil
}

func writeACL(file handle, lists acl) error {
	descriptor, err := windows.SecurityDescriptorFromString(lists[discretionaryACL])
	if err != nil {
		return err
	}
	list, _, err := descriptor.DACL()
	if err != nil {
		return err
	}
	control, _, err := descriptor.Control()
	if err != nil {
		return err
	}
	parts := windows.SECURITY_INFORMATION(windows.DACL_SECURITY_INFORMATION)
	if control&windows.SE_DACL_PROTECTED != 0 {
		parts |= windows.PROTECTED_DACL_SECURITY_INFORMATION
	}
	return windows.SetNamedSecurityInfo(file.Name(), windows.SE_FILE_OBJECT, parts, nil, nil, list, nil)
}

//go:build !linux && !darwin && !windows

package atomicdir

import "errors"

func readACL(string) (acl, error) { return nil, nil }

func writeACL(handle, acl) error { return errors.ErrUnsupported }

//go:build !linux && !darwin

package atomicdir

import "errors"

func exchange(int, string, string) error { return errors.ErrUnsupported }

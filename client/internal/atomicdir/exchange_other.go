//go:build !linux && !darwin

package atomicdir

import "errors"

func exchange(int, string, int, string) error { return errors.ErrUnsupported }

//go:build !linux

package atomicdir

import "io/fs"

// allowedToAll denies nothing, since here the mode does not limit what an ACL grants.
func (acl) allowedToAll() fs.FileMode { return 0o7 }

func copyAttributes(handle, string) {}

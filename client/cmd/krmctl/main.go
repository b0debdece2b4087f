// Command krmctl edits Kubernetes manifests and leaves every other byte as it was.
package main

import (
	"os"
	_ "time/tzdata" // CEL needs time zones, and neither the image nor Windows has files for them.

	"github.com/krmd/krmd/client/internal/cli"
)

// version is set by the linker in a release.
var version string

func main() { os.Exit(cli.Main(version)) }

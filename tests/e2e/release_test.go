//go:build e2e

package e2e_test

import (
	"path/filepath"
	"runtime"
	"testing"

	"github.com/krmd/krmd/tests/internal/harness"
)

func TestTheImageAnswersAPatch(t *testing.T) {
	sh := newShell(t)
	sh.setFreePort("PORT")
	sh.set("BUILDAH", "buildah --storage-driver vfs --root "+sh.dir+"/root --runroot "+sh.dir+"/run")
	sh.set("BUILDAH_ISOLATION", "chroot")
	sh.run(`make -C "$ROOT" image VERSION=test DIST="$PWD" BUILDER="$BUILDAH build"; $BUILDAH from --pull-never --name c localhost/krmd:test`)
	sh.want(`$BUILDAH inspect --format '{{.OCIv1.Config.User}} {{.OCIv1.Config.Entrypoint}}' c`, "65532:65532 [/usr/local/bin/krmd]")
	sh.want(`$BUILDAH run c krmctl --version`, "krmctl test")
	// The short deadline ends it even if buildah does not pass the signal on.
	sh.background(`timeout 60 $BUILDAH run c /usr/local/bin/krmd --http-addr 127.0.0.1:$PORT --grpc-addr 127.0.0.1:0`)
	sh.await(`curl -f 127.0.0.1:$PORT/readyz`)
	sh.want(`curl 127.0.0.1:$PORT/v1/patch -d '{"resourceList": "apiVersion: v1\nkind: A # a\n", "edits": [{"upsert": {"path": "b", "value": 1}}]}'`,
		`{"resourceList":"apiVersion: v1\nkind: A # a\nb: 1\n","outcomes":[{"matched":1,"changed":1}],"warnings":[],"findings":[]}`)

	// The image has no files of time zones.
	sh.set("HOUR", `timestamp("2026-07-01T12:00:00Z").getHours("Europe/Paris")`)
	sh.write("a.yaml", "apiVersion: v1\nkind: A\n")
	sh.want(`$BUILDAH run c krmctl patch --custom "hour=$HOUR" < a.yaml | tail -n 1`, "hour: 14")
	sh.want(`curl 127.0.0.1:$PORT/v1/filter -H 'Content-Type: application/yaml' --data-binary @a.yaml --url-query "keep.where=$HOUR == 14" | tail -n 1`, "kind: A")
}

func TestDistHasWorkingArchivesAndChecksums(t *testing.T) {
	sh := newShell(t)
	sh.run(`make -C "$ROOT" dist VERSION=test DIST="$PWD" PLATFORMS=` + runtime.GOOS + "/" + runtime.GOARCH)
	sh.want(`sha256sum --check --quiet SHA256SUMS; tar -xf krmd_test_*.tar.gz --strip-components 1; ./krmd --version; ./krmctl --version`, "krmd test\nkrmctl test")
}

func TestGoInstallFromAGitURLGivesProgramsThatRunTheREADME(t *testing.T) {
	sh := newShell(t)
	// The last commit stands in for the public repository, and the module cache for the proxy.
	sh.run(`mkdir repository; git -C "$ROOT" archive HEAD | tar -x -C repository
		(cd repository; git init -q -b main; git add .; git -c user.name=test -c user.email=test@localhost commit -qm test)
		export GIT_ALLOW_PROTOCOL=file GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$PWD/repository.insteadOf" GIT_CONFIG_VALUE_0=https://github.com/krmd/krmd
		export GOPROXY="file://$(go env GOMODCACHE)/cache/download" GOPRIVATE=github.com/krmd GONOPROXY=github.com/krmd GOSUMDB=off
		export GOMODCACHE="$PWD/modules" GOBIN="$PWD/bin" GOFLAGS='-modcacherw -trimpath' CGO_ENABLED=0
		go install github.com/krmd/krmd/{server/cmd/krmd,client/cmd/krmctl}@latest`)
	installed := harness.Programs(filepath.Join(sh.dir, "bin"))
	sh.set("PATH", string(installed)+":"+sh.run(`printf %s "$PATH"`))
	sh.want(`krmd --version | cut -c 1-12`, "krmd v0.0.0-")
	if runExamples(sh, "../../README.md", installed.Serve(t)) == 0 {
		t.Error("no example was run")
	}
}

//go:build e2e

package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/tests/internal/harness"
)

var (
	consoleBlock = regexp.MustCompile("(?s)```console(\n.*?)```")
	// A command goes on after a backslash or a pipe, and inside single quotes.
	consoleCommand = regexp.MustCompile(`\A(?:'[^']*'|[\\|]\n|[^\n'])*`)
)

// In a terminal, cd and export last from one command to the next. Each example has a shell of its own, so a file carries them over.
// The progress meter is off when curl writes to a terminal, and a shown error is part of the example.
const inTerminal = `. "$TERMINAL_STATE"
curl() { command curl -sS "$@"; }
{ %s
} 2>&1 || true
{ export -p; printf 'cd %%q\n' "$PWD"; } > "$TERMINAL_STATE"`

// runExamples runs the commands in a page's console blocks, wants the output shown, and returns their number.
func runExamples(sh *shell, page string, s *harness.Server) (count int) {
	text, err := os.ReadFile(page)
	harness.Check(sh, err)
	sh.run(`cp -R "$ROOT/docs" "$ROOT/deploy" .`)
	sh.isolateHelm()
	sh.set("TERMINAL_STATE", sh.write(".terminal", ""))
	sh.set("GIT_CONFIG_GLOBAL", sh.write(".gitconfig", "[user]\nname = reader\nemail = reader@localhost\n"))
	local := strings.NewReplacer("localhost:8080", s.HTTP, "localhost:9090", s.GRPC)
	for _, block := range consoleBlock.FindAllStringSubmatch(string(text), -1) {
		for _, example := range strings.Split(block[1], "\n$ ")[1:] {
			command := consoleCommand.FindString(example)
			sh.want(fmt.Sprintf(inTerminal, local.Replace(command)), example[len(command):])
			count++
		}
	}
	return count
}

func TestTheManualsExamples(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	harness.Check(t, err)
	s := programs.Serve(t)
	for _, page := range append(pages, "../../README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			if runExamples(newShell(t), page, s) == 0 && strings.HasSuffix(page, "README.md") {
				t.Error("no example was run")
			}
		})
	}
}

func TestGrpcurlWorksThroughReflection(t *testing.T) {
	sh := newShell(t)
	sh.set("ADDR", programs.Serve(t).GRPC)
	sh.want(`grpcurl -plaintext $ADDR list krmd.v1.KRMService | wc -l`, strconv.Itoa(len(krmdv1.KRMService_ServiceDesc.Methods)))
	sh.want(`grpcurl -plaintext $ADDR grpc.health.v1.Health/Check | yq -p json -o yaml .status`, "SERVING")
	sh.refuses(`grpcurl -plaintext -d '{"resourceList": {"yaml": "a"}}' $ADDR krmd.v1.KRMService/Sort`, "NOT_A_RESOURCE_LIST")
}

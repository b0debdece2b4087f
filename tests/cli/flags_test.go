//go:build unix

package cli_test

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/emptypb"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/tests/internal/harness"
)

// trial is a command line that works both with and without a flag.
type trial struct{ without, with, replaced string }

// trials reads a table whose lines are KEY | ARGUMENTS | LINE | REPLACED. The key is a command, a flag, or a command and a flag.
// ARGUMENTS follow the flag. LINE takes the place of the command's own, for which it may have $LINE.
// REPLACED is given only without the flag, for one that is required or excludes another.
func trials(table string) map[string]trial {
	all := map[string]trial{}
	for line := range strings.Lines(table) {
		cells := strings.Split(line+"|||", "|")
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		all[cells[0]] = trial{with: cells[1], without: cells[2], replaced: cells[3]}
	}
	return all
}

// Each flag on each page must be accepted, and must change the request, the output or the files.
func TestEveryFlagThatIsOfferedDoesSomething(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/flags.table")
	harness.Check(t, err)
	table := trials(string(archive.Comment))
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	server := programs.Serve(t).GRPC
	for _, name := range commandNames(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			relay := startRelay(t, server)
			baselines := map[string]string{}
			for _, flag := range flagsOn(helpOn(t, name)) {
				given, isKnown := table[name+" --"+flag]
				if !isKnown {
					given, isKnown = table["--"+flag]
				}
				if !isKnown {
					t.Errorf("the table has no trial of --%s", flag)
					continue
				}
				line := name + " " + strings.ReplaceAll(cmp.Or(given.without, "$LINE"), "$LINE", table[name].without)
				without := line + " " + given.replaced
				if baselines[without] == "" {
					baselines[without] = relay.effectOf(t, files, without)
					if again := relay.effectOf(t, files, without); again != baselines[without] {
						t.Fatalf("%s differs from run to run:\n%s\n%s", without, baselines[without], again)
					}
				}
				if relay.effectOf(t, files, line+" --"+flag+" "+given.with) == baselines[without] {
					t.Errorf("%s ignores --%s", line, flag)
				}
			}
		})
	}
}

// relay notes the requests that it passes on to a server.
type relay struct {
	address  string
	mu       sync.Mutex
	requests []string
}

func startRelay(t *testing.T, server string) *relay {
	t.Helper()
	connection, err := grpc.NewClient(server, grpc.WithTransportCredentials(insecure.NewCredentials()))
	harness.Check(t, err)
	t.Cleanup(func() { _ = connection.Close() })
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	harness.Check(t, err)
	r := &relay{address: listener.Addr().String()}
	front := grpc.NewServer(grpc.UnaryInterceptor(func(ctx context.Context, request any, call *grpc.UnaryServerInfo, _ grpc.UnaryHandler) (any, error) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.requests = append(r.requests, fmt.Sprint(request))
		// An empty message keeps the fields that it does not know, and so can carry every answer.
		answer := &emptypb.Empty{}
		return answer, connection.Invoke(ctx, call.FullMethod, request, answer)
	}))
	krmdv1.RegisterKRMServiceServer(front, krmdv1.UnimplementedKRMServiceServer{})
	go func() { _ = front.Serve(listener) }()
	t.Cleanup(front.Stop)
	return r
}

// random matches what differs each time that a file is encrypted.
var random = regexp.MustCompile(`ENC\[.*?\]|lastmodified: .*|(?s:BEGIN AGE.*?END AGE)`)

// effectOf runs krmctl among fresh files, and returns all that it has sent, printed and left there.
func (r *relay) effectOf(t *testing.T, files map[string]string, line string) string {
	t.Helper()
	dir := createFolder(t, files)
	cmd := shell(dir, "krmctl --server "+r.address+" "+line)
	output, err := cmd.CombinedOutput()
	if code := cmd.ProcessState.ExitCode(); code != 0 && code != 1 {
		t.Errorf("%s: %v\n%s", line, err, output)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	effect := fmt.Sprint(r.requests, err, string(output), readFolder(t, dir))
	r.requests = nil
	return random.ReplaceAllString(strings.ReplaceAll(effect, dir, ""), "")
}

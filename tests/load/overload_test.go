//go:build load

package load_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/tests/internal/harness"
	"github.com/krmd/krmd/tests/internal/workload"
)

const (
	memoryLimit = 1 << 30
	largeBytes  = 20e6
	// smallBytes is more than the first step in which a compressed body is admitted.
	smallBytes = 20e3
	// smallPause keeps the small calls from taking much of the server's time.
	smallPause = 20 * time.Millisecond
)

// This test logs the rows of the table under Sizing in docs/operations.md.
func TestThirtyTwoLargeCallersStarveNeitherEachOtherNorSmallCalls(t *testing.T) {
	rows := []string{
		"| Transport | Answers per second: 1 caller, 32 callers | Large calls `OVERLOADED` | Small calls: answered, refused | Resident MiB: before, peak, after |",
		"|---|--:|--:|--:|--:|",
	}
	for _, tr := range transports {
		t.Run(tr.name, func(t *testing.T) {
			s := serveWithLimit(t)
			large := pausing(t, s.Server, tr, largeBytes)
			small := pausing(t, s.Server, tr, smallBytes)

			alone, _ := applyLoad(t, large, small, 1, 8*time.Second)
			crowded, smallCalls := applyLoad(t, large, small, 32, 15*time.Second)
			if crowded.perSecond() < 0.8*alone.perSecond() {
				t.Errorf("32 callers got %.2f answers per second, which is less than 80%% of one caller's %.2f", crowded.perSecond(), alone.perSecond())
			}
			peak, after := s.checkMemory(t)
			rows = append(rows, fmt.Sprintf("| %s | %.2f, %.2f | %d | %d, %d | %d, %d, %d |", tr.name, alone.perSecond(), crowded.perSecond(),
				crowded.refused, smallCalls.answered, smallCalls.refused, s.residentAtStart, peak, after))
		})
	}
	t.Log("\n" + strings.Join(rows, "\n"))
}

func TestSixtyFourLargeCallersStayWithinTheMemoryLimit(t *testing.T) {
	for _, tr := range transports {
		t.Run(tr.name, func(t *testing.T) {
			s := serveWithLimit(t)
			large := pausing(t, s.Server, tr, largeBytes)
			small := pausing(t, s.Server, tr, smallBytes)
			applyLoad(t, large, small, 64, 4*time.Second)
			peak, _ := s.checkMemory(t)
			t.Logf("%d MiB were resident at the peak", peak)
		})
	}
}

// limitedServer is a server with memoryLimit, and what it used before its first call.
type limitedServer struct {
	*harness.Server
	goroutinesAtStart float64
	residentAtStart   int
}

func serveWithLimit(t *testing.T) limitedServer {
	s := programs.Serve(t, fmt.Sprint("--memory-limit=", memoryLimit))
	return limitedServer{Server: s, goroutinesAtStart: s.Metric(t, "go_goroutines"), residentAtStart: residentMiB(t, s, "VmRSS")}
}

// checkMemory checks that the server stayed within its limit and has given everything back.
// It returns the resident MiB at the peak and now.
func (s limitedServer) checkMemory(t *testing.T) (peak, now int) {
	peak = residentMiB(t, s.Server, "VmHWM")
	if peak >= memoryLimit>>20 {
		t.Errorf("%d MiB were resident, which is over the limit", peak)
	}
	s.Await(t, harness.ReservedBytes, func(bytes float64) bool { return bytes == 0 })
	s.Await(t, "go_goroutines", func(count float64) bool { return count <= s.goroutinesAtStart+2 })
	s.Await(t, "process_resident_memory_bytes", func(bytes float64) bool { return bytes < memoryLimit/16 })
	return peak, residentMiB(t, s.Server, "VmRSS")
}

func residentMiB(t *testing.T, s *harness.Server, figure string) int {
	bytes, err := s.Memory(figure)
	harness.Check(t, err)
	return bytes >> 20
}

// preparedCall is an encoded request, and the encoded answer that it must get.
type preparedCall struct {
	server    *harness.Server
	transport transport
	request   []byte
	answer    string
}

// pausing prepares a call that adds a field to every Deployment in a list of the given size. It makes the call once, to check the answer.
func pausing(t *testing.T, s *harness.Server, tr transport, bytes int) preparedCall {
	list := workload.SmallDeployments(bytes)
	request := tr.encode(t, &krmdv1.PatchRequest{ResourceList: client.YAML(list), Edits: []*krmdv1.Edit{client.Upsert("spec.paused", true)}})
	with, closeAll := tr.newClient()
	defer closeAll()
	answer, err := tr.send(with, s, request)
	harness.Check(t, err)
	if tr.decode(t, answer) != strings.ReplaceAll(list, "replicas: 1\n", "replicas: 1\n    paused: true\n") {
		t.Fatal("the answer is not the list with every Deployment paused")
	}
	return preparedCall{server: s, transport: tr, request: request, answer: answer}
}

// tally counts the outcomes of calls.
type tally struct {
	answered, refused int
	// elapsed is the time until the last call ended.
	elapsed time.Duration
}

func (c tally) perSecond() float64 { return float64(c.answered) / c.elapsed.Seconds() }

// applyLoad has some callers repeat the large call, and one repeat the small call, for the given time.
// It checks that the server stays ready, answers large calls, and refuses no small one.
func applyLoad(t *testing.T, large, small preparedCall, callers int, duration time.Duration) (largeCalls, smallCalls tally) {
	const cpuSeconds = "process_cpu_seconds_total"
	cpuBefore := large.server.Metric(t, cpuSeconds)
	var group sync.WaitGroup
	defer group.Wait()
	group.Go(func() { largeCalls = large.repeat(t, callers, duration, 0) })
	group.Go(func() { smallCalls = small.repeat(t, 1, duration, smallPause) })
	time.Sleep(duration / 2)
	if status := large.server.Get(t, "/readyz").Status; status != http.StatusOK {
		t.Errorf("readiness under load is %d", status)
	}
	group.Wait()

	// Unlike answers per second, this figure hardly depends on what else the machine is doing.
	cpuPerAnswer := (large.server.Metric(t, cpuSeconds) - cpuBefore) / float64(largeCalls.answered)
	t.Logf("%d callers: %d answered and %d OVERLOADED, at %.2f CPU seconds for each answer", callers, largeCalls.answered, largeCalls.refused, cpuPerAnswer)
	if largeCalls.answered == 0 {
		t.Errorf("%d callers got no answer", callers)
	}
	if callers > 1 && largeCalls.refused == 0 {
		t.Errorf("%d callers never filled the server", callers)
	}
	if smallCalls.refused > 0 {
		t.Errorf("%d small calls were refused beside %d large callers", smallCalls.refused, callers)
	}
	return largeCalls, smallCalls
}

// repeat makes the call from several callers until the time is up. They ignore the server's request to wait before a retry.
func (c preparedCall) repeat(t *testing.T, callers int, duration, pause time.Duration) tally {
	var mu sync.Mutex
	var total tally
	var group sync.WaitGroup
	start := time.Now()
	for range callers {
		group.Go(func() {
			with, closeAll := c.transport.newClient()
			defer closeAll()
			for time.Since(start) < duration {
				answer, err := c.transport.send(with, c.server, c.request)
				refused := errors.Is(err, errOverloaded)
				if !refused && answer != c.answer {
					t.Errorf("a call failed, or got a wrong answer: %v", err)
					return
				}
				mu.Lock()
				if refused {
					total.refused++
				} else {
					total.answered++
				}
				mu.Unlock()
				time.Sleep(pause)
			}
		})
	}
	group.Wait()
	total.elapsed = time.Since(start)
	return total
}

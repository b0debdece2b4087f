package document

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// bytesPerWorker is the least text for which another goroutine pays.
const bytesPerWorker = 48 << 10

func workersFor(bytes int) int { return max(1, min(runtime.GOMAXPROCS(0), bytes/bytesPerWorker)) }

// worker is what one goroutine reuses from resource to resource.
type worker struct {
	*syntax.Parser
	arena     tree.Arena
	workspace emit.Workspace
	cursor    Cursor
	// visit is nil until the worker has its first resource of a round.
	visit func(*Cursor) error
}

// scratch returns a parser whose trees last until the next use of any worker.
func (l *List) scratch() *syntax.Parser {
	parser := l.worker(0).Parser
	parser.Reset()
	return parser
}

// Release hands the memory of the list's parsers back to the budget, for a call that goes through many lists.
// It ends the use of the list.
func (l *List) Release() {
	l.keptTrees.Release()
	l.envelopes.Release()
	for _, w := range l.workers {
		w.Release()
	}
}

func (l *List) worker(i int) *worker {
	for len(l.workers) <= i {
		l.workers = append(l.workers, &worker{Parser: syntax.NewParser(l.budget)})
	}
	return l.workers[i]
}

// inParallel calls work for 0 to count-1, each time with a parser that was just
// reset. It returns the error of the lowest index, as a plain loop would.
func (l *List) inParallel(count, bytes int, work func(w *worker, i int) error) error {
	workers := max(1, min(workersFor(bytes), count))
	// Resources differ greatly in size, so only small batches keep the workers equally busy.
	batch := max(1, min(count/(64*workers), 64))
	var (
		next     atomic.Int64
		mu       sync.Mutex
		first    = count
		firstErr error
	)
	run := func(w *worker) {
		for {
			end := int(next.Add(int64(batch)))
			if end-batch >= count {
				return
			}
			for i := end - batch; i < min(end, count); i++ {
				err := l.budget.Err()
				if err == nil {
					w.Reset()
					err = work(w, i)
				}
				if err != nil {
					// Batches are handed out in order, so all lower indexes are done or under way.
					next.Store(int64(count))
					mu.Lock()
					if i < first {
						first, firstErr = i, err
					}
					mu.Unlock()
					return
				}
			}
		}
	}
	var group sync.WaitGroup
	var crash atomic.Pointer[any]
	// A panic waits until all workers have stopped, and then goes on in the caller's goroutine, which can recover it.
	runToEnd := func(w *worker) {
		defer func() {
			if cause := recover(); cause != nil {
				next.Store(int64(count))
				crash.Store(&cause)
			}
		}()
		run(w)
	}
	if workers == 1 {
		run(l.worker(0))
		return firstErr
	}
	for i := 1; i < workers; i++ {
		w := l.worker(i)
		group.Go(func() { runToEnd(w) })
	}
	runToEnd(l.worker(0))
	group.Wait()
	if cause := crash.Load(); cause != nil {
		panic(*cause)
	}
	return firstErr
}

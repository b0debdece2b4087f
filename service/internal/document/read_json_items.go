package document

import (
	"cmp"
	"math"

	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Only a parser can tell where an item of a JSON list begins. So that several can work at once, each
// but the first starts at a guess. What it reads counts only if the one before it ends at that very place.

// jsonItems are the items of a JSON list, or a run of them.
type jsonItems struct {
	list      *List
	from      *file
	resources []*Resource
	spans     []syntax.Span
	// firstFault is about an item. It counts only if the object turns out to be a list.
	firstFault error
}

// itemRun is what one parser has read.
type itemRun struct {
	jsonItems
	start, end syntax.Position
	err        error
}

func (items *jsonItems) read(array syntax.Array) (syntax.Position, error) {
	runs := items.guessRuns(array)
	limitOf := func(i int) int {
		if i+1 < len(runs) {
			return runs[i+1].start.Offset
		}
		return math.MaxInt
	}
	err := items.list.inParallel(len(runs), len(array.Text), func(w *worker, i int) error {
		runs[i].readUpTo(w.Parser, array, limitOf(i))
		return nil
	})
	count := 0
	for _, run := range runs {
		count += len(run.resources)
	}
	items.resources, items.spans = make([]*Resource, 0, count), make([]syntax.Span, 0, count)
	at := array.First
	for i, run := range runs {
		if err != nil {
			break
		}
		if run.start != at {
			run = items.runFrom(at)
			run.readUpTo(items.list.scratch(), array, limitOf(i))
		}
		items.append(run.jsonItems)
		at, err = run.end, run.err
	}
	return at, err
}

func (items *jsonItems) runFrom(start syntax.Position) *itemRun {
	return &itemRun{jsonItems: jsonItems{list: items.list, from: items.from}, start: start}
}

func (items *jsonItems) guessRuns(array syntax.Array) []*itemRun {
	runs := []*itemRun{items.runFrom(array.First)}
	length := len(array.Text) - array.First.Offset
	// With several runs for each worker, one that wakes up late only does fewer of them.
	count := 4 * workersFor(length)
	if workersFor(length) == 1 {
		return runs
	}
	for i := 1; i < count; i++ {
		from := array.First.Offset + length/count*i
		if guess, found := array.Guess(runs[len(runs)-1].start, from, from+length/count); found {
			runs = append(runs, items.runFrom(guess))
		}
	}
	return runs
}

func (run *itemRun) readUpTo(parser *syntax.Parser, array syntax.Array, limit int) {
	// Resources are allocated in batches, which is faster than one by one.
	var batch []Resource
	run.end, run.err = parser.Elements(array, run.start, limit, func(span syntax.Span, item *syntax.Tree) error {
		if len(batch) == 0 {
			batch = make([]Resource, min(4+len(run.resources)/2, 256))
			if err := run.list.reserveResources(len(batch)); err != nil {
				return err
			}
		}
		r := &batch[0]
		batch = batch[1:]
		r.src, r.from = syntax.Source{Text: array.Text[span.Start:span.End], Line: span.Line, Depth: array.Depth, JSON: true}, run.from
		var err error
		r.Header, err = krm.Identify(item.Root)
		if err == nil {
			r.head = r.headLength(&item.Layout, item.Root, span.Start)
		}
		run.firstFault = cmp.Or(run.firstFault, err)
		run.resources, run.spans = append(run.resources, r), append(run.spans, span)
		return nil
	})
}

func (items *jsonItems) append(more jsonItems) {
	for i, r := range more.resources {
		r.slot = len(items.resources) + i
	}
	items.resources, items.spans = append(items.resources, more.resources...), append(items.spans, more.spans...)
	items.firstFault = cmp.Or(items.firstFault, more.firstFault)
}

package service_test

import (
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"runtime/metrics"
	"strings"
	"testing"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/pipeline"
	"github.com/krmd/krmd/service/internal/yaml/expr"
)

// workContext has a deadline in work instead of time, so that a busy machine changes nothing.
// Work is the bytes that are allocated, and a little for each call of Err. It is for one goroutine.
type workContext struct {
	context.Context
	cancel context.CancelFunc
	sample [1]metrics.Sample

	start, deadline, checks int
	// live is the work that had been done when Err last returned nil.
	live int
	// longest is the most work that has followed such a return. A cancellation just then would have wasted it.
	longest int
}

func newWorkContext(parent context.Context, deadline int) *workContext {
	c := &workContext{deadline: deadline}
	c.Context, c.cancel = context.WithCancel(parent)
	c.sample[0].Name = "/gc/heap/allocs:bytes"
	c.start = c.work()
	return c
}

func (c *workContext) work() int {
	const workPerCheck = 256
	metrics.Read(c.sample[:])
	return int(c.sample[0].Value.Uint64()) + workPerCheck*c.checks - c.start
}

func (c *workContext) Err() error {
	c.checks++
	now := c.work()
	c.longest = max(c.longest, now-c.live)
	if now < c.deadline {
		c.live = now
	} else {
		c.cancel()
	}
	return c.Context.Err()
}

// runUntil is Run without the service's own timeout, which would hide the calls of Err.
func runUntil(t *testing.T, deadline int, text string, step *krmdv1.Step) *workContext {
	t.Helper()
	const plenty = 1 << 30
	limits := budget.Limits{ResultBytes: plenty, Depth: 256, AliasNodes: plenty, Edits: plenty, ExpressionCost: plenty}
	ctx := newWorkContext(t.Context(), deadline)
	call := &pipeline.Call{Budget: budget.New(ctx, limits, nil), Log: &fault.Log{}, Expressions: expr.NewCompiler(), Table: &schema.Table{}}
	err := func() error {
		compiled, err := call.Sequence([]*krmdv1.Step{step})
		if err != nil {
			return err
		}
		list, err := document.Read(call.Budget, call.Log, document.Input{Text: text})
		if err != nil {
			return err
		}
		if _, err := compiled.Run(list); err != nil {
			return err
		}
		_, err = list.Write()
		return err
	}()
	if ctx.Err() == nil && err != nil {
		t.Fatal(err)
	}
	return ctx
}

// sharedSpecs returns a list of count Kustomizations that are aliases of one spec.
func sharedSpecs(count, width int) string {
	const head = "- apiVersion: kustomize.toolkit.fluxcd.io/v1\n  kind: Kustomization\n"
	_, spec, _ := strings.Cut(sampleList(1, width), "\nspec:")
	return "apiVersion: v1\nkind: List\nitems:\n" + head + "  spec: &spec" + strings.ReplaceAll(spec, "\n ", "\n   ") +
		repeated(count, head+"  metadata: {name: r%d}\n  spec: *spec\n", "")
}

func TestEveryActionStopsSoonAfterItsCallIsCancelled(t *testing.T) {
	const (
		width = 500
		// A run is cut off after this much work beyond reading. Many samples take width × width steps, and would do far more.
		cutOff = 8 << 20
		// One pass over one resource or over the request may go unchecked, and it takes less than this.
		onePass = 3 << 20
	)
	texts := map[string]string{"wide": sampleList(4, width), "long": sampleList(width, 2), "aliased": sharedSpecs(width/5, width/5)}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	samples := sampleSteps(t, width)
	for shape, text := range texts {
		reading := runUntil(t, math.MaxInt, text, patchStep()).live
		for _, s := range samples {
			t.Run(s.name+"/"+shape, func(t *testing.T) {
				// What the process builds only once, such as Kubernetes' schemas, is not the call's work.
				run(t, sampleList(4, 1), s.step)
				// The first run measures every stretch between two checks, and the second is cancelled somewhere among them.
				whole := runUntil(t, reading+cutOff, text, s.step)
				deadline := rand.New(rand.NewPCG(1, uint64(len(t.Name())))).IntN(whole.live)
				partway := runUntil(t, deadline, text, s.step)
				wasted := max(whole.longest, partway.longest)
				if wasted > onePass {
					t.Errorf("a cancelled call can do %d KiB more of work, where %d are allowed; a loop must ask Budget.Err", wasted>>10, onePass>>10)
				}
			})
		}
	}
}

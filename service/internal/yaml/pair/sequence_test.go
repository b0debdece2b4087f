package pair

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/krmd/krmd/service/internal/budget"
)

func newBudget(ctx context.Context) *budget.Budget {
	return budget.New(ctx, budget.Limits{ResultBytes: 1 << 30, Depth: 256, AliasNodes: 1_000_000}, nil)
}

func randomLines(random *rand.Rand, count, distinct int) []string {
	lines := make([]string, count)
	for i := range lines {
		lines[i] = strconv.Itoa(random.IntN(distinct))
	}
	return lines
}

// removedLines compares two versions, checks that the changes turn one into the other, and counts the lines removed.
func removedLines(t testing.TB, b *budget.Budget, before, after []string) int {
	t.Helper()
	changes, err := Sequence(b, before, after)
	if err != nil {
		t.Fatal(err)
	}
	var built []string
	at, removed := 0, 0
	for _, change := range changes {
		built = append(built, before[at:change.Before.Start]...)
		if len(built) != change.After.Start {
			t.Fatalf("the change %v comes after %d lines", change, len(built))
		}
		built = append(built, after[change.After.Start:change.After.End]...)
		at = change.Before.End
		removed += change.Before.Length()
	}
	if !slices.Equal(append(built, before[at:]...), after) {
		t.Fatalf("the changes do not turn %.100q into %.100q", before, after)
	}
	return removed
}

// mostKept is the textbook's quadratic length of the longest common subsequence.
func mostKept(before, after []string) int {
	row := make([]int, len(after)+1)
	for _, line := range before {
		above := slices.Clone(row)
		for y := range after {
			row[y+1] = max(row[y], above[y+1])
			if line == after[y] {
				row[y+1] = above[y] + 1
			}
		}
	}
	return row[len(after)]
}

func TestChangesAreTheFewest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		longest, distinct := 1+random.IntN(60), 1+random.IntN(12)
		before := randomLines(random, random.IntN(longest), distinct)
		after := randomLines(random, random.IntN(longest), distinct)
		want := len(before) - mostKept(before, after)
		if got := removedLines(t, newBudget(t.Context()), before, after); got != want {
			t.Fatalf("%v to %v removes %d lines, want %d", before, after, got, want)
		}
	}
}

func TestABlockIsAddedInOnePiece(t *testing.T) {
	before := []string{"---", "kind", "a", "---", "kind", "c"}
	after := []string{"---", "kind", "a", "---", "kind", "b", "a", "---", "kind", "c"}
	changes, err := Sequence(newBudget(t.Context()), before, after)
	if want := []Region{{Span{5, 5}, Span{5, 9}}}; !slices.Equal(changes, want) {
		t.Errorf("got %v, %v, want %v", changes, err, want)
	}
}

// labelled returns resources, and the same with lines added that others had already.
func labelled(resources int) (before, after []string) {
	for i := range resources {
		head := []string{"---", "kind: A", "metadata:", fmt.Sprint("  name: n", i)}
		labels := []string{"  labels:", "    a: b"}
		before, after = append(before, head...), append(after, head...)
		if i%10 == 0 {
			before = append(before, labels...)
		}
		after = append(after, labels...)
	}
	return before, after
}

func TestMoreAdditionsThanRoundsRemoveNothing(t *testing.T) {
	before, after := labelled(4 * mostRounds)
	// No path gets past this block within the rounds.
	after = slices.Insert(after, len(after)/2, slices.Repeat([]string{"---", "kind: A", "metadata:"}, 2*mostRounds)...)
	if removed := removedLines(t, newBudget(t.Context()), before, after); removed != 0 {
		t.Errorf("%d lines are removed", removed)
	}
}

// countingContext is cancelled once it has been asked limit times.
type countingContext struct {
	context.Context
	asks, limit int
}

func (c *countingContext) Err() error {
	c.asks++
	if c.asks > c.limit {
		return context.Canceled
	}
	return nil
}

func TestTheSearchIsCorrectBeyondItsRoundsAndCanBeCancelled(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	before, after := randomLines(random, 8000, 100), randomLines(random, 8000, 100)
	whole := &countingContext{Context: t.Context(), limit: 1 << 30}
	if removed := removedLines(t, newBudget(whole), before, after); removed <= mostRounds {
		t.Errorf("%d removed lines do not use up the rounds", removed)
	}

	half := &countingContext{Context: t.Context(), limit: whole.asks / 2}
	if _, err := Sequence(newBudget(half), before, after); !errors.Is(err, context.Canceled) || half.asks > half.limit+1 {
		t.Errorf("got %v after %d more asks", err, half.asks-half.limit)
	}
}

func BenchmarkCompare(b *testing.B) {
	for _, lines := range []int{10_000, 100_000, 1_000_000} {
		random := rand.New(rand.NewPCG(5, 6))
		run := func(name string, before, after []string) {
			b.Run(fmt.Sprint(name, "/", lines), func(b *testing.B) {
				for b.Loop() {
					removedLines(b, newBudget(b.Context()), before, after)
				}
			})
		}
		before, after := labelled(lines / 4)
		run("labels", before, after)
		run("random", randomLines(random, lines, 100), randomLines(random, lines, 100))
	}
}

package expr

import (
	"fmt"
	"strings"
	"testing"

	"github.com/krmd/krmd/service/internal/tree"
)

// hardToCompile returns, by name, ways to write an expression of n steps that is hard on the parser or the checker.
func hardToCompile() map[string]func(n int) string {
	nested := func(opening, core, closing string) func(int) string {
		return func(n int) string { return strings.Repeat(opening, n) + core + strings.Repeat(closing, n) }
	}
	// inferred declares a variable for each step, and only then says how their types depend on one another.
	inferred := func(list, relation string) func(int) string {
		return func(n int) string {
			var loops, relations strings.Builder
			for i := range n {
				fmt.Fprintf(&loops, "%s.all(v%d,", list, i)
				fmt.Fprintf(&relations, relation+"&&", i, min(i+1, n-1))
			}
			return loops.String() + relations.String() + "true" + strings.Repeat(")", n)
		}
	}
	return map[string]func(int) string{
		"maps of maps":        nested("", "[1]", ".map(x,{x:x})"),
		"lists of lists":      nested("", "[1]", ".map(x,[[[x]]])"),
		"optMap":              nested("", "optional.of(1)", ".optMap(x,{x:x})"),
		"optFlatMap":          nested("", "optional.of(1)", ".optFlatMap(x,optional.of({x:x}))"),
		"macros in macros":    func(n int) string { return "[1].map(x," + nested("[{x:x}].map(x,", "x", ")")(n) + ")" },
		"brackets":            nested("[[", "1", "]]"),
		"braces":              nested("{1:", "1", "}"),
		"optionals":           nested("optional.of(", "1", ")"),
		"types":               nested("type(", "1", ")"),
		"indexes":             nested("", "[]", "[0][0]"),
		"fields":              nested("", "object", ".a.b"),
		"sums":                nested("", "[]", "+[]"),
		"choices":             nested("true?[]:", "[]", ""),
		"patterns":            nested(`string("".matches(`, `""`, "))"),
		"inferred from []":    inferred("[]", "v%d=={v%d:v%[2]d}"),
		"inferred from dyn":   inferred("[object.value()]", "v%d=={v%d:v%[2]d}"),
		"inferred by indexes": inferred("[]", "v%d[0]==v%d"),
	}
}

// Allocations stand for work here, since they can be counted exactly.
func TestCompilingGrowsWithTheLength(t *testing.T) {
	compiler := NewCompiler()
	for name, write := range hardToCompile() {
		work := func(steps int) float64 {
			return testing.AllocsPerRun(1, func() {
				if _, err := compiler.Formula(newBudget(t.Context()), write(steps)); err != nil {
					t.Errorf("%s: %v", name, err)
				}
			})
		}
		if short, long := work(15), work(60); long > 6*short {
			t.Errorf("%s: four times the steps take %.0f allocations instead of %.0f", name, long, short)
		}
	}
}

// BenchmarkCompile fills a quarter and all of the longest source with each kind of expression.
func BenchmarkCompile(b *testing.B) {
	compiler := NewCompiler()
	for name, write := range hardToCompile() {
		for _, length := range []int{longestSource / 4, longestSource} {
			part := write(60) + ","
			source := "[" + strings.Repeat(part, (length-2)/len(part)) + "]"
			b.Run(fmt.Sprintf("%s/%d", name, length), func(b *testing.B) {
				for b.Loop() {
					if _, err := compiler.Formula(newBudget(b.Context()), source); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// atEveryKey returns a function that reads a mapping of the given size at each of its own keys.
func atEveryKey(t testing.TB, keys int) func() {
	fields := make([]tree.Field, keys)
	for i := range fields {
		fields[i] = tree.F(fmt.Sprint("k", i), tree.String("v"))
	}
	object := tree.Map(tree.F("data", tree.Map(fields...)))
	program, err := NewCompiler().Formula(newBudget(t.Context()), "self + object.data.k0")
	if err != nil {
		t.Fatal(err)
	}
	return func() {
		evaluator := program.On(object)
		for _, field := range fields {
			result, err := evaluator.Evaluate(field.Value, nil)
			if err != nil || result.Value != "vv" {
				t.Fatal(result, err)
			}
		}
	}
}

func TestPlacesShareTheirConversions(t *testing.T) {
	few, many := testing.AllocsPerRun(1, atEveryKey(t, 4))/4, testing.AllocsPerRun(1, atEveryKey(t, 2000))/2000
	if many > few {
		t.Errorf("a place takes %.0f allocations among many, and %.0f among few", many, few)
	}
}

func BenchmarkEveryKey(b *testing.B) {
	for _, keys := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(keys), func(b *testing.B) {
			run := atEveryKey(b, keys)
			for b.Loop() {
				run()
			}
		})
	}
}

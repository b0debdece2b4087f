package expr

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"
)

const (
	// largestRegex is the most instructions that a pattern may compile to.
	largestRegex = 10_000
	// hardestParse is the most that parseWork may say of a pattern.
	hardestParse = 100_000
)

// ErrLargeRegex is the error for a pattern that would take too long to compile.
var ErrLargeRegex = fmt.Errorf("a regular expression is too large: it may compile to %d instructions, and hold only so many classes of Unicode characters", largestRegex)

// matcher returns the body of matches(). A pattern that the expression spells out is measured at once.
func matcher(pattern interpreter.InterpretableV2) (function, error) {
	measure := RegexSize
	if constant, ok := pattern.(interpreter.InterpretableConst); ok {
		size, err := RegexSize(stringOf(constant.Value()))
		if errors.Is(err, ErrLargeRegex) {
			return nil, err
		}
		// Any other error counts only if the call is reached, as it does in CEL.
		measure = func(string) (int, error) { return size, err }
	}
	return func(e *Evaluator, args []ref.Val) ref.Val {
		if args[0].Type() != types.StringType || args[1].Type() != types.StringType {
			return types.NoSuchOverloadErr()
		}
		size, err := measure(stringOf(args[1]))
		if err != nil {
			return types.WrapErr(err)
		}
		return e.match(stringOf(args[0]), stringOf(args[1]), size)
	}, nil
}

func (e *Evaluator) match(text, pattern string, size int) ref.Val {
	const stepsPerCost, worthCancelling = 100, 1_000_000
	steps := len(text) * size
	if steps/stepsPerCost > e.program.budget.ExpressionCost {
		return types.WrapErr(e.program.tooCostly())
	}
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return types.WrapErr(err)
	}
	if steps < worthCancelling {
		return types.Bool(compiled.MatchString(text))
	}
	matches := compiled.MatchReader(e.program.budget.Runes(text))
	// A match that was cut short says nothing about the text.
	e.stopIfCancelled()
	return types.Bool(matches)
}

// RegexSize returns the number of instructions that a pattern compiles to. Neither
// parsing nor compiling can be cancelled, so each is bounded before it starts.
func RegexSize(pattern string) (int, error) {
	if parseWork(pattern) > hardestParse {
		return 0, ErrLargeRegex
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return 0, err
	}
	if fewestInstructions(parsed) > largestRegex {
		return 0, ErrLargeRegex
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil {
		return 0, err
	}
	if len(program.Inst) > largestRegex {
		return 0, ErrLargeRegex
	}
	return len(program.Inst), nil
}

// parseWork estimates the work of parsing a pattern, in units of a plain character.
// A class such as \pL copies a table. After (?i), a range that ends beyond ASCII,
// such as [B-\x{1E942}], is folded one character at a time.
func parseWork(pattern string) int {
	const perClass, perFoldedRange = 200, 5000
	work := len(pattern) + perClass*(strings.Count(pattern, `\p`)+strings.Count(pattern, `\P`))
	if !mayIgnoreCase(pattern) {
		return work
	}
	for afterDash := range strings.SplitSeq(pattern, "-") {
		// Ranges that end within the alphabets before this one are short.
		const longRangeEnd = 0x2000
		end, _ := utf8.DecodeRuneInString(afterDash)
		if afterDash != "" && end >= longRangeEnd || strings.HasPrefix(afterDash, `\x{`) {
			work += perFoldedRange
		} else if end >= utf8.RuneSelf && afterDash != "" {
			work += perClass
		}
	}
	return work
}

// mayIgnoreCase reports whether a pattern holds something like (?i) or (?mi:.
func mayIgnoreCase(pattern string) bool {
	for _, group := range strings.Split(pattern, "(?")[1:] {
		if strings.HasPrefix(strings.TrimLeft(group, "msU"), "i") {
			return true
		}
	}
	return false
}

// fewestInstructions counts what a pattern has to match, with its repeats written out.
func fewestInstructions(parsed *syntax.Regexp) int {
	count := 0
	for _, part := range parsed.Sub {
		count += fewestInstructions(part)
	}
	switch parsed.Op {
	case syntax.OpLiteral:
		return len(parsed.Rune)
	case syntax.OpRepeat:
		return count * max(parsed.Min, parsed.Max, 1)
	case syntax.OpCapture:
		return count + 2
	}
	return max(count, 1)
}

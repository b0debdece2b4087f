package expr

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

const deployment = `kind: Deployment
spec:
  replicas: 2
  ratio: 0.10
  id: 9007199254740993
  containers:
  - {name: web, args: [[a, b], [c]], ports: [{port: 80}, {port: 443}]}
  - {name: <log>}
`

func newBudget(ctx context.Context) *budget.Budget {
	return budget.New(ctx, budget.Limits{ResultBytes: 64 << 20, Depth: 256, AliasNodes: 1_000_000, ExpressionCost: 1_000_000}, nil)
}

func parse(t testing.TB, text string) *yaml.Node {
	t.Helper()
	// CEL has to keep its own limit even where aliases may stand for very much.
	b := newBudget(t.Context())
	b.AliasNodes = math.MaxInt32
	root, err := syntax.NewParser(b).ParseValue(text)
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// evaluate returns a formula's result as JSON.
func evaluate(b *budget.Budget, compiler *Compiler, source string, object *yaml.Node) (string, error) {
	program, err := compiler.Formula(b, source)
	if err != nil {
		return "", err
	}
	result, err := program.On(object).Evaluate(nil, nil)
	if err != nil {
		return "", err
	}
	return emit.JSON(b, result)
}

func TestResults(t *testing.T) {
	compiler, object := NewCompiler(), parse(t, deployment)
	for source, want := range map[string]string{
		// The checker sees only a part of these expressions' types.
		`[[[[[[1]]]]]][0][0][0][0][0][0] + 1`:                                          `2`,
		`{"a": {"b": {"c": {"d": {"e": [1]}}}}}.a.b.c.d.e`:                             `[1]`,
		`[1, 2].map(x, [x]).map(x, {"k": x}).map(x, [x]).map(x, [x])`:                  `[[[{"k":[1]}]],[[{"k":[2]}]]]`,
		`[[[[1]]], [[[2]]]].filter(x, x[0][0][0] > 1)`:                                 `[[[[2]]]]`,
		`[{}, {1: 2}].map(m, optional.ofNonZeroValue(m).hasValue())`:                   `[false,true]`,
		`[].map(x, x + 1) + [2]`:                                                       `[2]`,
		`object.spec.containers[0].ports.map(p, p.port)`:                               `[80,443]`,
		`object.?spec.containers[?0].args[?1][?0].orValue("none")`:                     `"c"`,
		`object.?spec.containers[?1].args[?1][?0][?0].orValue("none")`:                 `"none"`,
		`object.?spec.optMap(s, s.replicas).optFlatMap(r, optional.of(r + 1)).value()`: `3`,
		`[[[[?object.?missing, ?optional.of([[[1]]])]]]]`:                              `[[[[[[[1]]]]]]]`,
		`[1].map(x, [2].map(x, x) + [x])`:                                              `[[2,1]]`,

		`json.encode({"a": 1})`:                                                                                  `"{\"a\":1}"`,
		`json.encode(object.spec.containers[1])`:                                                                 `"{\"name\":\"<log>\"}"`,
		`json.encode([object.spec.ratio, object.spec.id])`:                                                       `"[0.10,9007199254740993]"`,
		`json.encode(object).startsWith('{"kind":"Deployment","spec":{"replicas":2,')`:                           `true`,
		`json.parse(json.encode(object)).value() == object`:                                                      `true`,
		`yaml.parse(yaml.encode(object)).value() == object`:                                                      `true`,
		`yaml.encode({"a": ["yes", 1]})`:                                                                         `"a:\n- \"yes\"\n- 1\n"`,
		`json.parse('{"z": 1.50, "a": [true]}').value()`:                                                         `{"z":1.50,"a":[true]}`,
		`yaml.parse("a: &x {b: 1}\nc: {<<: *x}").value()`:                                                        `{"a":{"b":1},"c":{"b":1}}`,
		`[json.parse("{").hasValue(), json.parse("").hasValue(), yaml.parse("a: [").hasValue()]`:                 `[false,false,false]`,
		`[json.parse("1", int).value(), json.parse("1", double).value(), json.parse("1", string).orValue("no")]`: `[1,1.0,"no"]`,
		`yaml.parse("[1]", list).value()`:                                                                        `[1]`,

		`string(base64.decode(base64.encode(b"hi"))) + string(base64.decodeUrl(base64.encodeUrl(b"!")))`:          `"hi!"`,
		`"%s has %d".format([object.kind, object.spec.replicas])`:                                                 `"Deployment has 2"`,
		`" a,B ".trim().lowerAscii().upperAscii().reverse().replace("B", "c").split(",").join("-")`:               `"c-A"`,
		`["abcb".indexOf("b"), "abcb".lastIndexOf("b"), "abc".charAt(1), "abc".substring(1), strings.quote("a")]`: `[1,3,"b","bc","\"a\""]`,
		`[object.kind.matches("(?i)^dep[a-zа-я]+\\pL$"), matches("a", object.kind), true || "a".matches("(")]`:    `[true,false,true]`,
	} {
		got, err := evaluate(newBudget(t.Context()), compiler, source, object)
		if got != want || err != nil {
			t.Errorf("%s\n got %s, %v\nwant %s", source, got, err, want)
		}
	}
}

func TestConditionsAreCheckedBeforeTheyRun(t *testing.T) {
	compiler := NewCompiler()
	for source, want := range map[string]string{
		`objetc.kind == "A"`:                   "character 1: undeclared reference to 'objetc' (did you mean 'object'?)",
		"true &&\n  nothing":                   "character 3 of its line 2: undeclared reference",
		`self == 1`:                            "character 1: undeclared reference to 'self'",
		`[[[[[nothing]]]]] == []`:              "character 6: undeclared reference to 'nothing'",
		`[[[[1]]].sorted()] == []`:             "undeclared reference to 'sorted'",
		`[].all(x, x.sorted())`:                "undeclared reference to 'sorted'",
		`object.a[0][0][0].first(1).all(x, x)`: "character 24: found no matching overload for 'first'",
		`"a,b".split(",").exists(x, x > 1)`:    "no matching overload for '_>_' applied to '(string, int)'",
		`type(object.a) == "string"`:           "no matching overload for '_==_'",
		`1.all(x, x)`:                          "cannot be range",
		`size(object.a)`:                       "gives int; a condition must be true or false",
		`[1].map(x, x)`:                        "gives list(int); a condition must be true or false",
		`[[[[[1]]]]]`:                          "a condition must be true or false",
		`"".matches("` + strings.Repeat("x{1000}", 11) + `")`:            "regular expression is too large",
		`"".matches(r"(?i)` + strings.Repeat(`[B-\x{1E942}]`, 30) + `")`: "regular expression is too large",
		`"".matches(r"` + strings.Repeat(`\pL`, 1000) + `")`:             "regular expression is too large",
	} {
		_, err := compiler.Condition(newBudget(t.Context()), source)
		if !fault.Is(err, apierror.InvalidExpression) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s\n got %v\nwant %s", source, err, want)
		}
	}
}

func TestARegexThatIsTooLargeIsNamedWhenItIsComputed(t *testing.T) {
	source := `"".matches("x{1000}" + "` + strings.Repeat("x{1000}", 10) + `")`
	_, err := evaluate(newBudget(t.Context()), NewCompiler(), source, parse(t, deployment))
	if !fault.Is(err, apierror.InvalidExpression) || !strings.Contains(err.Error(), ErrLargeRegex.Error()) {
		t.Errorf("got %v", err)
	}
}

func TestManyNames(t *testing.T) {
	compiler := NewCompiler()
	known := "[int, optional_type, google.protobuf.Duration, json.encode(.object), self.all(x, x), value.optMap(y, y), size([])],"
	if _, err := compiler.Formula(newBudget(t.Context()), "["+strings.Repeat(known, 100)+"]"); err != nil {
		t.Error(err)
	}
	for _, unknown := range []string{"a", "json.a.b", "f(1)", "x.all(x, x)"} {
		// Only the checker would go on to suggest a name.
		_, err := compiler.Formula(newBudget(t.Context()), "[objetc,"+strings.Repeat(unknown+",", 100)+"]")
		if err == nil || !strings.HasSuffix(err.Error(), "character 2: undeclared reference to 'objetc'") {
			t.Errorf("many of %s: %v", unknown, err)
		}
	}
}

func TestCostlyFunctionsAreRefusedBeforeTheyRun(t *testing.T) {
	// Written out, either of the collections would take five gigabytes.
	var text strings.Builder
	fmt.Fprintf(&text, "long: &long %s\nlist: &list [%s]\nmap: {a: *list}\n", strings.Repeat("x", 500_000), strings.Repeat("*long,", 10_000))
	compiler, object := NewCompiler(), parse(t, text.String())
	for _, source := range []string{
		`json.encode(object.list)`, `json.encode(object.map)`, `yaml.encode(object)`, `"%s".format(object.list)`, `object.list.join()`,
		`object.long.replace("x", object.long)`, `object.long.indexOf(object.long.substring(250000) + "y")`,
		`object.long.matches("x{999}x{999}y")`, `object.list.all(text, yaml.parse(text).hasValue())`,
	} {
		_, err := evaluate(newBudget(t.Context()), compiler, source, object)
		if !fault.Is(err, apierror.LimitExceeded) || !strings.Contains(err.Error(), "max-expression-cost") {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func TestAValueThatDoublesIsStopped(t *testing.T) {
	for _, step := range []string{".map(x,{x:x})", ".map(x,[x,x])"} {
		_, err := evaluate(newBudget(t.Context()), NewCompiler(), "[1]"+strings.Repeat(step, 26), nil)
		if !fault.Is(err, apierror.LimitExceeded) && !fault.Is(err, apierror.InvalidExpression) {
			t.Errorf("%s: %v", step, err)
		}
	}
}

func TestParsedTextKeepsTheLimitOnAliases(t *testing.T) {
	text := "a0: &a0 [x, x]\n"
	for i := range 40 {
		text += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	_, err := evaluate(newBudget(t.Context()), NewCompiler(), `yaml.parse(object).value()`, tree.String(text))
	if !fault.Is(err, apierror.LimitExceeded) || !strings.Contains(err.Error(), "max-alias-nodes") {
		t.Error(err)
	}
}

// cancelledLater is a context that is cancelled once it has been asked a number of times.
type cancelledLater struct {
	context.Context
	asksLeft int
}

func (c *cancelledLater) Err() error {
	c.asksLeft--
	if c.asksLeft < 0 {
		return context.Canceled
	}
	return nil
}

// None of these has a loop, or enough calls to use up the asks.
func TestASingleStepIsCancelledOnTheWay(t *testing.T) {
	list := "[" + strings.Repeat("{a: [1]},", 5000) + "]"
	compiler := NewCompiler()
	object := parse(t, fmt.Sprintf("a: %s\nb: %[1]s\ntext: %s\n", list, strings.Repeat("x", 50_000)))
	for _, source := range []string{
		`object.a == object.b`, `object != object`, `{"a": [2]} in object.a`, `object.a`,
		`json.encode(object.a)`, `object.text.matches("x{99}y")`,
	} {
		ctx := &cancelledLater{Context: t.Context(), asksLeft: 1000}
		_, err := evaluate(newBudget(ctx), compiler, source, object)
		if !errors.Is(err, context.Canceled) || ctx.asksLeft < -10 {
			t.Errorf("%s: %v, after %d more asks", source, err, -ctx.asksLeft)
		}
	}
}

func TestPlacesDoNotShareTheDigitsOfNumbers(t *testing.T) {
	object := parse(t, "[0.10000000000000000001, 0.10000000000000000002]")
	program, err := NewCompiler().Formula(newBudget(t.Context()), "self")
	if err != nil {
		t.Fatal(err)
	}
	evaluator := program.On(object)
	for _, number := range object.Content {
		if got, err := evaluator.Evaluate(number, nil); got != number {
			t.Errorf("%s gave %v, %v", number.Value, got, err)
		}
	}
}

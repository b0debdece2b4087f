package sops

import (
	"errors"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
)

// value is a scalar as sops encrypts it: its text, which the MAC takes too, and the name of its type.
type value struct{ plain, kind string }

// The types that sops knows. A time or bytes decrypt to a string.
const (
	stringKind  = "str"
	intKind     = "int"
	floatKind   = "float"
	boolKind    = "bool"
	commentKind = "comment"
)

func floatValue(f float64) value { return value{strconv.FormatFloat(f, 'f', -1, 64), floatKind} }

func boolValue(b bool) value {
	if b {
		return value{"True", boolKind}
	}
	return value{"False", boolKind}
}

// valueOf returns a scalar that is to be encrypted, with the type that Kubernetes reads.
func valueOf(n *yaml.Node) value {
	switch tree.TypeOf(n) {
	case tree.BoolType:
		return boolValue(tree.IsTrue(n))
	case tree.NumberType:
		if whole, fits := tree.Whole(n); fits && tree.Resolve(n).Tag == tree.IntTag {
			return value{strconv.FormatInt(whole, 10), intKind}
		}
		return floatValue(tree.Float(n))
	}
	return value{tree.Spelling(n), stringKind}
}

// hashedText returns what a scalar in the clear adds to the MAC. sops reads it by YAML 1.2, where yes is a string and a date is a time.
func hashedText(n *yaml.Node) string {
	n = tree.Resolve(n)
	scalar := yaml.Node{Kind: yaml.ScalarNode, Style: n.Style, Value: n.Value}
	if n.Style&yaml.TaggedStyle != 0 {
		scalar.Tag = n.Tag
	}
	var read any
	if err := scalar.Decode(&read); err != nil {
		return n.Value
	}
	switch read := read.(type) {
	case string:
		return read
	case bool:
		return boolValue(read).plain
	case int:
		return strconv.Itoa(read)
	case float64:
		return floatValue(read).plain
	case time.Time:
		return read.Format(time.RFC3339Nano)
	}
	return n.Value
}

// The bits that sops has for a whole number, with its sign. In JSON it reads each number in the clear as a float.
const (
	wholeBits     = 64
	jsonWholeBits = 54
)

// overflows reports whether a scalar is a whole number that needs more bits than these.
func overflows(n *yaml.Node, bits int) bool {
	text := tree.Spelling(n)
	_, err := strconv.ParseInt(text, 0, bits)
	return tree.TypeOf(n) == tree.NumberType && !strings.ContainsAny(text, ".eE") && errors.Is(err, strconv.ErrRange)
}

// normalized returns a decrypted value as sops would spell it again, and false if the text does not fit the type.
func (v value) normalized() (value, bool) {
	switch v.kind {
	case intKind:
		whole, err := strconv.ParseInt(v.plain, 10, 64)
		return value{strconv.FormatInt(whole, 10), intKind}, err == nil
	case floatKind:
		number, err := strconv.ParseFloat(v.plain, 64)
		return floatValue(number), err == nil
	case boolKind:
		truth, err := strconv.ParseBool(v.plain)
		return boolValue(truth), err == nil
	}
	return v, utf8.ValidString(v.plain)
}

// asRead returns what valueOf will make of the value's token.
func (v value) asRead() value {
	if v.kind != intKind && v.kind != floatKind && v.kind != boolKind {
		v.kind = stringKind
	}
	return v
}

// token spells the value on one line, so that every line of a document stays where it is.
func (v value) token(b *budget.Budget) (string, error) {
	switch v.kind {
	case intKind:
		return v.plain, nil
	case boolKind:
		return strings.ToLower(v.plain), nil
	case floatKind:
		if strings.Trim(v.plain, "-0123456789") == "" {
			return v.plain + ".0", nil
		}
		return strings.NewReplacer("Inf", ".inf", "NaN", ".nan").Replace(v.plain), nil
	}
	return emit.JSON(b, tree.String(v.plain))
}

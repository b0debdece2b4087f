package tree

import (
	"math"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Type is one of JSON's six types, worded for messages.
type Type string

// The types of data.
const (
	NullType   Type = "null"
	BoolType   Type = "a boolean"
	NumberType Type = "a number"
	StringType Type = "a string"
	ListType   Type = "a list"
	MapType    Type = "a mapping"
)

// TypeOf returns the type of n. A scalar with a tag of its own is a string.
func TypeOf(n *yaml.Node) Type {
	n = Resolve(n)
	switch {
	case n == nil:
		return NullType
	case n.Kind == yaml.MappingNode:
		return MapType
	case n.Kind == yaml.SequenceNode:
		return ListType
	}
	return TagType(n.Tag)
}

// TagType returns the type of a scalar with the given tag.
func TagType(tag string) Type {
	switch tag {
	case NullTag:
		return NullType
	case BoolTag:
		return BoolType
	case IntTag, FloatTag:
		return NumberType
	}
	return StringType
}

// Text returns the value of a string node, and "" for any other.
func Text(n *yaml.Node) string {
	if TypeOf(n) != StringType {
		return ""
	}
	return Resolve(n).Value
}

// Spelling returns a scalar as it is spelled, whatever its type.
func Spelling(n *yaml.Node) string {
	if n == nil {
		return ""
	}
	return Resolve(n).Value
}

// ScalarText is Spelling that gives "" for null. It suits a name, which may read as a number.
func ScalarText(n *yaml.Node) string {
	if IsUnset(n) {
		return ""
	}
	return Spelling(n)
}

// CiphertextPrefix begins each value that SOPS has encrypted.
const CiphertextPrefix = "ENC["

// LooksEncrypted reports whether a text begins as a ciphertext does. It gives a damaged one the benefit of the doubt.
func LooksEncrypted(text string) bool { return strings.HasPrefix(text, CiphertextPrefix) }

// IsTrue reports whether n is the boolean true.
func IsTrue(n *yaml.Node) bool {
	if TypeOf(n) != BoolType {
		return false
	}
	switch strings.ToLower(Spelling(n)) {
	case "true", "y", "yes", "on":
		return true
	}
	return false
}

// PlainTag returns the tag of an unquoted scalar as Kubernetes reads it:
// by YAML 1.1, but with dates and base-60 numbers left as strings.
func PlainTag(text string) string {
	// This settles most scalars, and is small enough to be inlined.
	if len(text) > len("false") && text[0] > '9' {
		return StringTag
	}
	return resolveTag(text)
}

func resolveTag(text string) string {
	if text == "" {
		return NullTag
	}
	if c := text[0]; c >= '+' && c <= '9' {
		return numberTag(text)
	}
	switch text {
	case "~", "null", "Null", "NULL":
		return NullTag
	case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE",
		"n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE":
		return BoolTag
	}
	return StringTag
}

// HasOnlyNumberCharacters reports whether each character of text can be part of a number in some base.
func HasOnlyNumberCharacters(text string) bool {
	for _, c := range []byte(text) {
		switch lower := c | 0x20; {
		case c >= '0' && c <= '9', lower >= 'a' && lower <= 'f', lower == 'x', lower == 'o', c == '_', c == '+', c == '-', c == '.':
		default:
			return false
		}
	}
	return true
}

func numberTag(text string) string {
	if _, ok := nonFinite(text); ok {
		return FloatTag
	}
	if IsDigits(text) && text[0] != '0' && len(text) < 19 {
		return IntTag
	}
	if !HasOnlyNumberCharacters(text) {
		return StringTag
	}
	digits := strings.ReplaceAll(text, "_", "")
	if _, ok := integer(digits); ok {
		return IntTag
	}
	if _, ok := parseDecimal(digits); ok {
		if text[0] == '.' {
			// Kubernetes' parser hands a number that starts with a dot to Go as it is, underscores and all.
			digits = text
		}
		if _, err := strconv.ParseFloat(digits, 64); err == nil {
			return FloatTag
		}
	}
	return StringTag
}

func nonFinite(text string) (float64, bool) {
	switch text {
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF":
		return math.Inf(1), true
	case "-.inf", "-.Inf", "-.INF":
		return math.Inf(-1), true
	case ".nan", ".NaN", ".NAN":
		return math.NaN(), true
	}
	return 0, false
}

// integer returns the decimal digits of a 64-bit integer in any base.
func integer(text string) (string, bool) {
	if n, err := strconv.ParseInt(text, 0, 64); err == nil {
		return strconv.FormatInt(n, 10), true
	}
	if n, err := strconv.ParseUint(text, 0, 64); err == nil {
		return strconv.FormatUint(n, 10), true
	}
	// Kubernetes' parser also takes a sign after the prefix, as in 0b-1.
	if digits, binary := strings.CutPrefix(text, "0b"); binary {
		n, err := strconv.ParseInt(digits, 2, 64)
		return strconv.FormatInt(n, 10), err == nil
	}
	return "", false
}

// decimal is digits × 10^exponent with no zeros at either end of digits, so
// that equal numbers are equal structs and no exponent can cost memory.
type decimal struct {
	negative bool
	digits   string
	exponent int64
}

func parseDecimal(text string) (decimal, bool) {
	var d decimal
	if text != "" && (text[0] == '-' || text[0] == '+') {
		d.negative, text = text[0] == '-', text[1:]
	}
	if e := strings.IndexAny(text, "eE"); e >= 0 {
		exponent, err := strconv.ParseInt(text[e+1:], 10, 60)
		if err != nil {
			return d, false
		}
		d.exponent, text = exponent, text[:e]
	}
	whole, fraction, _ := strings.Cut(text, ".")
	all := whole + fraction
	if !IsDigits(all) {
		return d, false
	}
	significant := strings.TrimRight(all, "0")
	d.exponent += int64(len(all) - len(significant) - len(fraction))
	d.digits = strings.TrimLeft(significant, "0")
	if d.digits == "" {
		return decimal{}, true
	}
	return d, true
}

// IsDigits reports whether text is one or more ASCII digits.
func IsDigits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return text != ""
}

// JSONNumber returns a number node as JSON spells it, with its digits kept
// where JSON allows. Infinity and NaN have no such spelling.
func JSONNumber(n *yaml.Node) (string, bool) {
	text := strings.ReplaceAll(Spelling(n), "_", "")
	if digits, ok := integer(text); ok {
		return digits, true
	}
	if _, ok := nonFinite(text); ok {
		return "", false
	}
	sign, exponent := "", ""
	if strings.HasPrefix(text, "-") {
		sign = "-"
	}
	text = strings.TrimLeft(text, "+-")
	if e := strings.IndexAny(text, "eE"); e >= 0 {
		text, exponent = text[:e], text[e:]
	}
	whole, fraction, point := strings.Cut(text, ".")
	whole = strings.TrimLeft(whole, "0")
	if whole == "" {
		whole = "0"
	}
	if point && fraction == "" {
		fraction = "0"
	}
	if point {
		whole += "." + fraction
	}
	return sign + whole + exponent, true
}

// Float returns a number node's nearest float64.
func Float(n *yaml.Node) float64 {
	text, finite := JSONNumber(n)
	if !finite {
		f, _ := nonFinite(Spelling(n))
		return f
	}
	// The only possible error is a number out of range, which rightly gives infinity.
	f, _ := strconv.ParseFloat(text, 64)
	return f
}

// Whole returns the value of a number node that is a whole number within int64.
func Whole(n *yaml.Node) (int64, bool) {
	if TypeOf(n) != NumberType {
		return 0, false
	}
	d := exact(n)
	if d.exponent < 0 || d.exponent > 18 {
		return 0, false
	}
	text := "0" + d.digits + strings.Repeat("0", int(d.exponent))
	if d.negative {
		text = "-" + text
	}
	whole, err := strconv.ParseInt(text, 10, 64)
	return whole, err == nil
}

func exact(n *yaml.Node) decimal {
	text, finite := JSONNumber(n)
	if d, ok := parseDecimal(text); finite && ok {
		return d
	}
	return decimal{digits: strings.ToLower(strings.TrimPrefix(Spelling(n), "+"))}
}

// OwnTag returns a tag that a program has made up, such as !Ref, or "".
func OwnTag(n *yaml.Node) string {
	if n = Resolve(n); n == nil || !strings.HasPrefix(n.Tag, "!") || strings.HasPrefix(n.Tag, "!!") {
		return ""
	}
	return n.Tag
}

package check

import (
	"encoding/base64"
	"fmt"
	"maps"
	"math"
	"regexp"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// format is a form that a scalar must have. The zero format takes any.
type format struct {
	// wanted completes "it must be".
	wanted string
	fits   func(value *yaml.Node) bool
}

// textFormat returns a format for strings, which any other scalar fits.
func textFormat(wanted string, fits func(text string) bool) format {
	return format{wanted, func(value *yaml.Node) bool { return tree.TypeOf(value) != tree.StringType || fits(tree.Text(value)) }}
}

// ownFormats returns those that rules.yaml may name.
func ownFormats() map[string]format {
	all := map[string]format{
		"zero":      {"left out here", isZeroValue},
		"not-zero":  {"other than 0", func(value *yaml.Node) bool { return !isZeroValue(value) }},
		"schedule":  textFormat("five fields as in a crontab, or a word such as @daily, with no time zone", isSchedule),
		"time-zone": textFormat("the name of a time zone, such as Europe/Paris", isTimeZone),
	}
	for _, more := range []map[string]format{nameFormats(), pathFormats(), networkFormats(), resourceFormats()} {
		maps.Copy(all, more)
	}
	return all
}

// isZeroValue reports whether Go reads a number or a boolean as it would a missing one.
func isZeroValue(value *yaml.Node) bool {
	if tree.TypeOf(value) == tree.NumberType {
		return tree.Float(value) == 0
	}
	return !tree.IsTrue(value)
}

// formatOf returns a format by its name. The API server ignores the names that it does not know.
func (r *reader) formatOf(name string) format {
	switch {
	case r.own != nil:
		known, isKnown := r.own.formats[name]
		if !isKnown {
			r.err = fmt.Errorf("there is no format %s", name)
		}
		return known
	case name == "int32":
		return formatOfScalar(name)
	case strfmt.Default.ContainsName(name):
		return textFormat("of the format "+name, func(text string) bool { return strfmt.Default.Validates(name, text) })
	}
	return format{}
}

// formatOfScalar returns what Go needs to read a scalar type of the table.
func formatOfScalar(name string) format {
	switch name {
	case "int32":
		return format{"a number that fits in 32 bits", fitsInt32}
	case "base64":
		return format{"in base64", isBase64}
	case "time":
		return format{"a time such as 2024-01-31T12:00:00Z", isTime}
	case "quantity":
		return format{"a quantity such as 500m or 2Gi", isQuantity}
	}
	return format{}
}

func fitsInt32(value *yaml.Node) bool {
	return tree.TypeOf(value) != tree.NumberType || tree.Float(value) >= math.MinInt32 && tree.Float(value) <= math.MaxInt32
}

func isBase64(value *yaml.Node) bool {
	_, err := base64.StdEncoding.DecodeString(tree.Text(value))
	return err == nil
}

func isTime(value *yaml.Node) bool {
	_, err := time.Parse(time.RFC3339, tree.Text(value))
	return err == nil
}

func isQuantity(value *yaml.Node) bool {
	_, isRead := quantityOf(value)
	return isRead || isVast(value)
}

// quantityOf reads a quantity, unless it is vast.
func quantityOf(value *yaml.Node) (_ resource.Quantity, isRead bool) {
	if isVast(value) {
		return resource.Quantity{}, false
	}
	text := strings.TrimSpace(tree.Text(value))
	if tree.TypeOf(value) == tree.NumberType {
		text, _ = tree.JSONNumber(value)
	}
	quantity, err := resource.ParseQuantity(text)
	return quantity, err == nil
}

var longNumber = regexp.MustCompile(`[0-9]{100}|[eE][-+]?[0-9]{3}`)

// isVast reports whether a quantity has so many digits, or such an exponent, that reading or comparing it could take minutes.
func isVast(value *yaml.Node) bool { return longNumber.MatchString(tree.Spelling(value)) }

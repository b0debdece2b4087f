package tosca

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// quantity returns a number, or a scalar-unit in its base unit.
func quantity(value *yaml.Node) (amount float64, base string, ok bool) {
	if tree.TypeOf(value) == tree.NumberType {
		return tree.Float(value), "", true
	}
	text := tree.Text(value)
	number := strings.TrimRightFunc(text, unicode.IsLetter)
	amount, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil {
		return 0, "", false
	}
	factor, base := scaleOf(text[len(number):])
	if base == "" {
		return 0, "", false
	}
	// Rounding drops the error of the product, without which 1.1 GB would not be 1100 MB.
	const exactDigits = 15
	amount, err = strconv.ParseFloat(strconv.FormatFloat(amount*factor, 'g', exactDigits, 64), 64)
	return amount, base, err == nil
}

// scaleOf returns a unit's size in its base unit, or "" for the base of an unknown one.
func scaleOf(unit string) (factor float64, base string) {
	lower := strings.ToLower(unit)
	sizes := []float64{1, 1e3, 1 << 10, 1e6, 1 << 20, 1e9, 1 << 30, 1e12, 1 << 40}
	for _, scale := range []struct {
		base    string
		units   []string
		factors []float64
	}{
		{"B", strings.Fields("b kb kib mb mib gb gib tb tib"), sizes},
		{"bps", strings.Fields("bps kbps kibps mbps mibps gbps gibps tbps tibps"), sizes},
		{"ns", strings.Fields("ns us ms s m h d"), []float64{1, 1e3, 1e6, 1e9, 60e9, 3600e9, 86400e9}},
		{"Hz", strings.Fields("hz khz mhz ghz"), []float64{1, 1e3, 1e6, 1e9}},
	} {
		i := slices.Index(scale.units, lower)
		if i < 0 {
			continue
		}
		// Letter case matters only here: MBps counts bytes, and Mbps bits.
		if strings.HasSuffix(unit, "Bps") {
			return 8 * scale.factors[i], scale.base
		}
		return scale.factors[i], scale.base
	}
	return 0, ""
}

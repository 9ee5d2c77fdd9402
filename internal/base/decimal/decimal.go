// Package decimal compares numbers by their digits, so that none is ever rounded.
package decimal

import (
	"cmp"
	"strconv"
	"strings"
)

// Number is Sign × 0.Digits × 10^Exponent. It is never expanded, since the exponent may be huge.
type Number struct {
	Sign int
	// Digits has no zero at either end.
	Digits   string
	Exponent int64
}

// Parse reads a number as JSON or jq writes it.
func Parse(text string) Number {
	mantissa, power, hasPower := strings.Cut(strings.ToLower(text), "e")
	whole, fraction, _ := strings.Cut(strings.TrimLeft(mantissa, "+-"), ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	if digits == "" {
		return Number{}
	}
	parsed := Number{Sign: 1, Digits: strings.TrimRight(digits, "0"), Exponent: int64(len(digits) - len(fraction))}
	if hasPower {
		exponent, _ := strconv.ParseInt(power, 10, 62) // the nearest, if it is out of range
		parsed.Exponent += exponent
	}
	if strings.HasPrefix(mantissa, "-") {
		parsed.Sign = -1
	}
	return parsed
}

// Compare returns -1, 0 or 1.
func (n Number) Compare(other Number) int {
	switch {
	case n.Sign != other.Sign:
		return cmp.Compare(n.Sign, other.Sign)
	case n.Exponent != other.Exponent:
		return n.Sign * cmp.Compare(n.Exponent, other.Exponent)
	}
	return n.Sign * strings.Compare(n.Digits, other.Digits)
}

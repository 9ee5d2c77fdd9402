package table

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mcploupe/internal/base/rawjson"
)

// kindOrder has the results of rawjson.Kind in the order in which jq sorts them.
const kindOrder = `nft0"[{`

// sortKey compares values of any kind. A number is sign × 0.text × 10^exponent, so none is ever rounded.
type sortKey struct {
	kind, sign int
	exponent   int64
	text       string
}

// sort keeps equal rows in their order, and puts missing values last in both directions.
func (t *Table) sort(rows []int, column int, direction Direction) {
	keys := make([]sortKey, t.Len())
	var present, missing []int
	for _, row := range rows {
		if cell := t.Cell(row, column); cell != nil {
			keys[row] = keyOf(cell)
			present = append(present, row)
		} else {
			missing = append(missing, row)
		}
	}
	slices.SortFunc(present, func(a, b int) int { return cmp.Or(int(direction)*keys[a].compare(&keys[b]), a-b) })
	copy(rows, present)
	copy(rows[len(present):], missing)
}

func keyOf(value rawjson.Value) sortKey {
	kind := rawjson.Kind(value)
	key := sortKey{kind: strings.IndexByte(kindOrder, kind), sign: 1}
	text := strings.ToLower(Text(value))
	if kind != '0' {
		key.text = text
		return key
	}
	text, negative := strings.CutPrefix(text, "-")
	mantissa, power, hasPower := strings.Cut(text, "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	if hasPower {
		key.exponent, _ = strconv.ParseInt(power, 10, 62) // one that is out of range becomes the largest
	}
	key.exponent += int64(len(digits) - len(fraction))
	key.text = strings.TrimRight(digits, "0")
	if digits == "" {
		key.sign = 0
	} else if negative {
		key.sign = -1
	}
	return key
}

func (k *sortKey) compare(other *sortKey) int {
	if order := cmp.Or(k.kind-other.kind, k.sign-other.sign); order != 0 {
		return order
	}
	if k.exponent != other.exponent {
		return k.sign * cmp.Compare(k.exponent, other.exponent)
	}
	return k.sign * strings.Compare(k.text, other.text)
}

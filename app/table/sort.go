package table

import (
	"cmp"
	"slices"
	"strings"

	"mcploupe/internal/base/decimal"
	"mcploupe/internal/base/rawjson"
)

// kindOrder has the results of rawjson.Kind in the order in which jq sorts them.
const kindOrder = `nft0"[{`

// sortKey compares values of any kind.
type sortKey struct {
	kind   int
	number decimal.Number
	text   string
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
	key := sortKey{kind: strings.IndexByte(kindOrder, kind)}
	if kind == '0' {
		key.number = decimal.Parse(string(value))
	} else {
		key.text = strings.ToLower(Text(value))
	}
	return key
}

func (k *sortKey) compare(other *sortKey) int {
	switch {
	case k.kind != other.kind:
		return k.kind - other.kind
	case kindOrder[k.kind] == '0':
		return k.number.Compare(other.number)
	}
	return strings.Compare(k.text, other.text)
}

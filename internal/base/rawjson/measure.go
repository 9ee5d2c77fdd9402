package rawjson

// Extent says how much a JSON value holds.
type Extent struct {
	// Values counts the value itself and all that are inside it.
	Values int
	// Children counts its own elements or members.
	Children int
	// Indentation is the number of bytes that laying it out over lines would add, not counting a space after each name.
	Indentation int64
}

// Measure allocates nothing, so it can guard work that does. The result is meaningful only for valid JSON.
func Measure(raw []byte) Extent {
	extent := Extent{Values: 1}
	depth := 0
	startChild := func() {
		extent.Values++
		extent.Indentation += int64(1 + 2*depth)
		if depth == 1 {
			extent.Children++
		}
	}
	for at := 0; at < len(raw); at++ {
		switch raw[at] {
		case '"':
			at = skipString(raw, at) - 1
			if at < 0 {
				return extent
			}
		case '{', '[':
			next := skipSpace(raw, at+1)
			if closer := byteAt(raw, next); closer == '}' || closer == ']' {
				at = next
				continue
			}
			depth++
			startChild()
		case ',':
			startChild()
		case '}', ']':
			depth--
			extent.Indentation += int64(1 + 2*depth)
		}
	}
	return extent
}

// MaxIndented is the largest that indenting may make raw. Deep nesting could make it a thousand times as large.
func MaxIndented(raw []byte) int64 { return 8*int64(len(raw)) + 1<<20 }

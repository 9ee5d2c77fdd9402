// Package document prepares text of any size for the viewer: its lines, its
// folds and colours if it is JSON, and its rows at a given width.
package document

import (
	"bytes"
	"slices"
	"sort"
	"strconv"
	"sync"
	"unicode"
	"unicode/utf8"

	"mcploupe/internal/base/rawjson"
)

// Document is text that does not change. Making one takes time in proportion to
// its size, so large ones are made off the UI thread.
type Document struct {
	Text   []byte
	IsJSON bool
	// IsDiff says that a line which starts with - or + was removed or added.
	IsDiff bool

	starts []int32
	// closers has, for a line that opens an object or array, the line that closes it.
	closers []int32
	lower   func() []byte
	later   *later
	// room is memory for the rows of the first layout, which takes it away.
	room []rowStart
}

// Plain returns a document of text as it is.
func Plain[T string | []byte](content T) *Document {
	text := []byte(content)
	starts := make([]int32, 1, bytes.Count(text, []byte("\n"))+1)
	for at := 0; ; {
		end := bytes.IndexByte(text[at:], '\n')
		if at += end + 1; end < 0 || at == len(text) {
			return newDocument(text, starts)
		}
		starts = append(starts, int32(at))
	}
}

// usualRow is a guess at the bytes in a row that is wrapped.
const usualRow = 48

func newDocument(text []byte, starts []int32) *Document {
	// Touching fresh memory is most of the cost of a large layout, and this is not the UI thread.
	room := slices.Repeat([]rowStart{{}}, len(starts)+len(text)/usualRow)
	return &Document{Text: text, starts: starts, room: room, lower: sync.OnceValue(func() []byte { return lowerInPlace(text) })}
}

// Lines returns the number of lines.
func (d *Document) Lines() int { return len(d.starts) }

// Line returns a line without its ending.
func (d *Document) Line(line int) []byte { return d.Text[d.starts[line]:d.end(line)] }

func (d *Document) end(line int) int {
	start, end := int(d.starts[line]), len(d.Text)
	if line+1 < len(d.starts) {
		end = int(d.starts[line+1])
	}
	if end > start && d.Text[end-1] == '\n' {
		if end--; end > start && d.Text[end-1] == '\r' {
			end--
		}
	}
	return end
}

// LineAt returns the line that holds a byte offset.
func (d *Document) LineAt(offset int) int {
	return max(0, sort.Search(len(d.starts), func(line int) bool { return int(d.starts[line]) > offset })-1)
}

// Foldable reports whether a line opens an object or array.
func (d *Document) Foldable(line int) bool { return d.IsJSON && d.closers[line] != 0 }

func (d *Document) indent(line int) int {
	text := d.Line(line)
	return len(text) - len(bytes.TrimLeft(text, " "))
}

// parts returns where in a line of JSON its key ends and its value begins.
func (d *Document) parts(line int) (keyEnd, valueStart int) {
	text, indent := d.Line(line), d.indent(line)
	// A key past this length is coloured as a value, which spares scanning a huge string for each row.
	const longestKey = 4 << 10
	for at := indent + 1; text[indent] == '"' && at < min(len(text), indent+longestKey); at++ {
		if text[at] == '\\' {
			at++
		} else if text[at] == '"' {
			if bytes.HasPrefix(text[at+1:], []byte(": ")) {
				return at + 1, at + 3
			}
			break
		}
	}
	return indent, indent
}

// opener returns the line itself, or for a closing bracket the line that it closes.
func (d *Document) opener(line int) int {
	indent := d.indent(line)
	if first := d.Line(line)[indent]; first == '}' || first == ']' {
		for line--; d.indent(line) > indent; {
			line--
		}
	}
	return line
}

// Value returns the JSON value of a line: the content of a string, else its JSON.
func (d *Document) Value(line int) string {
	line = d.opener(line)
	_, start := d.parts(line)
	last := max(line, int(d.closers[line]))
	raw := bytes.TrimSuffix(d.Text[int(d.starts[line])+start:d.end(last)], []byte(","))
	if rawjson.Kind(raw) == '"' {
		return rawjson.Text(raw)
	}
	return string(rawjson.Indent(raw))
}

// Path returns the jq path of the value of a line.
func (d *Document) Path(line int) string {
	var path string
	for line = d.opener(line); d.indent(line) > 0; {
		indent, parent, index := d.indent(line), line-1, 0
		for ; d.indent(parent) >= indent; parent-- {
			if d.indent(parent) == indent && !d.Foldable(parent) {
				index++ // each earlier element has one last line at this depth
			}
		}
		step := "[" + strconv.Itoa(index) + "]"
		if keyEnd, _ := d.parts(line); keyEnd > indent {
			step = keyStep(d.Line(line)[indent:keyEnd])
		}
		path, line = step+path, parent
	}
	if path == "" || path[0] == '[' {
		return "." + path
	}
	return path
}

func keyStep(quoted []byte) string {
	name := rawjson.Text(quoted)
	for i, r := range name {
		if r > unicode.MaxASCII || r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return "[" + string(quoted) + "]"
		}
	}
	if name == "" {
		return `[""]`
	}
	return "." + name
}

// Match is a place where a search found its text.
type Match struct {
	Start, End int
	// Number counts from 1 up to Total, which is 0 if there is no match.
	Number, Total int
}

// Find returns the first match from an offset on, or the last before it, in
// any letter case. It goes round at the ends.
func (d *Document) Find(text string, from int, backward bool) Match {
	haystack, needle := d.lower(), lowerInPlace([]byte(text))
	if len(needle) == 0 || !bytes.Contains(haystack, needle) {
		return Match{}
	}
	from = min(from, len(haystack))
	at := bytes.Index(haystack[from:], needle)
	if backward {
		if at = bytes.LastIndex(haystack[:from], needle); at < 0 {
			at = bytes.LastIndex(haystack, needle)
		}
	} else if at >= 0 {
		at += from
	} else {
		at = bytes.Index(haystack, needle)
	}
	return Match{at, at + len(needle), bytes.Count(haystack[:at], needle) + 1, bytes.Count(haystack, needle)}
}

// lowerInPlace returns a copy in lower case in which every offset is the same.
func lowerInPlace(text []byte) []byte {
	lower := slices.Clone(text)
	for at := 0; at < len(lower); at++ {
		if c := lower[at]; 'A' <= c && c <= 'Z' {
			lower[at] += 'a' - 'A'
		} else if c >= utf8.RuneSelf {
			r, size := utf8.DecodeRune(lower[at:])
			if utf8.RuneLen(unicode.ToLower(r)) == size {
				utf8.EncodeRune(lower[at:], unicode.ToLower(r))
			}
			at += size - 1
		}
	}
	return lower
}

// WordAt returns the bounds of the word around an offset.
func (d *Document) WordAt(offset int) (start, end int) {
	boundary := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }
	line := d.LineAt(offset)
	before, after := d.Text[d.starts[line]:offset], d.Text[offset:max(offset, d.end(line))]
	inWord := func(r rune) bool { return !boundary(r) }
	return int(d.starts[line]) + len(bytes.TrimRightFunc(before, inWord)), offset + len(after) - len(bytes.TrimLeftFunc(after, inWord))
}

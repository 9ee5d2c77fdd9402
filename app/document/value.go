package document

import (
	"bytes"
	"regexp"
	"strconv"

	"mcploupe/internal/base/rawjson"
)

// Foldable reports whether a line opens an object or array.
func (d *Document) Foldable(line int) bool { return d.IsJSON && d.closers[line] != 0 }

func (d *Document) indent(line int) int {
	text := d.Line(line)
	return len(text) - len(bytes.TrimLeft(text, " "))
}

// longestKey is the length past which a key is colored as a value, which spares scanning a huge string for each row.
const longestKey = 4 << 10

// splitKey returns where in a line of JSON its key ends and its value begins.
func (d *Document) splitKey(line int) (keyEnd, valueStart int) {
	text := d.Line(line)
	indent := d.indent(line)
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

// Raw returns the JSON text of the value of a line.
func (d *Document) Raw(line int) rawjson.Value {
	line = d.opener(line)
	_, start := d.splitKey(line)
	last := max(line, int(d.closers[line]))
	return bytes.TrimSuffix(d.Text[int(d.starts[line])+start:d.end(last)], []byte(","))
}

// Value returns the JSON value of a line: the content of a string, else its JSON.
func (d *Document) Value(line int) string {
	raw := d.Raw(line)
	if rawjson.Kind(raw) == '"' {
		return rawjson.Text(raw)
	}
	return string(rawjson.Indent(raw))
}

// Path returns the jq path of the value of a line.
func (d *Document) Path(line int) string {
	var path string
	for line = d.opener(line); d.indent(line) > 0; {
		indent := d.indent(line)
		parent := line - 1
		index := 0
		for ; d.indent(parent) >= indent; parent-- {
			if d.indent(parent) == indent && !d.Foldable(parent) {
				index++ // each earlier element has one last line at this depth
			}
		}
		step := "[" + strconv.Itoa(index) + "]"
		if keyEnd, _ := d.splitKey(line); keyEnd > indent {
			step = pathStep(d.Line(line)[indent:keyEnd])
		}
		path = step + path
		line = parent
	}
	if path == "" || path[0] == '[' {
		return "." + path
	}
	return path
}

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// pathStep returns the jq step for a key, which is given as a JSON string.
func pathStep(quoted []byte) string {
	if name := rawjson.Text(quoted); identifier.MatchString(name) {
		return "." + name
	}
	return "[" + string(quoted) + "]"
}

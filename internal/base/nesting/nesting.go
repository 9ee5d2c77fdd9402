// Package nesting guards the parsers of JSON with comments, TOML and YAML. They recurse without limit and
// allocate hundreds of bytes for each value, and running out of stack or memory ends the process.
package nesting

import (
	"bytes"
	"fmt"
)

// The limits on a text.
const (
	MaxDepth  = 1000
	MaxValues = 2_000_000
)

// Check refuses text that is nested too deeply or has too many values, and leaves all other mistakes to the parser.
func Check(text []byte) error {
	// A dotted key of TOML opens a level with each dot.
	var brackets, dots, values int
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '[' || c == '{':
			brackets++
			values++
		case c == ']' || c == '}':
			brackets = max(brackets-1, 0)
			dots = 0
		case c == '.':
			dots++
		case c == ',':
			values++
			dots = 0
		case c == '\n':
			dots = 0
		case c == '"' || c == '\'':
			i = endOfString(text, i)
		case c == '#' || bytes.HasPrefix(text[i:], []byte("//")):
			i = find(text, i, "\n") - 1
		case bytes.HasPrefix(text[i:], []byte("/*")):
			i = find(text, i+2, "*/") + 1
		}
		if brackets > MaxDepth || dots > MaxDepth {
			line := bytes.Count(text[:i], []byte("\n")) + 1
			return fmt.Errorf("line %d: nested deeper than the limit of %d levels", line, MaxDepth)
		}
	}
	if values > MaxValues {
		return fmt.Errorf("the text has more values than the limit of %d", MaxValues)
	}
	return nil
}

func endOfString(text []byte, start int) int {
	end := start + 1
	for ; end < len(text) && text[end] != text[start] && text[end] != '\n'; end++ {
		if text[end] == '\\' && text[start] == '"' {
			end++
		}
	}
	return end
}

// find returns the index of the next mark, or len(text).
func find(text []byte, from int, mark string) int {
	before, _, _ := bytes.Cut(text[from:], []byte(mark))
	return from + len(before)
}

package nesting

import (
	"fmt"
	"strings"
)

// CheckYAML refuses text that may have too many values. Only a parser can tell which marks are inside a
// string, so all are counted. Depth is left to the parser, which has a limit of its own.
func CheckYAML(text []byte) error {
	values := 0
	for i, c := range text {
		switch c {
		case ',', '[', '{':
			values += 2 // in {a, b} each word is a key and an empty value
		case ':', '-', '?':
			// A byte above ASCII may start one of the line breaks of Unicode.
			if i+1 == len(text) || text[i+1] >= 0x80 || strings.IndexByte(" \t\r\n", text[i+1]) >= 0 {
				values++
			}
		}
	}
	if values > MaxValues {
		return fmt.Errorf("the text has more values than the limit of %d", MaxValues)
	}
	return nil
}

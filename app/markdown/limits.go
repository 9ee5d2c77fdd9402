package markdown

import (
	"bytes"
	"errors"
	"regexp"
	"sync"
)

// goldmark's time is quadratic in the nesting and in a paragraph's marks, and it pads each row of a table to full width.
const (
	// MaxBytes is the most Markdown that is rendered.
	MaxBytes = 128 << 10
	maxDepth = 16
	maxMarks = 5_000
	maxCells = 50_000
)

var (
	errTooLarge = errors.New("the Markdown is not rendered: it is past the limit of 128 KiB")
	errTooDeep  = errors.New("the Markdown is not rendered: its lists and quotes are past the limit of 16 levels")
	errMarks    = errors.New("the Markdown is not rendered: its paragraphs are past the limit of 5,000 marks such as * and [")
	errCells    = errors.New("the Markdown is not rendered: its tables are past the limit of 50,000 cells")
)

// deepLine matches a line that opens more than maxDepth lists and quotes.
var deepLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t])){17}`)
})

// checkLimits estimates goldmark's work from above, in one pass.
func checkLimits(source []byte) error {
	if len(source) > MaxBytes {
		return errTooLarge
	}
	// marks and columns are those of the current paragraph.
	var marks, columns, squaredMarks, cells int
	for text := range bytes.Lines(source) {
		if len(bytes.Trim(text, " \t\r\n")) == 0 {
			squaredMarks += marks * marks
			marks, columns = 0, 0
			continue
		}
		isRule := len(bytes.Trim(text, "-* \t\r\n")) == 0 && len(text) < 200
		if !isRule && deepLine().Match(text) {
			return errTooDeep
		}
		marks += countMarks(text)
		columns = max(columns, bytes.Count(text, []byte("|")))
		cells += columns
	}
	switch {
	case squaredMarks+marks*marks > maxMarks*maxMarks:
		return errMarks
	case cells > maxCells:
		return errCells
	}
	return nil
}

func countMarks(text []byte) (count int) {
	for _, char := range text {
		switch char {
		case '*', '_', '~', '`', '[', ']', '<':
			count++
		}
	}
	return count
}

package textedit

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/itchyny/gojq"

	"mcploupe/internal/base/human"
)

// Mark is a complaint about a range of a text.
type Mark struct {
	Start, End int
	Message    string
	// Warning is set if the text can be used all the same.
	Warning bool
}

// Check finds what is wrong with a text. It may be called on any goroutine.
type Check func(text string) []Mark

// characterAt returns the character at an offset. At the end of a line or the text, that is the last one that shows.
func characterAt(text string, offset int) (start, end int) {
	offset = min(offset, len(text))
	char, size := utf8.DecodeRuneInString(text[offset:])
	if size > 0 && char != '\n' && char != '\r' {
		return offset, offset + size
	}
	before := strings.TrimRightFunc(text[:offset], unicode.IsSpace)
	_, size = utf8.DecodeLastRuneInString(before)
	return len(before) - size, len(before)
}

// CheckJQ marks the token at which a text stops being a jq expression.
func CheckJQ(text string) []Mark {
	_, err := gojq.Parse(text)
	syntax, ok := errors.AsType[*gojq.ParseError](err)
	if !ok {
		return nil
	}
	end := min(syntax.Offset, len(text))
	start := max(0, end-len(syntax.Token))
	if start == end {
		start, end = characterAt(text, start)
	}
	return []Mark{{Start: start, End: end, Message: human.Sentence(err.Error())}}
}

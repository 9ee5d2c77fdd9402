package rawjson

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// SyntaxError says where and why a text is not JSON.
type SyntaxError struct {
	// Offset counts bytes, after any byte order mark.
	Offset       int
	line, column int
	cause        error
}

func newSyntaxError(text []byte, offset int, cause error) *SyntaxError {
	line, column := Position(text, offset)
	return &SyntaxError{Offset: min(offset, len(text)), line: line, column: column, cause: cause}
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %v", e.line, e.column, e.cause)
}

func (e *SyntaxError) Unwrap() error { return e.cause }

// Check is Valid with a reason, which gives the line and column.
func Check(raw []byte) error {
	_, err := jsontext.AppendFormat(nil, raw, jsontext.AllowDuplicateNames(true))
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return newSyntaxError(raw, int(syntax.ByteOffset), errors.New("the JSON ends too soon"))
	}
	return newSyntaxError(raw, int(syntax.ByteOffset), syntax.Err)
}

// fromHuJSON converts an error of hujson, which gives its place only in words.
func fromHuJSON(text []byte, err error) error {
	var line, byteColumn int
	if _, scanErr := fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &line, &byteColumn); scanErr != nil {
		return err
	}
	lineStart := 0
	for range line - 1 {
		lineStart += bytes.IndexByte(text[lineStart:], '\n') + 1
	}
	return newSyntaxError(text, lineStart+byteColumn-1, errors.Unwrap(err))
}

// Position turns a byte offset into a line and column, both counted from 1.
func Position(text []byte, offset int) (line, column int) {
	before := text[:min(offset, len(text))]
	lastLine := before[bytes.LastIndexByte(before, '\n')+1:]
	return bytes.Count(before, []byte("\n")) + 1, utf8.RuneCount(lastLine) + 1
}

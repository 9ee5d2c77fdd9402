package rawjson

import (
	"bytes"

	"github.com/tailscale/hujson"

	"mcploupe/internal/base/nesting"
)

// Standardize turns JSON as people save it (a byte order mark, comments,
// trailing commas) into plain JSON with every value at its old position.
// Where it is not JSON at all, the error gives the line and column.
func Standardize(text []byte) (Value, error) {
	if err := nesting.Check(text); err != nil {
		return nil, err
	}
	plain, err := hujson.Standardize(ForHuJSON(text))
	if err != nil {
		return nil, fromHuJSON(ForHuJSON(text), err)
	}
	return plain, Check(plain)
}

// ForHuJSON returns a copy of text without the two things that hujson refuses:
// a byte order mark, and a last comment with no newline after it.
func ForHuJSON(text []byte) []byte {
	text = bytes.Clone(bytes.TrimPrefix(text, []byte("\uFEFF")))
	if lastLine := text[bytes.LastIndexByte(text, '\n')+1:]; bytes.Contains(lastLine, []byte("//")) {
		return append(text, '\n')
	}
	return text
}

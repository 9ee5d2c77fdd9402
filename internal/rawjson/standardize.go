package rawjson

import (
	"bytes"
	"errors"
	"strings"

	"github.com/tailscale/hujson"
)

// Standardize turns JSON as people save it (a byte order mark, comments,
// trailing commas) into plain JSON with every value at its old position.
// Where it is not JSON at all, the error gives the line and column.
func Standardize(text []byte) (Value, error) {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	// The newline ends a comment on the last line, and the copy spares the caller's text.
	plain, err := hujson.Standardize(append(bytes.Clone(text), '\n'))
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return plain, Check(plain)
}

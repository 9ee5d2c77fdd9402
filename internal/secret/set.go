package secret

import (
	"bytes"
	"slices"
	"strings"

	"mcploupe/internal/rawjson"
)

// minLength keeps values such as "1" or "true" from being masked all over a message.
const minLength = 6

// Set holds known credentials, to mask them where a server repeats them.
// The zero value masks nothing.
type Set struct {
	values []string
}

// NewSet returns a set of the values, as they are and as JSON would escape them.
func NewSet(values []string) Set {
	var set Set
	for _, value := range values {
		if len(value) >= minLength {
			quoted := rawjson.Quote(value)
			set.values = append(set.values, value, string(quoted[1:len(quoted)-1]))
		}
	}
	// Longest first, so that a secret which contains another is masked whole.
	slices.SortStableFunc(set.values, func(a, b string) int { return len(b) - len(a) })
	set.values = slices.Compact(set.values)
	return set
}

// Text masks every known credential in text.
func (s Set) Text(text string) string {
	for _, value := range s.values {
		text = strings.ReplaceAll(text, value, Mask)
	}
	return text
}

// Bytes is Text for large content, which is copied only if it holds a credential.
func (s Set) Bytes(content []byte) []byte {
	for _, value := range s.values {
		if bytes.Contains(content, []byte(value)) {
			content = bytes.ReplaceAll(content, []byte(value), []byte(Mask))
		}
	}
	return content
}

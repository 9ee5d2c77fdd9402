package secret

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"sync"

	"mcploupe/internal/base/rawjson"
)

// minLength keeps values such as "1" or "true" from being masked all over a message.
const minLength = 6

// Set holds known credentials, to mask them where a server repeats them. Its
// copies share what is added later, such as a token. The zero value masks nothing.
type Set struct {
	known *known
}

type known struct {
	mu sync.Mutex
	// values is replaced whole, so that readers can use it without the lock.
	values []string
}

// NewSet returns a set of the values.
func NewSet(values []string) Set {
	set := Set{new(known)}
	set.Add(values...)
	return set
}

// Add adds values, as they are and as JSON would escape them. The zero set stays empty.
func (s Set) Add(values ...string) {
	if s.known == nil {
		return
	}
	s.known.mu.Lock()
	defer s.known.mu.Unlock()
	all := slices.Clone(s.known.values)
	for _, value := range values {
		if len(value) >= minLength {
			quoted := rawjson.Quote(value)
			all = append(all, value, string(quoted[1:len(quoted)-1]))
		}
	}
	// Longest first, so that a secret which contains another is masked whole.
	slices.SortFunc(all, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	s.known.values = slices.Compact(all)
}

func (s Set) values() []string {
	if s.known == nil {
		return nil
	}
	s.known.mu.Lock()
	defer s.known.mu.Unlock()
	return s.known.values
}

// Text masks every known credential in text.
func (s Set) Text(text string) string {
	for _, value := range s.values() {
		text = strings.ReplaceAll(text, value, Mask)
	}
	return text
}

// Bytes is Text for large content, which is copied only if it holds a credential.
func (s Set) Bytes(content []byte) []byte {
	for _, value := range s.values() {
		if bytes.Contains(content, []byte(value)) {
			content = bytes.ReplaceAll(content, []byte(value), []byte(Mask))
		}
	}
	return content
}

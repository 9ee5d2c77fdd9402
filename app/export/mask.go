// Package export writes a capture in the formats of other tools, with credentials masked.
package export

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/core/exchange"
)

// source is a capture, and the credentials to keep out of what is made of it.
type source struct {
	*exchange.Capture
	given, found secret.Set
}

// open looks through the whole capture first, since a credential that is named in one message may be repeated in any other.
func open(ctx context.Context, store *capture.Store, given secret.Set) (*source, error) {
	var masker secret.Masker
	masker.Words(os.Environ())
	for i := range store.Len() {
		record, err := store.Record(i + 1)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for _, body := range [][]byte{record.Raw, []byte(record.After)} {
			maskMembers(&masker, body)
		}
	}
	read, err := exchange.Read(ctx, store)
	return &source{read, given, secret.NewSet(masker.Found)}, err
}

func (s *source) text(text string) string {
	return strings.ToValidUTF8(s.found.Text(s.given.Text(text)), "\uFFFD")
}

func (s *source) address(address string) string { return s.text(new(secret.Masker).URL(address)) }

func (s *source) body(raw []byte) string {
	return string(human.EscapeInvalid(s.found.Bytes(s.given.Bytes(maskMembers(new(secret.Masker), raw)))))
}

// aboutCredentials matches the names that look like those of credentials, and hold none.
var aboutCredentials = regexp.MustCompile(`(?i)^key$|progressToken$|(endpoint|type|method|url|uri)$`)

// maskMembers masks the strings that are named like credentials, also in JSON
// within a string. All else stays as written, as does what follows a mistake.
func maskMembers(masker *secret.Masker, raw []byte) []byte {
	if kind := rawjson.Kind(raw); kind != '{' && kind != '[' {
		return raw
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(raw), rawjson.Lenient)
	var masked []byte
	name, copied := "", 0
	for {
		start := int(decoder.InputOffset())
		token, err := decoder.ReadToken()
		if err != nil {
			break
		} else if token.Kind() != '"' {
			continue
		}
		text := token.String()
		within, count := decoder.StackIndex(decoder.StackDepth())
		if within == '{' && count%2 == 1 {
			name = text
			continue
		}
		var harmless string
		switch {
		case within == '{' && secret.IsName(name) && !aboutCredentials.MatchString(name):
			harmless = masker.Value(name, text)
		case rawjson.Valid([]byte(text)):
			harmless = string(maskMembers(masker, []byte(text)))
		case strings.Contains(text, "://"):
			harmless = masker.URL(text)
		default:
			continue
		}
		if harmless != text {
			masked = append(append(masked, raw[copied:start+bytes.IndexByte(raw[start:], '"')]...), rawjson.Quote(harmless)...)
			copied = int(decoder.InputOffset())
		}
	}
	if copied == 0 {
		return raw
	}
	return append(masked, raw[copied:]...)
}

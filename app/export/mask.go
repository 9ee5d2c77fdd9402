// Package export writes a capture in the formats of other tools, with credentials masked.
package export

import (
	"cmp"
	"context"
	"os"
	"strings"

	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/core/exchange"
)

// source is a capture, and the credentials to mask in its export.
type source struct {
	*exchange.Capture
	given, found secret.Set
}

// open scans the whole capture for credentials first, since one message may name a credential that others repeat.
func open(ctx context.Context, store *capture.Store, given secret.Set) (*source, error) {
	var masker secret.Masker
	masker.Words(os.Environ())
	for i := range store.Len() {
		record, err := store.Record(i + 1)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for _, body := range [][]byte{record.Raw, []byte(record.Before), []byte(record.After)} {
			masker.JSON(body, secret.Messages)
		}
	}
	read, err := exchange.Read(ctx, store)
	return &source{read, given, secret.NewSet(masker.Found)}, err
}

func (s *source) maskText(text string) string {
	return strings.ToValidUTF8(s.found.Text(s.given.Text(text)), "\uFFFD")
}

func (s *source) maskURL(address string) string { return s.maskText(new(secret.Masker).URL(address)) }

func (s *source) maskBody(raw []byte) string {
	masked := new(secret.Masker).JSON(raw, secret.Messages)
	return string(human.EscapeInvalid(s.found.Bytes(s.given.Bytes(masked))))
}

package wire

import (
	"mcploupe/core/capture"
	"mcploupe/internal/base/secret"
)

// Masking makes the link mask known credentials in every record except messages and stderr. It returns the link.
func (l *Link) Masking(known secret.Set) *Link {
	l.known = known
	return l
}

// mask changes the record's Process and HTTP in place, so callers must not share them.
func (l *Link) mask(record *capture.Record) {
	maskText := func(text string) string {
		masked := l.known.Text(text)
		record.Masked = record.Masked || masked != text
		return masked
	}
	maskAll := func(texts []string) {
		for i, text := range texts {
			texts[i] = maskText(text)
		}
	}
	if record.Kind == capture.KindConnect {
		record.Raw = []byte(maskText(string(record.Raw)))
	}
	if record.Process != nil {
		maskAll(record.Process.Args)
		maskAll(record.Process.Env)
	}
	if record.HTTP != nil {
		record.HTTP.URL = maskText(record.HTTP.URL)
		for _, values := range record.HTTP.Header {
			maskAll(values)
		}
	}
}

package wire

import (
	"mcploupe/core/capture"
	"mcploupe/internal/base/secret"
)

// Masking has the link mask known credentials in all but messages and stderr, and returns it.
func (l *Link) Masking(known secret.Set) *Link {
	l.known = known
	return l
}

// mask changes the record's process and head in place. They are its own.
func (l *Link) mask(record *capture.Record) {
	one := func(text *string) {
		if masked := l.known.Text(*text); masked != *text {
			*text, record.Masked = masked, true
		}
	}
	each := func(texts []string) {
		for i := range texts {
			one(&texts[i])
		}
	}
	if record.Kind == capture.KindConnect {
		line := string(record.Raw)
		one(&line)
		record.Raw = []byte(line)
	}
	if process := record.Process; process != nil {
		each(process.Args)
		each(process.Env)
	}
	if head := record.HTTP; head != nil {
		one(&head.URL)
		for _, values := range head.Header {
			each(values)
		}
	}
}

// Package human formats sizes, times and untrusted text for people to read.
package human

import (
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Size formats a number of bytes, such as "412 B" or "6.8 KB". A KB is 1,024 bytes.
func Size(bytes int64) string {
	if bytes < 1024 {
		return fmt.Sprintf("%d B", bytes)
	}
	size := float64(bytes) / 1024
	units := []string{"KB", "MB", "GB"}
	for len(units) > 1 && size >= 1024 {
		size /= 1024
		units = units[1:]
	}
	return strings.TrimSuffix(strconv.FormatFloat(size, 'f', 1, 64), ".0") + " " + units[0]
}

// Duration formats a measured time, such as "18.4 ms" or "2.10 s".
func Duration(d time.Duration) string {
	switch {
	case d > 0 && d < time.Microsecond:
		return "<1 µs"
	case d < 100*time.Microsecond:
		return fmt.Sprintf("%d µs", d.Microseconds())
	case d < 100*time.Millisecond:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return d.Round(time.Second).String()
}

// Count formats a number with its noun, such as "1 tool" or "9 tools".
func Count[N int | int64](number N, noun string) string {
	if number == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", number, noun)
}

// Status formats an HTTP status with its name.
func Status(code int) string {
	return strings.TrimSpace(fmt.Sprintf("%d %s", code, http.StatusText(code)))
}

// Cut shortens text to about limit bytes, ending it with an ellipsis.
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}

// Line fits untrusted text on one line of about limit bytes, with no control characters.
func Line(text string, limit int) string {
	text = Cut(text, limit)
	if isPlainLine(strings.TrimSuffix(text, "…")) {
		return text
	}
	return Harmless(strings.Join(strings.Fields(text), " "))
}

// isPlainLine reports whether text is words of printable ASCII with single spaces between them.
func isPlainLine(text string) bool {
	previous := byte(' ')
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == ' ' && previous == ' ' {
			return false
		}
		previous = c
	}
	return previous != ' ' || text == ""
}

// Harmless replaces the characters that could control a terminal or reorder the
// text around them. Newlines and tabs stay.
func Harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' {
			return r
		}
		return Visible(r)
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// Visible returns a printable symbol for a control character, and any other character unchanged.
func Visible(r rune) rune {
	switch {
	case r < ' ':
		return '␀' + r
	case r < 0x7f:
		return r
	case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
		return utf8.RuneError
	}
	return r
}

// Sentence gives text a capital letter and a full stop.
func Sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return Ended(string(unicode.ToUpper(first)) + text[size:])
}

// Ended gives text a full stop unless it already ends a sentence.
func Ended(text string) string {
	if last, _ := utf8.DecodeLastRuneInString(text); text == "" || strings.ContainsRune(".!?…", last) {
		return text
	}
	return text + "."
}

// EscapeInvalid writes each byte that is not UTF-8 as \xNN.
func EscapeInvalid(content []byte) []byte {
	if utf8.Valid(content) {
		return content
	}
	var escaped []byte
	for len(content) > 0 {
		r, size := utf8.DecodeRune(content)
		if r == utf8.RuneError && size == 1 {
			escaped = fmt.Appendf(escaped, `\x%02X`, content[0])
		} else {
			escaped = append(escaped, content[:size]...)
		}
		content = content[size:]
	}
	return escaped
}

// ParseDuration reads a positive time such as 500ms or 2m. A bare number is seconds.
func ParseDuration(text string) (time.Duration, error) {
	text = strings.ToLower(strings.ReplaceAll(text, " ", ""))
	duration, err := time.ParseDuration(text)
	if seconds, numberErr := strconv.ParseFloat(text, 64); numberErr == nil && math.Abs(seconds) < 1e9 {
		duration = time.Duration(seconds * float64(time.Second))
		err = nil
	}
	if err != nil || duration <= 0 {
		return 0, fmt.Errorf("%q is not a finite, positive time such as 30, 500ms or 2m", text)
	}
	return duration, nil
}

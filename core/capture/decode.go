package capture

import (
	"bytes"
	"time"

	"mcploupe/internal/base/rawjson"
)

// quickDecoder reads the lines that appendLine writes, without reflection. It leaves all others to decodeLine.
type quickDecoder struct {
	rest   []byte
	failed bool
	// recent caches short strings, such as the kind and the connection, which most records repeat.
	recent [32]struct{ quoted, text string }
}

// decode reports whether it could read the line. It unescapes Raw in place, so it may overwrite line even on failure.
func (d *quickDecoder) decode(line []byte, r *Record) bool {
	*r = Record{}
	d.rest = line
	d.failed = false
	if !d.skip(`{"seq":`) {
		return false
	}
	r.Seq = d.number()
	r.Time = d.time()
	for !d.failed && !d.skip(`,"raw":"`) {
		if !d.skip(`,"`) {
			return string(d.rest) == "}" && r.Kind != ""
		}
		name := d.plainText()
		if !d.skip(`":`) {
			return false
		}
		d.member(name, r)
	}
	escaped, ok := bytes.CutSuffix(d.rest, []byte(`"}`))
	if d.failed || !ok || r.Kind == "" {
		return false
	}
	raw, ok := rawjson.AppendUnescaped(line[:0], escaped)
	r.Raw = raw[:len(raw):len(raw)]
	return ok
}

func (d *quickDecoder) member(name []byte, r *Record) {
	switch string(name) {
	case "kind":
		r.Kind = Kind(d.text())
	case "connection":
		r.Connection = d.text()
	case "session":
		r.Session = d.text()
	case "exchange":
		r.Exchange = d.number()
	case "dir":
		r.Dir = Direction(d.text())
	case "eol":
		r.EOL = d.text()
	case "note":
		r.Note = d.text()
	case "fault":
		r.Fault = d.text()
	case "outcome":
		r.Outcome = Outcome(d.text())
	case "error":
		r.Error = d.text()
	case "event":
		r.Event = Event(d.text())
	case "method":
		r.Method = d.text()
	case "client":
		r.Client = bytes.Clone(d.value('{'))
	case "listener":
		r.Listener = d.text()
	case "priority":
		r.Priority = int(d.number())
	case "byUser":
		r.ByUser = d.skip("true")
		d.failed = !r.ByUser
	case "source":
		r.Source = d.text()
	case "durationNs":
		r.DurationNS = new(d.number())
	case "before":
		r.Before = d.text()
	case "after":
		r.After = d.text()
	case "reason":
		r.Reason = Reason(d.text())
	case "language":
		r.Language = d.text()
	case "masked":
		r.Masked = d.skip("true")
		d.failed = !r.Masked
	case "http":
		d.failed = rawjson.Decode(d.value('{'), &r.HTTP) != nil
	case "sse":
		d.failed = rawjson.Decode(d.value('{'), &r.SSE) != nil
	default:
		d.failed = true
	}
}

// plainText reads up to the next quote or escape.
func (d *quickDecoder) plainText() []byte {
	text := d.rest[:rawjson.PlainEnd(d.rest, 0)]
	d.rest = d.rest[len(text):]
	return text
}

// skip reads text if that comes next, and reports whether it did.
func (d *quickDecoder) skip(text string) bool {
	found := len(d.rest) >= len(text) && string(d.rest[:len(text)]) == text
	if found {
		d.rest = d.rest[len(text):]
	}
	return found
}

func (d *quickDecoder) value(opener byte) (value []byte) {
	end := rawjson.ValueEnd(d.rest, 0)
	if end < 0 || d.rest[0] != opener {
		d.failed = true
		return nil
	}
	value = d.rest[:end]
	d.rest = d.rest[end:]
	return value
}

func (d *quickDecoder) text() string {
	quoted := d.value('"')
	if quoted == nil || len(quoted) > 128 {
		return rawjson.Text(quoted)
	}
	hash := len(quoted) + int(quoted[len(quoted)/2])
	cached := &d.recent[hash%len(d.recent)]
	if cached.quoted != string(quoted) {
		cached.quoted = string(quoted)
		cached.text = rawjson.Text(quoted)
	}
	return cached.text
}

func (d *quickDecoder) number() (number int64) {
	const maxDigits = 18
	sign := int64(1)
	if d.skip("-") {
		sign = -1
	}
	digits := 0
	for digits < len(d.rest) && '0' <= d.rest[digits] && d.rest[digits] <= '9' {
		number = 10*number + int64(d.rest[digits]-'0')
		digits++
	}
	if digits == 0 || digits > maxDigits || digits > 1 && d.rest[0] == '0' {
		d.failed = true
	}
	d.rest = d.rest[digits:]
	return sign * number
}

func (d *quickDecoder) time() (at time.Time) {
	if !d.skip(`,"time":"`) {
		d.failed = true
		return at
	}
	text := d.plainText()
	closed := d.skip(`"`)
	err := at.UnmarshalText(text)
	if !closed || err != nil || !strictTime(text) {
		d.failed = true
	}
	return at
}

// strictTime refuses what package time accepts but RFC 3339 does not:
// a one-digit hour, a comma before the fraction, and a zone offset that is out of range.
func strictTime(text []byte) bool {
	zone := text[len(text)-len("00:00"):]
	return text[len("2006-01-02T15")] == ':' && text[len("2006-01-02T15:04:05")] != ',' &&
		(zone[4] == 'Z' || string(zone[:2]) < "24" && zone[3] < '6')
}

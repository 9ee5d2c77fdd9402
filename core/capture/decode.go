package capture

import (
	"bytes"
	"time"

	"mcploupe/internal/base/rawjson"
)

// quickDecoder reads lines as appendLine writes them, without reflection. Any other is left to decodeLine.
type quickDecoder struct {
	rest   []byte
	failed bool
	// recent has the short texts that record after record repeats.
	recent [32]struct{ quoted, text string }
}

// decode puts the record's Raw into the memory of line, and may spoil the line even if it gives up.
func (d *quickDecoder) decode(line []byte, r *Record) bool {
	*r = Record{}
	d.rest, d.failed = line, false
	if !d.skip(`{"seq":`) {
		return false
	}
	r.Seq, r.Time = d.number(), d.time()
	for !d.failed && !d.skip(`,"raw":"`) {
		if !d.skip(`,"`) {
			return string(d.rest) == "}" && r.Kind != ""
		}
		end := rawjson.PlainEnd(d.rest, 0)
		name := d.rest[:end]
		if d.rest = d.rest[end:]; !d.skip(`":`) {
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
	case "source":
		r.Source = d.text()
	case "durationNs":
		r.DurationNS = new(d.number())
	case "before":
		r.Before = d.text()
	case "after":
		r.After = d.text()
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
	value, d.rest = d.rest[:end], d.rest[end:]
	return value
}

func (d *quickDecoder) text() string {
	quoted := d.value('"')
	if quoted == nil || len(quoted) > 128 {
		return rawjson.Text(quoted)
	}
	known := &d.recent[(len(quoted)+int(quoted[len(quoted)/2]))%len(d.recent)]
	if known.quoted != string(quoted) {
		known.quoted, known.text = string(quoted), rawjson.Text(quoted)
	}
	return known.text
}

func (d *quickDecoder) number() (number int64) {
	const maxDigits = 18
	sign, digits := int64(1), 0
	if d.skip("-") {
		sign = -1
	}
	for ; digits < len(d.rest) && d.rest[digits]-'0' <= 9; digits++ {
		number = 10*number + int64(d.rest[digits]-'0')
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
	end := rawjson.PlainEnd(d.rest, 0)
	text := d.rest[:end]
	if d.rest = d.rest[end:]; !d.skip(`"`) || at.UnmarshalText(text) != nil || !strictTime(text) {
		d.failed = true
	}
	return at
}

// strictTime refuses what package time reads but RFC 3339 does not allow.
func strictTime(text []byte) bool {
	zone := text[len(text)-len("00:00"):]
	return text[len("2006-01-02T15")] == ':' && text[len("2006-01-02T15:04:05")] != ',' &&
		(zone[4] == 'Z' || string(zone[:2]) < "24" && zone[3] < '6')
}

package capture

import (
	"encoding/base64"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"mcploupe/internal/base/rawjson"
)

// rawPiece is how much of a large record is encoded at a time. Base64 needs a multiple of three.
const rawPiece = 3 << 15

// appendLine encodes a record exactly as the JSON library encodes a storedRecord, but without reflection.
// In a long line it calls flush, which may write out the buffer and return it empty.
func appendLine(out []byte, r *Record, flush func([]byte) []byte) []byte {
	out = strconv.AppendInt(append(out, `{"seq":`...), r.Seq, 10)
	out = r.Time.AppendFormat(append(out, `,"time":"`...), time.RFC3339Nano)
	out = appendQuoted(out, `","kind":`, string(r.Kind))
	out = appendText(out, `,"connection":`, r.Connection)
	out = appendText(out, `,"session":`, r.Session)
	out = appendNumber(out, `,"exchange":`, r.Exchange)
	out = appendText(out, `,"dir":`, string(r.Dir))
	out = appendText(out, `,"eol":`, r.EOL)
	if r.Truncated {
		out = append(out, `,"truncated":true`...)
	}
	if r.Masked {
		out = append(out, `,"masked":true`...)
	}
	out = appendText(out, `,"note":`, r.Note)
	out = appendText(out, `,"fault":`, r.Fault)
	out = appendText(out, `,"outcome":`, string(r.Outcome))
	out = appendText(out, `,"error":`, r.Error)
	out = appendNumber(out, `,"lost":`, r.Lost)
	out = appendText(out, `,"event":`, string(r.Event))
	out = appendText(out, `,"method":`, r.Method)
	if r.Client != nil {
		out = append(append(out, `,"client":`...), rawjson.MustEncode(r.Client)...)
	}
	out = appendText(out, `,"listener":`, r.Listener)
	out = appendNumber(out, `,"priority":`, int64(r.Priority))
	if r.ByUser {
		out = append(out, `,"byUser":true`...)
	}
	out = appendText(out, `,"source":`, r.Source)
	if r.DurationNS != nil {
		out = strconv.AppendInt(append(out, `,"durationNs":`...), *r.DurationNS, 10)
	}
	out = appendText(out, `,"before":`, r.Before)
	out = appendText(out, `,"after":`, r.After)
	out = appendText(out, `,"stack":`, r.Stack)
	out = appendText(out, `,"reason":`, string(r.Reason))
	out = appendText(out, `,"language":`, r.Language)
	out = appendObject(out, `,"process":`, r.Process)
	out = appendObject(out, `,"http":`, r.HTTP)
	out = appendObject(out, `,"sse":`, r.SSE)
	if r.Raw != nil {
		out = appendRaw(out, r.Raw, flush)
	}
	return append(out, "}\n"...)
}

func appendRaw(out, raw []byte, flush func([]byte) []byte) []byte {
	name := `,"raw":"`
	encode := rawjson.AppendEscaped
	if !utf8.Valid(raw) {
		name = `,"rawBase64":"`
		encode = base64.StdEncoding.AppendEncode
	}
	out = append(out, name...)
	for len(raw) > rawPiece {
		out = flush(encode(out, raw[:rawPiece]))
		raw = raw[rawPiece:]
	}
	return append(encode(out, raw), '"')
}

func appendQuoted(out []byte, name, text string) []byte {
	out, _ = jsontext.AppendQuote(append(out, name...), text) // what is not UTF-8 is replaced
	return out
}

func appendText(out []byte, name, text string) []byte {
	if text == "" {
		return out
	}
	return appendQuoted(out, name, text)
}

func appendNumber(out []byte, name string, number int64) []byte {
	if number == 0 {
		return out
	}
	return strconv.AppendInt(append(out, name...), number, 10)
}

func appendObject[T Process | HTTP | SSE](out []byte, name string, object *T) []byte {
	if object == nil {
		return out
	}
	return append(append(out, name...), rawjson.MustEncode(object)...)
}

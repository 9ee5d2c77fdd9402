package capture

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"mcploupe/internal/base/rawjson"
)

// libraryLine is the line as the JSON library writes it.
func libraryLine(record Record) []byte {
	stored := storedRecord{Record: record}
	if !utf8.Valid(record.Raw) {
		stored.Base64 = record.Raw
	} else if record.Raw != nil {
		stored.Text = new(string(record.Raw))
	}
	return append(rawjson.MustEncode(&stored), '\n')
}

func keep(lines []byte) []byte { return lines }

func sameRecord(a, b Record) bool {
	sameTime := a.Time.Format(time.RFC3339Nano) == b.Time.Format(time.RFC3339Nano)
	a.Time = b.Time
	return sameTime && reflect.DeepEqual(a, b)
}

// anyRecord goes by reflection, so that a new field cannot be forgotten.
func anyRecord(t *rapid.T) (record Record) {
	anyBytes := rapid.OneOf(rapid.SliceOf(rapid.Byte()), rapid.Map(rapid.String(), func(text string) []byte { return []byte(text) }))
	for field, value := range reflect.ValueOf(&record).Elem().Fields() {
		if rapid.IntRange(0, 2).Draw(t, field.Name) > 0 {
			continue
		}
		switch place := value.Addr().Interface().(type) {
		case *time.Time:
			*place = time.Unix(0, rapid.Int64().Draw(t, "time")).In(time.FixedZone("", 1800*rapid.IntRange(-20, 20).Draw(t, "zone")))
		case *json.RawMessage:
			*place = []byte("{\"a\": [1.10,\n\"\\u0041\"]}")
		case *[]byte:
			*place = bytes.Repeat(anyBytes.Draw(t, "raw"), rapid.SampledFrom([]int{1, 1, 1, rawPiece / 4}).Draw(t, "times"))
		default:
			switch value.Kind() {
			case reflect.String:
				value.SetString(string(anyBytes.Draw(t, "text")))
			case reflect.Bool:
				value.SetBool(true)
			case reflect.Pointer:
				value.Set(reflect.New(field.Type.Elem()))
			default:
				value.SetInt(rapid.Int64().Draw(t, "number"))
			}
		}
	}
	return record
}

func TestLinesAreWhatTheLibraryWritesAndReads(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		record := anyRecord(t)
		line := appendLine(nil, &record, keep)
		if want := libraryLine(record); !bytes.Equal(line, want) {
			t.Fatalf("got  %.900s\nwant %.900s", line, want)
		}
		checkQuickDecoder(t, bytes.TrimSpace(line))
	})
}

func checkQuickDecoder(t rapid.TB, line []byte) (taken bool) {
	var got Record
	taken = new(quickDecoder).decode(bytes.Clone(line), &got)
	if want := decodeLine(line, 0); taken && !sameRecord(got, want) {
		t.Fatalf("%q\ngot  %+v\nwant %+v", line, got, want)
	}
	return taken
}

func FuzzQuickDecoder(f *testing.F) {
	for line := range bytes.Lines(must(os.ReadFile(sample))) {
		f.Add(bytes.TrimSpace(line))
	}
	for _, record := range []Record{
		{Kind: KindMessage, Connection: "c", Session: "s", Exchange: 1, Dir: ToClient, EOL: "\n", Raw: []byte("{\"a\":\"é\x1b\\n\"}")},
		{Kind: KindListener, Event: EventRequest, Listener: "l", Priority: -3, ByUser: true, Source: "f:1", Outcome: OutcomeChanged, DurationNS: new(int64(5)), Before: "{}", After: "[]", Note: "n"},
		{Kind: KindEvent, Method: "ping", Client: []byte(`{"id":"x"}`), Error: "e", Fault: "f", Time: time.Now().In(time.FixedZone("", 3600))},
		{Kind: KindHTTPResponse, Masked: true, HTTP: &HTTP{Status: 200, Timing: &Timing{WaitNS: 1}}, SSE: &SSE{Event: "message"}},
	} {
		line := bytes.TrimSpace(libraryLine(record))
		f.Add(line)
		if !checkQuickDecoder(f, line) {
			f.Errorf("a usual line goes the slow way: %s", line)
		}
	}
	for _, at := range []string{"2026-01-02T3:04:05Z", "2026-01-02T03:04:05,5Z", "2026-01-02T03:04:05+24:00", "2026-01-02T03:04:05+01:60"} {
		f.Add([]byte(`{"seq":1,"time":"` + at + `","kind":"note"}`))
	}
	f.Fuzz(func(t *testing.T, line []byte) { checkQuickDecoder(t, line) })
}

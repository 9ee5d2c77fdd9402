package eventlog

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"mcploupe/core/capture"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/core/wire"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

// conversation records a little of everything, and returns it as rows.
func conversation(t testing.TB) (*capture.Store, []Row) {
	store := mcptest.NewCapture(t)
	link := wire.NewLink(store, wire.DefaultMaxMessage)
	say := func(dir capture.Direction, members string) wire.Frame {
		return link.Observe(dir, wire.Packet{Raw: []byte(`{"jsonrpc":"2.0",` + members + `}`), EOL: "\n"})
	}
	say(capture.ToServer, `"id":1,"method":"tools/list"`)
	say(capture.ToServer, `"id":2,"method":"tools/call","params":{"name":"find","arguments":{"q":"Barn Owl"}}`)
	link.Observe(capture.ToClient, wire.Packet{Raw: []byte("Ledger \x1b[1mready\xff"), EOL: "\r\n"})
	say(capture.ToClient, `"id":2,"result":{"content":[{"type":"text","text":"bad key sesame-open"}],"isError":true}`)
	say(capture.ToClient, `"id":1,"result":{"tools":[{},{}]}`)
	slow := say(capture.ToServer, `"id":3,"method":"tools/call","params":{"name":"slow","_meta":{"progressToken":3}}`)
	say(capture.ToClient, `"method":"notifications/progress","params":{"progressToken":3,"progress":40,"total":100}`)
	link.Record(capture.Record{Kind: capture.KindAbandoned, Exchange: slow.Seq, Outcome: capture.OutcomeCancelled, Time: time.Now().Add(time.Hour)})
	link.Record(capture.Record{Kind: capture.KindStderr, Raw: []byte("lookup miss")})
	say(capture.ToServer, `"id":4,"method":"ping"`)
	link.Record(capture.Record{Kind: capture.KindDisconnect})

	log := New(store)
	log.SetSecrets(secret.NewSet([]string{"sesame-open"}))
	return store, shownWith(t, log, Filter{})
}

// shownWith brings a log up to date, and returns the rows that pass a filter.
func shownWith(t testing.TB, log *Log, filter Filter) (rows []Row) {
	log.All.SetFilter(filter)
	log.catchUp(t.Context(), func() {})
	for index := range log.All.State().Shown {
		row, _ := log.All.Row(index)
		rows = append(rows, row)
	}
	return rows
}

// plainlyMatches is a slow and obvious implementation of a filter.
func plainlyMatches(filter Filter, row Row, store *capture.Store) bool {
	for _, text := range filter.texts {
		found := contains(row.Title()+" "+row.Sign()+" "+row.Summary, string(text.lowered)) || slices.ContainsFunc(row.Positions(), func(position int64) bool {
			return bytes.Contains(bytes.ToLower(mcptest.Must(store.Record(position)).Raw), text.lowered)
		})
		if found == text.negated {
			return false
		}
	}
	return filter.matchesKeys(&row)
}

func TestRows(t *testing.T) {
	_, rows := conversation(t)
	var got []string
	for _, row := range rows {
		got = append(got, strings.Join(strings.Fields(row.Arrow()+" "+row.Title()+" | "+row.Sign()+" "+row.Summary), " "))
	}
	want := `→ tools/list | ✓ 2 tools
→ tools/call find | ✗ tool error bad key [masked]
⚠ not JSON-RPC on stdout | Ledger ␛[1mready�
→ tools/call slow | cancelled at 40%
← notifications/progress | 40 of 100
· stderr | lookup miss
→ ping | ✗ no response
· disconnected |`
	if strings.Join(got, "\n") != want {
		t.Errorf("rows:\n%s", strings.Join(got, "\n"))
	}
}

func TestFilter(t *testing.T) {
	store, rows := conversation(t)
	for text, want := range map[string]string{
		"": "01234567", "method:tools/": "013", "Tool:FIND": "1", "status:error": "16", "status:problem": "126",
		"status:ok,cancelled": "03", "dir:in": "24", "-kind:message -kind:noise": "57", "kind:notification": "4", "id:3": "3",
		"slow:>1m": "3", `"barn owl"`: "1", `"q":"barn`: "1", "tools -slow": "01", "demo://x": "", "status:": "01234567",
	} {
		filter, err := ParseFilter(text)
		got := ""
		for _, shown := range shownWith(t, New(store), filter) {
			got += strconv.Itoa(slices.IndexFunc(rows, func(row Row) bool { return row.Seq == shown.Seq }))
		}
		if got != want || err != nil {
			t.Errorf("%q chose %q, %v; want %q", text, got, err, want)
		}
	}
	for _, text := range []string{"status:fine", "dir:up", "slow:very"} {
		if _, err := ParseFilter(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestDetailShowsEveryByte(t *testing.T) {
	store, rows := conversation(t)
	noise := LoadDetail(store, rows[2], secret.Set{})
	mcptest.Contains(t, string(noise.Pages[1].Doc.Text), "17 bytes, then CRLF", `ready\xFF`)
	mcptest.Contains(t, noise.Remarks[0], "log to stderr")

	call := LoadDetail(store, rows[1], secret.NewSet([]string{"sesame-open"}))
	mcptest.Contains(t, call.Pages[0].Title+call.Pages[1].Title+string(call.Pages[1].Doc.Text), "RequestResponse", "bad key [masked]")
	mcptest.Contains(t, string(call.Request.Params), "Barn Owl")
}

// FuzzFilter sets a filter before and after the records are read.
func FuzzFilter(f *testing.F) {
	for _, seed := range []string{`-"a b" method:x,y slow:<2ms "`, "BARN -lookup", `"find ✗ tool"`, "ready\xff", "-outcome:x été", "connection", `""`} {
		f.Add(seed)
	}
	store, _ := conversation(f)
	store.Append(capture.Record{Kind: capture.KindStderr, Raw: []byte(strings.Repeat("Padding ", 40) + "ÉTÉ İ\u212a @AZ[")})
	loaded := New(store)
	all := shownWith(f, loaded, Filter{})
	f.Fuzz(func(t *testing.T, text string) {
		filter, err := ParseFilter(text)
		want := slices.DeleteFunc(slices.Clone(all), func(row Row) bool { return !plainlyMatches(filter, row, store) })
		if err != nil && len(want) != len(all) {
			t.Errorf("the refused filter %q hides a row", text)
		}
		for _, log := range []*Log{loaded, New(store)} {
			if got := shownWith(t, log, filter); !slices.EqualFunc(got, want, func(a, b Row) bool { return a.Seq == b.Seq }) {
				t.Errorf("%q chose %v, want %v", text, got, want)
			}
		}
	})
}

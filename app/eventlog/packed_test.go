package eventlog

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"mcploupe/core/capture"
	"mcploupe/internal/core/wire"
	"mcploupe/internal/dev/mcptest"
)

func TestBitsetIsASortedList(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var set bitset
		model := map[int]bool{}
		for _, number := range rapid.SliceOf(rapid.IntRange(0, 3*groupSize)).Draw(t, "toggled") {
			set.set(number, !model[number])
			if model[number] {
				delete(model, number)
			} else {
				model[number] = true
			}
		}
		for index, number := range slices.Sorted(maps.Keys(model)) {
			if got, ok := set.at(index); !ok || got != number || set.index(number) != index {
				t.Fatalf("at(%d) = %d, index(%d) = %d", index, got, number, set.index(number))
			}
		}
		if _, past := set.at(len(model)); past || set.len() != len(model) {
			t.Fatalf("%d members, want %d", set.len(), len(model))
		}
	})
}

func FuzzLower(f *testing.F) {
	f.Add([]byte("@AZ[`az{ Twelve Ünder été \xff İ"))
	f.Fuzz(func(t *testing.T, text []byte) {
		if got, want := lower(bytes.Clone(text)), bytes.ToLower(text); !bytes.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestAFilterSetWhileLoadingCoversAllRows(t *testing.T) {
	store := mcptest.NewCapture(t)
	link := wire.NewLink(store, wire.DefaultMaxMessage)
	const calls = groupSize + 100
	for _, format := range []string{
		`"id":%d,"method":"tools/call","params":{"name":"t%[1]d"}`,
		`"id":%d,"result":{"content":[{"text":"answer %[1]d"}],"unseen":"<%[1]d>"}`,
	} {
		dir := map[bool]capture.Direction{true: capture.ToServer, false: capture.ToClient}[store.Len() == 0]
		for id := range calls {
			link.Observe(dir, wire.Packet{Raw: fmt.Appendf(nil, `{"jsonrpc":"2.0",`+format+"}", id)})
		}
	}
	log, partial := New(store), 0
	log.catchUp(t.Context(), func() {
		if shown := log.All.State().Shown; shown < calls/10 {
			partial = cmp.Or(partial, shown)
		} else if log.read.Load() > calls && log.All.matcher.found == nil {
			log.All.SetFilter(mcptest.Must(ParseFilter("7> status:ok")))
		}
	})
	if state := log.All.State(); partial == 0 || state.Shown != calls/10 || state.Total != calls {
		t.Fatalf("%d rows at first, then %+v", partial, state)
	}
	for index := range calls / 10 {
		row, _ := log.All.Row(index)
		id := 10*index + 7
		_, located, _ := log.All.Locate(row.Seq)
		got := fmt.Sprintln(located, row.ID, row.Name, row.Summary, row.More)
		mcptest.Equal(t, "the row", got, fmt.Sprintf("%d %d t%[2]d answer %[2]d [%d]\n", index, id, calls+id+1))
	}
}

func TestALargeReplyHasItsRow(t *testing.T) {
	store := mcptest.NewCapture(t)
	link := wire.NewLink(store, wire.DefaultMaxMessage)
	link.Observe(capture.ToServer, wire.Packet{Raw: []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/call"}`)})
	reply := `{"result":{"content":[{"text":"` + strings.Repeat(`\u0041`, 1<<17) + `needle"}],"isError":true},"jsonrpc":"2.0","id":1}`
	link.Observe(capture.ToClient, wire.Packet{Raw: []byte(reply)})
	rows := shownWith(t, New(store), mcptest.Must(ParseFilter("needle")))
	if len(rows) != 1 || rows[0].Status != ToolError || rows[0].Summary != strings.Repeat("A", maxSummary)+"…" || rows[0].Size != int64(len(reply)) {
		t.Errorf("rows = %+v", rows)
	}
}

func TestAFinishedStepReplacesItsPause(t *testing.T) {
	store, began := mcptest.NewCapture(t), time.Now()
	for i, record := range []capture.Record{
		{Kind: capture.KindEvent}, {Kind: capture.KindHold, Listener: "a"},
		{Kind: capture.KindListener, Listener: "a", Outcome: capture.OutcomeHeld, Note: "seen", DurationNS: new(int64(time.Second))},
		{Kind: capture.KindHold, Listener: "b"},
	} {
		record.Exchange, record.Event, record.Time = 1, capture.EventToolsChanged, began.Add(time.Duration(i)*time.Second)
		store.Append(record)
	}
	mcptest.Equal(t, "rows found by the label", len(shownWith(t, New(store), mcptest.Must(ParseFilter("outcome:paused")))), 1)
	row := shownWith(t, New(store), mcptest.Must(ParseFilter("listener:a outcome:held")))[0]
	got := row.Sign() + " " + row.Summary
	for _, step := range row.Steps {
		got += fmt.Sprintf("; %d %s %v+%v%s", step.Position, step.Title(), step.Start, step.Duration, step.Remark)
	}
	mcptest.Equal(t, "the row", got, "● paused 2 listeners; 1 ToolListChanged 0s+2s; 3 a 1s+1sseen; 4 b 3s+0s")
}

func TestATextIsFoundHoweverTheFileSpellsIt(t *testing.T) {
	for raw, text := range map[string]string{
		`"raw":"\u004eeedle"`: "needle", `"raw":"a\/b"`: "a/b", `"raw":"C:\\dir"`: `c:\dir`, `"raw":"ÉTÉ"`: "été", `"rawBase64":"/25lZWRsZQ=="`: "needle",
	} {
		store := mcptest.NewCapture(t)
		store.Append(capture.Record{Kind: capture.KindStderr})
		content := append(mcptest.Must(os.ReadFile(store.Path())), `{"seq":2,"time":"2026-01-01T09:00:00Z","kind":"stderr",`+raw+"}\n"...)
		path := filepath.Join(t.TempDir(), "capture.jsonl")
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		store = mcptest.Must(capture.Open(path))
		matcher := newMatcher(mcptest.Must(ParseFilter(text)), 2)
		matcher.search(store, 2, func() bool { return false })
		if matcher.found[0].has(1) || !matcher.found[0].has(2) {
			t.Errorf("%s is not found in %s alone", text, raw)
		}
		_ = store.Close()
	}
}

package capture

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"pgregory.net/rapid"
)

const sample = "testdata/version1.jsonl"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func all(store *Store) (records []Record) {
	for position := range store.Len() {
		records = append(records, must(store.Record(position+1)))
	}
	return records
}

func fileWith(t testing.TB, content []byte) string {
	path := filepath.Join(t.TempDir(), "capture.jsonl")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func opened(t testing.TB, open func(string) (*Store, error), path string) *Store {
	store := must(open(path))
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func TestVersion1OpensWhole(t *testing.T) {
	records := all(opened(t, Open, sample))
	var kinds []string
	for _, record := range records {
		kinds = append(kinds, string(record.Kind))
	}
	const want = "connect process noise message stderr message http-request http-response stream abandoned gap " +
		"from-the-future exit disconnect"
	if got := strings.Join(kinds, " "); got != want {
		t.Errorf("kinds = %s", got)
	}
	if got := records[2]; string(got.Raw) != "\xff\xfe" || got.EOL != "\r\n" {
		t.Errorf("noise = %+v", got)
	}
	if got := records[5]; string(got.Raw) != `{"jsonrpc":"2.0","id":1,"result":{"n":1.10}}` || got.Exchange != 4 || got.Dir != ToClient {
		t.Errorf("reply = %+v", got)
	}
	if *records[12].Process.ExitStatus != 0 || records[7].HTTP.Status != 200 || *records[8].SSE.RetryMS != 500 || records[10].Lost != 3 {
		t.Error("a field of the exit, HTTP, stream or gap record was lost")
	}
}

func TestAnyBytesComeBack(t *testing.T) {
	store := opened(t, Create, filepath.Join(t.TempDir(), "c.jsonl"))
	rapid.Check(t, func(t *rapid.T) {
		raw := rapid.OneOf(rapid.SliceOf(rapid.Byte()), rapid.Map(rapid.String(), func(text string) []byte { return []byte(text) })).Draw(t, "raw")
		if got := must(store.Record(store.Append(Record{Kind: KindNoise, Raw: raw}))); !bytes.Equal(got.Raw, raw) {
			t.Fatalf("got %q", got.Raw)
		}
	})
	if mode := must(os.Stat(store.Path())).Mode().Perm(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("mode = %o", mode)
	}
}

func TestFileCutAtAnyByteOpensUpToItsLastWholeRecord(t *testing.T) {
	content := must(os.ReadFile(sample))
	whole, path := all(opened(t, Open, sample)), fileWith(t, content)
	for size := len(content); size >= bytes.IndexByte(content, '\n'); size-- {
		if err := os.Truncate(path, int64(size)); err != nil {
			t.Fatal(err)
		}
		store := must(Open(path))
		want := bytes.Count(content[:min(size+1, len(content))], []byte("\n")) - 1
		if got := all(store); len(got) != want || want > 0 && !reflect.DeepEqual(got, whole[:want]) {
			t.Fatalf("cut at %d: %d records, want %d", size, len(got), want)
		}
		_ = store.Close()
	}
}

func TestFileCutInsideItsHeaderSaysSo(t *testing.T) {
	content := must(os.ReadFile(sample))
	for size := range bytes.IndexByte(content, '\n') {
		says := "its first line is not a capture's header"
		if size == 0 {
			says = "the file is empty"
		}
		if _, err := Open(fileWith(t, content[:size])); err == nil || !strings.Contains(err.Error(), says) {
			t.Fatalf("cut at %d: error = %v", size, err)
		}
	}
}

func TestFileAsAnEditorSavesIt(t *testing.T) {
	content := string(must(os.ReadFile(sample)))
	saved := "\uFEFF" + strings.TrimSpace(strings.ReplaceAll(content, "\n", "\r\n\r\n"))
	if !reflect.DeepEqual(all(opened(t, Open, fileWith(t, []byte(saved)))), all(opened(t, Open, sample))) {
		t.Error("a BOM, CRLF and blank lines changed the records")
	}
}

func TestOtherFilesAreRefusedAndLeftAlone(t *testing.T) {
	for content, says := range map[string]string{"notes\n": "not a capture", `{"format":"mcploupe-capture","version":2}`: "version 2"} {
		path := fileWith(t, []byte(content))
		for _, open := range []func(string) (*Store, error){Open, Create} {
			if _, err := open(path); err == nil || !strings.Contains(err.Error(), says) {
				t.Errorf("%q: error = %v", content, err)
			}
		}
		if got := string(must(os.ReadFile(path))); got != content {
			t.Errorf("the file became %q", got)
		}
	}
}

func TestAddingToACutCaptureWhileItIsFollowed(t *testing.T) {
	path := fileWith(t, append(must(os.ReadFile(sample)), `{"seq":15,"ti`...))
	follower := opened(t, Open, path)
	changed := follower.Changed()
	writer := opened(t, Create, path)
	if _, err := Create(path); err == nil {
		t.Error("a second writer was let in")
	}
	seq := writer.Append(Record{Kind: KindNote, Exchange: NewExchange})
	if err := follower.Refresh(); err != nil {
		t.Fatal(err)
	}
	<-changed
	records := all(follower)
	if seq != 16 || records[14].Kind != KindUnreadable || records[15].Exchange != 16 {
		t.Errorf("seq %d, last records %+v", seq, records[14:])
	}
}

type fillingDisk struct {
	file
	full bool
}

func (d *fillingDisk) WriteAt(content []byte, offset int64) (int, error) {
	if d.full {
		written, _ := d.file.WriteAt(content[:len(content)/2], offset)
		return written, syscall.ENOSPC
	}
	return d.file.WriteAt(content, offset)
}

func TestFullDiskLeavesAGap(t *testing.T) {
	store := opened(t, Create, filepath.Join(t.TempDir(), "c.jsonl"))
	disk := &fillingDisk{file: store.file, full: true}
	store.file = disk
	for range 3 {
		if store.Append(Record{Kind: KindNote}) != 0 || store.Err() == nil {
			t.Fatal("a lost record was not reported")
		}
	}
	disk.full = false
	store.Append(Record{Kind: KindStderr})
	records := all(opened(t, Open, store.Path()))
	if len(records) != 2 || records[0].Kind != KindGap || records[0].Lost != 3 || records[1].Seq != 2 || store.Err() != nil {
		t.Errorf("records = %+v", records)
	}
}

func TestABatchIsWrittenOrLostAsAWhole(t *testing.T) {
	store := opened(t, Create, filepath.Join(t.TempDir(), "c.jsonl"))
	disk := &fillingDisk{file: store.file, full: true}
	store.file = disk
	large := bytes.Repeat([]byte("é\n"), blockSize)
	var seqs []int64
	fill := func(add func(Record) int64) {
		seqs = []int64{add(Record{Kind: KindStderr, Raw: large}), add(Record{Kind: KindNote, Exchange: NewExchange})}
	}
	for range 2 {
		if store.AppendBatch(fill) || store.Len() != 0 {
			t.Fatal("a lost batch was not reported")
		}
	}
	disk.full = false
	if !store.AppendBatch(fill) || !slices.Equal(seqs, []int64{2, 3}) {
		t.Fatalf("seqs = %v", seqs)
	}
	for _, records := range [][]Record{all(store), all(opened(t, Open, store.Path()))} {
		if len(records) != 3 || records[0].Lost != 4 || !bytes.Equal(records[1].Raw, large) || records[2].Exchange != 3 {
			t.Errorf("%d records, the first %+v", len(records), records[0])
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(must(os.ReadFile(sample)))
	f.Fuzz(func(t *testing.T, content []byte) {
		store, err := Open(fileWith(t, content))
		if err != nil {
			return
		}
		defer func() { _ = store.Close() }()
		records := make([]Record, store.Len())
		for read := 0; read < len(records); {
			read += must(store.ReadRecords(int64(read+1), records[read:]))
		}
		for i, record := range records {
			if want := decodeLine(must(store.Line(int64(i+1))), int64(i+1)); record.Kind == "" || !sameRecord(record, want) {
				t.Errorf("record %d is %+v, want %+v", i+1, record, want)
			}
		}
	})
}

func BenchmarkAppend(b *testing.B) {
	store := opened(b, Create, filepath.Join(b.TempDir(), "c.jsonl"))
	raw := []byte(`{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"x"}}`)
	record := Record{Time: time.Now(), Kind: KindMessage, Dir: ToClient, Raw: raw}
	for b.Loop() {
		store.Append(record)
	}
}

// BenchmarkAppendListener is most of what a listener that changes nothing adds to a request.
func BenchmarkAppendListener(b *testing.B) {
	store := opened(b, Create, filepath.Join(b.TempDir(), "c.jsonl"))
	const id = "7f3c9a52-6d1e-4b08-9c47-2a5e8d0b1f63"
	record := Record{
		Kind: KindListener, Connection: id, Session: id, Exchange: 1, Event: EventRequest,
		Listener: "idle", Source: "main.go:12", Outcome: OutcomeUnchanged, DurationNS: new(int64(90)),
	}
	for b.Loop() {
		store.Append(record)
	}
}

func TestOpenStartLeavesTheRestToRefresh(t *testing.T) {
	const count = 2*indexStep + 7
	written := opened(t, Create, filepath.Join(t.TempDir(), "capture.jsonl"))
	for range count {
		written.Append(Record{Kind: KindNote})
	}
	store := opened(t, OpenStart, written.Path())
	first := store.Len()
	if err := store.Refresh(); err != nil || first != indexStep || !reflect.DeepEqual(all(store), all(written)) {
		t.Errorf("%d records, then %d: %v", first, store.Len(), err)
	}
}

package capture

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func copyOf(t *testing.T, store *Store) *Store {
	var text bytes.Buffer
	must(store.WriteTo(&text))
	return opened(t, Open, fileWith(t, text.Bytes()))
}

func TestOnlyACaptureWhoseWriterDiedIsInterrupted(t *testing.T) {
	expect := func(what string, store *Store, want bool) {
		t.Helper()
		if store.Interrupted() != want {
			t.Errorf("%s: Interrupted() = %v", what, !want)
		}
	}
	path := filepath.Join(t.TempDir(), "c.jsonl")
	writer := must(Create(path))
	writer.Append(Record{Kind: KindNote})
	reader := opened(t, Open, path)
	expect("while it is written", reader, false)
	expect("a copy of the live capture", copyOf(t, reader), false)
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	expect("once closed", reader, false)

	writer = must(Create(path))
	_ = writer.file.Close() // as when the process is killed
	expect("once its second writer died", reader, true)
	expect("a copy of that", copyOf(t, reader), true)

	if err := must(Create(path)).Close(); err != nil {
		t.Fatal(err)
	}
	expect("once added to again", reader, false)
	records := all(opened(t, Open, path))
	if len(records) != 2 || records[1].Kind != KindGap {
		t.Errorf("no gap marks where the recording was interrupted: %+v", records)
	}
}

func TestCloseCountsEveryLostRecord(t *testing.T) {
	store := must(Create(filepath.Join(t.TempDir(), "c.jsonl")))
	disk := &fillingDisk{file: store.file}
	store.file = disk
	for _, full := range []bool{true, true, false, true, false, true} {
		disk.full = full
		store.Append(Record{Kind: KindNote})
	}
	err := store.Close()
	if err == nil || !strings.Contains(err.Error(), "is missing 4 records: no space left") {
		t.Errorf("error = %v", err)
	}
	if !opened(t, Open, store.Path()).Interrupted() {
		t.Error("the file does not say that its last record is missing")
	}
}

func TestHeaderAndLinePastTheirLimitsAreRefused(t *testing.T) {
	const start = `{"format":"mcploupe-capture","version":1,"id":"`
	padded := func(size int) string {
		return fileWith(t, []byte(start+strings.Repeat("a", size-len(start)-3)+"\"}\n"))
	}
	opened(t, Open, padded(maxHeader))
	if _, err := Open(padded(maxHeader + 2)); err == nil || !strings.Contains(err.Error(), "not a capture") {
		t.Errorf("a long header: %v", err)
	}

	sparse := padded(100)
	if err := os.Truncate(sparse, 100+maxLine+1); err != nil {
		t.Fatal(err)
	}
	var err error
	allocations := testing.AllocsPerRun(1, func() { _, err = Open(sparse) })
	if err == nil || !strings.Contains(err.Error(), "limit of 1 GiB") || allocations > 200 {
		t.Errorf("a long line: %v, after %v allocations", err, allocations)
	}
}

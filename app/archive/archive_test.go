package archive

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mcploupe/app/apptest"
	"mcploupe/app/home"
	"mcploupe/core/capture"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

func start(f *apptest.Fixture, command string) *capture.Store {
	store := mcptest.Must(f.Store.Home.NewCapture())
	store.Append(capture.Record{Kind: capture.KindConnect, Raw: []byte(command)})
	return store
}

func record(t *testing.T, f *apptest.Fixture, command string) string {
	t.Helper()
	store := start(f, command)
	mcptest.Equal(t, "error", store.Close(), nil)
	return store.Path()
}

func loaded(f *apptest.Fixture) *Archive {
	a := New(f.UI, f.Store.Home)
	a.LoadAll()
	f.Until("the list", func() bool { return a.Complete })
	return a
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestEveryCaptureIsListedAndSearched(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	record(t, f, "python weather.py")
	for range maxRecent + 2 {
		record(t, f, "node ledger.js")
	}
	a := loaded(f)
	mcptest.Equal(t, "recent", len(a.Recent()), maxRecent)
	mcptest.Equal(t, "all", len(a.Search("")), maxRecent+3)
	mcptest.Equal(t, "by server and year", len(a.Search("WEATHER "+a.Captures[0].Modified.Format("2006"))), 1)
	mcptest.Equal(t, "by two servers", len(a.Search("weather ledger")), 0)
}

func TestANameIsOnlyText(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	path := record(t, f, "node ledger.js")
	const name = `../a/b:\"c".jsonl`
	a := loaded(f)
	mcptest.Equal(t, "error", a.Rename(path, name), nil)
	mcptest.Contains(t, a.Rename(path, strings.Repeat("é", maxName+1)).Error(), "too long")
	mcptest.Equal(t, "the title at the next start", loaded(f).Search("ledger kept")[0].Title(), name)
	mcptest.Equal(t, "files", len(mcptest.Must(os.ReadDir(filepath.Dir(path)))), 2)
	mcptest.Equal(t, "the capture stays", exists(path), true)
}

func TestKeptAndRenamedCapturesAreNotPruned(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	kept := record(t, f, "kept")
	renamed := record(t, f, "renamed")
	released := record(t, f, "released")
	a := loaded(f)
	mcptest.Equal(t, "error", a.SetKeep(kept, true), nil)
	mcptest.Equal(t, "error", a.Rename(renamed, "mine"), nil)
	mcptest.Contains(t, a.SetKeep(renamed, false).Error(), "always kept")
	mcptest.Equal(t, "error", a.SetKeep(released, true), nil)
	mcptest.Equal(t, "error", a.SetKeep(released, false), nil)
	longAgo := time.Now().AddDate(-1, 0, 0)
	for _, path := range []string{kept, renamed, released} {
		mcptest.Equal(t, "error", os.Chtimes(path, longAgo, longAgo), nil)
	}
	f.Store.Home.Prune()
	mcptest.Equal(t, "left", [3]bool{exists(kept), exists(renamed), exists(released)}, [3]bool{true, true, false})
}

func TestStoredLabels(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	path := record(t, f, "node ledger.js")
	mcptest.WriteFile(t, home.LabelPath(path), string(mcptest.Must(os.ReadFile("testdata/v1.label.json"))))
	mcptest.Equal(t, "version 1", mcptest.Must(readLabel(path)), label{1, "Before the upgrade", true})

	for text, says := range map[string]string{`{"version":2}`: "newer release", `{"ver`: "could not read"} {
		mcptest.WriteFile(t, home.LabelPath(path), text)
		a := loaded(f)
		mcptest.Equal(t, "kept", a.Captures[0].Kept, true)
		mcptest.Contains(t, a.Rename(path, "new").Error(), says)
		mcptest.Equal(t, "the file", string(mcptest.Must(os.ReadFile(home.LabelPath(path)))), text)
	}
}

func TestACaptureIsDeletedOnlyOnceItIsRecorded(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	store := start(f, "node ledger.js")
	path := store.Path()
	a := loaded(f)
	mcptest.Equal(t, "error", a.Rename(path, "mine"), nil)
	mcptest.Equal(t, "the state", a.Captures[0].State(), "recording · kept")
	var refusal error
	a.Delete(path, func() {}, func(err error) { refusal = err })
	f.Until("the refusal", func() bool { return refusal != nil })
	mcptest.Equal(t, "the refusal", refusal, ErrRecording)

	mcptest.Equal(t, "error", store.Close(), nil)
	a.Delete(path, func() {}, func(err error) { t.Error(err) })
	f.Until("the deletion", func() bool { return len(a.Captures) == 0 })
	mcptest.Equal(t, "files", len(mcptest.Must(os.ReadDir(filepath.Dir(path)))), 0)
}

package home

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"mcploupe/core/capture"
	"mcploupe/internal/dev/mcptest"
)

func record(t *testing.T, dir Dir) string {
	t.Helper()
	store := mcptest.Must(dir.NewCapture())
	store.Append(capture.Record{Kind: capture.KindConnect, Raw: []byte("node ledger.js")})
	mcptest.Equal(t, "error", store.Close(), nil)
	return store.Path()
}

func TestOnlyOldAutomaticCapturesArePruned(t *testing.T) {
	dir := Dir(t.TempDir())
	fresh := record(t, dir)
	old := record(t, dir)
	saved := filepath.Join(dir.capturesDir(), "mine.jsonl")
	longAgo := time.Now().Add(-2 * maxCaptureAge)
	err := errors.Join(os.Rename(record(t, dir), saved), os.Chtimes(saved, longAgo, longAgo), os.Chtimes(old, longAgo, longAgo))
	mcptest.Equal(t, "error", err, nil)

	dir.Prune()
	recent := dir.Captures()
	left, _ := filepath.Glob(filepath.Join(dir.capturesDir(), "*"))
	if len(recent) != 1 || recent[0].Path != fresh || !slices.Equal(left, []string{fresh, saved}) {
		t.Errorf("listed %v, left %v", recent, left)
	}
}

func TestFirstStartEndsWithTheFirstCapture(t *testing.T) {
	dir := Dir(t.TempDir())
	mcptest.Equal(t, "before", dir.IsFirstStart(), true)
	record(t, dir)
	mcptest.Equal(t, "after", dir.IsFirstStart(), false)
}

func TestTheOldestCapturesPastTheTotalArePruned(t *testing.T) {
	dir := Dir(t.TempDir())
	var paths []string
	for i := range 3 {
		path := record(t, dir)
		written := time.Now().Add(-time.Duration(i+2) * inUseFor)
		err := errors.Join(os.Truncate(path, maxCaptureBytes/2), os.Chtimes(path, written, written))
		mcptest.Equal(t, "error", err, nil)
		paths = append(paths, path)
	}
	dir.Prune()
	for i, path := range paths {
		_, err := os.Stat(path)
		mcptest.Equal(t, "kept", err == nil, i < 2)
	}
}

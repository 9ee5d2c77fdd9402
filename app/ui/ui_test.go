package ui_test

import (
	"context"
	"errors"
	"testing"

	"mcploupe/app/apptest"
	"mcploupe/app/ui"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

func TestPostLatestRunsOnlyTheNewestOfEachSlot(t *testing.T) {
	thread := ui.New(func(func()) {})
	var first, second ui.Latest
	var ran string
	thread.PostLatest(&first, func() { ran += "a" })
	thread.PostLatest(&second, func() { ran += "b" })
	thread.PostLatest(&first, func() { ran += "c" })
	thread.Deliver()
	mcptest.Equal(t, "the first batch", ran, "cb")

	thread.PostLatest(&first, func() { ran += "d" })
	thread.Deliver()
	mcptest.Equal(t, "both batches", ran, "cbd")
}

func TestCloseWaitsForBackgroundWorkAndDeliversNothing(t *testing.T) {
	thread := ui.New(func(func()) {})
	var reason error
	work := func() bool {
		<-thread.Context().Done()
		reason = thread.Context().Err()
		return true
	}
	ui.Background(thread, work, func(bool) { t.Error("delivered after Close") })
	thread.Close()
	thread.Deliver()
	mcptest.Equal(t, "the work's end", reason, context.Canceled)
}

func TestTryReportsAnErrorInsteadOfCallingDone(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	work := func() (int, error) { return 0, errors.New("the disk is full") }
	ui.Try(f.UI, "Could not export", work, func(int) { t.Error("done was called") })
	f.Until("the error", func() bool { return len(f.Errors) > 0 })
	mcptest.Contains(t, f.Errors[0].Report(), "Could not export", "disk is full")
}

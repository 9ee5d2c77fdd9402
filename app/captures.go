package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"mcploupe/app/archive"
	"mcploupe/app/change"
	"mcploupe/app/export"
	"mcploupe/app/home"
	"mcploupe/app/settings"
	"mcploupe/app/source"
	"mcploupe/app/target"
	"mcploupe/app/ui"
	"mcploupe/core/capture"
	"mcploupe/internal/base/files"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/secret"
)

// newCapture starts an automatic capture: in a temporary folder if the home cannot be written.
func (a *App) newCapture() (*capture.Store, error) {
	store, homeErr := a.Home.NewCapture()
	if homeErr == nil {
		return store, nil
	}
	if a.temporary == "" {
		folder, err := os.MkdirTemp("", "mcploupe-")
		if err != nil {
			return nil, errors.Join(homeErr, err)
		}
		a.temporary = home.Dir(folder)
		a.UI.Report("Recording to a temporary folder",
			fmt.Errorf("the home folder cannot be written (%w), so captures go to %s. To use another folder, set %s",
				homeErr, folder, home.Variable))
	}
	return a.temporary.NewCapture()
}

// OpenCapture shows a capture, and follows it as it grows.
func (a *App) OpenCapture(path string) {
	path, _ = filepath.Abs(path) // opening reports a bad path
	if entry := a.entryAt(path); entry != nil {
		a.Select(entry)
		return
	}
	open := func() (*capture.Store, error) { return capture.OpenStart(path) }
	ui.Try(a.UI, "Could not open the capture", open, func(store *capture.Store) {
		file := source.File{Title: a.captureTitle(path), Path: store.Path()}
		a.Select(a.addEntry(file, store, nil))
	})
}

func (a *App) captureTitle(path string) string {
	if past, ok := a.Archive.Find(path); ok {
		return past.Title() + ", " + past.When()
	}
	return filepath.Base(path)
}

// entryAt returns the open entry that shows a capture, or nil.
func (a *App) entryAt(path string) *Entry {
	for _, entry := range a.Entries {
		if entry.Store.Path() == path {
			return entry
		}
	}
	return nil
}

// RenameCapture names an automatic capture, also in the side bar if it is open.
func (a *App) RenameCapture(path, name string) error {
	if err := a.Archive.Rename(path, name); err != nil {
		return err
	}
	if entry := a.entryAt(path); entry != nil && entry.Kind() == source.KindFile {
		entry.Source = source.File{Title: a.captureTitle(path), Path: path}
	}
	return nil
}

// IsRecording reports whether this window or another program still writes to a capture.
func (a *App) IsRecording(path string) bool {
	// A file system may have no locks, so the window's own entries are asked too.
	entry := a.entryAt(path)
	return entry != nil && entry.State() != source.Recorded || capture.IsRecording(path)
}

// DeleteCapture deletes an automatic capture, and closes it if it is open. An error that comes later goes to failed.
func (a *App) DeleteCapture(path string, failed func(error)) error {
	if a.IsRecording(path) {
		return archive.ErrRecording
	}
	wait := func() {}
	if entry := a.entryAt(path); entry != nil {
		a.CloseEntry(entry)
		wait = func() { <-entry.storeClosed } // Windows cannot delete an open file
	}
	a.Archive.Delete(path, wait, failed)
	return nil
}

// Replay connects to a server that answers as the server in an entry's capture did.
func (a *App) Replay(entry *Entry) { a.Add(a.replayServer(entry).Target) }

// replayServer has a name of its own, since it introduces itself as the server that was recorded.
func (a *App) replayServer(entry *Entry) *settings.Server {
	server := target.Default()
	server.Command = ownProgram()
	server.Args = []string{"serve", "--replay", entry.Store.Path()}
	saved := a.Saved.FindOrAdd(server)
	if !saved.Renamed {
		_ = saved.Rename("Replay of " + human.Line(entry.Name(), 60)) // short enough to be accepted
	}
	return saved
}

// Exporter writes a capture in another format.
type Exporter func(context.Context, io.Writer, *capture.Store, secret.Set) error

// Export writes an entry's capture to a file in another format.
func (a *App) Export(entry *Entry, path string, export Exporter) {
	a.writeCapture(entry, path, func(file *os.File) error {
		return export(a.UI.Context(), file, entry.Store, entry.Secrets)
	})
}

// SaveCapture copies an entry's capture as it is now.
func (a *App) SaveCapture(entry *Entry, path string) {
	a.writeCapture(entry, path, func(file *os.File) error {
		_, err := entry.Store.WriteTo(file)
		return err
	})
}

func (a *App) writeCapture(entry *Entry, path string, write func(*os.File) error) {
	if absolute, _ := filepath.Abs(path); absolute == entry.Store.Path() {
		a.UI.Report(saveFailed, errors.New("that is the capture's own file: choose another name"))
		return
	}
	a.save(path, func() error { return files.Write(path, write) })
}

// SendSpans sends an entry's capture to an OpenTelemetry collector.
func (a *App) SendSpans(entry *Entry, url string) {
	send := func() (int, error) {
		return export.Send(a.UI.Context(), strings.TrimSpace(url), entry.Store, entry.Secrets)
	}
	ui.Try(a.UI, "Could not send the spans", send, func(spans int) {
		a.UI.Announce("Sent " + human.Count(spans, "span"))
	})
}

// DiffCaptures works out how an entry's capture differs from an earlier capture, with credentials masked.
func (a *App) DiffCaptures(earlierPath string, entry *Entry, done func(change.Report)) {
	diff := func() (change.Report, error) {
		earlier, err := capture.Open(earlierPath)
		if err != nil {
			return change.Report{}, err
		}
		report, err := change.Compare(a.UI.Context(), earlier, entry.Store)
		for i := range report.Changes {
			one := &report.Changes[i]
			one.Key = entry.Secrets.Text(one.Key)
			one.Before = entry.Secrets.Bytes(one.Before)
			one.After = entry.Secrets.Bytes(one.After)
		}
		return report, errors.Join(err, earlier.Close())
	}
	ui.Try(a.UI, "Could not compare the captures", diff, done)
}

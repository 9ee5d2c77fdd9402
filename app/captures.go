package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"mcploupe/app/change"
	"mcploupe/app/export"
	"mcploupe/app/home"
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
	for _, entry := range a.Entries {
		if entry.Store.Path() == path {
			a.Select(entry)
			return
		}
	}
	open := func() (*capture.Store, error) { return capture.OpenStart(path) }
	ui.Try(a.UI, "Could not open the capture", open, func(store *capture.Store) {
		file := source.File{Title: a.captureTitle(path), Path: store.Path()}
		a.Select(a.addEntry(file, store, nil))
	})
}

func (a *App) captureTitle(path string) string {
	for _, recent := range a.Recent {
		if recent.Path == path {
			return recent.Name + ", " + recent.When
		}
	}
	return filepath.Base(path)
}

// Replay connects to a server that answers as the server in an entry's capture did.
func (a *App) Replay(entry *Entry) {
	server := target.Default()
	server.Command = ownProgram()
	server.Args = []string{"serve", "--replay", entry.Store.Path()}
	a.Add(server)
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

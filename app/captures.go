package app

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcploupe/app/change"
	"mcploupe/app/export"
	"mcploupe/core/capture"
	"mcploupe/internal/base/files"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/secret"
)

// OpenCapture shows a capture, and follows it as it grows.
func (a *App) OpenCapture(path string) {
	path, _ = filepath.Abs(path) // Open reports a path that leads nowhere
	if at := slices.IndexFunc(a.Servers, func(server *Server) bool { return server.CapturePath() == path }); at >= 0 {
		a.Select(a.Servers[at])
		return
	}
	type opening struct {
		store *capture.Store
		err   error
	}
	Background(a, func() (result opening) {
		result.store, result.err = capture.OpenStart(path)
		return result
	}, func(result opening) {
		if result.err != nil {
			a.Report("The capture cannot be opened", result.err)
			return
		}
		opened := a.newServer()
		opened.follow(result.store, true)
		a.Servers = append(a.Servers, opened)
		a.Select(opened)
		opened.State, opened.Name = Recorded, filepath.Base(path)
		if at := slices.IndexFunc(a.Past, func(past PastCapture) bool { return past.Path == path }); at >= 0 {
			opened.Name = a.Past[at].Name + ", " + a.Past[at].When
		}
	})
}

// Export writes a server's capture to a file in another format.
func (a *App) Export(server *Server, path string, format func(context.Context, io.Writer, *capture.Store, secret.Set) error) {
	a.saveFrom(server, path, func(file *os.File) error { return format(a.ctx, file, server.Store, server.Secrets) })
}

// SaveCapture copies a server's capture as it stands.
func (a *App) SaveCapture(server *Server, path string) {
	a.saveFrom(server, path, func(file *os.File) error {
		_, err := server.Store.WriteTo(file)
		return err
	})
}

func (a *App) saveFrom(server *Server, path string, write func(*os.File) error) {
	if absolute, _ := filepath.Abs(path); absolute == server.Store.Path() {
		a.Report("Nothing was saved", errors.New("that is the file of the capture itself"))
		return
	}
	a.save(path, func() error { return files.Write(path, write) })
}

// SendSpans sends a server's capture to an OpenTelemetry collector.
func (a *App) SendSpans(server *Server, address string) {
	var spans int
	Background(a, func() (err error) {
		spans, err = export.Send(a.ctx, strings.TrimSpace(address), server.Store, server.Secrets)
		return err
	}, func(err error) {
		if err != nil {
			a.Report("The spans were not sent", err)
		} else {
			a.announce("Sent " + human.Count(spans, "span"))
		}
	})
}

// DiffCaptures gives then how a server's capture differs from the one at a path, with credentials masked.
func (a *App) DiffCaptures(earlierPath string, server *Server, then func([]change.Change)) {
	var changes []change.Change
	Background(a, func() error {
		earlier, err := capture.Open(earlierPath)
		if err != nil {
			return err
		}
		changes, err = change.Captures(a.ctx, earlier, server.Store)
		for i := range changes {
			one := &changes[i]
			one.Key, one.Before, one.After = server.Secrets.Text(one.Key), server.Secrets.Bytes(one.Before), server.Secrets.Bytes(one.After)
		}
		return errors.Join(err, earlier.Close())
	}, func(err error) {
		if err != nil {
			a.Report("The captures cannot be compared", err)
		} else {
			then(changes)
		}
	})
}

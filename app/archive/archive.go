// Package archive is the automatic captures of past connections, which the user can search, rename, keep and delete.
package archive

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"mcploupe/app/eventlog"
	"mcploupe/app/home"
	"mcploupe/app/ui"
	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
)

const (
	// maxRecent is how many captures are read until the user asks for all.
	maxRecent = 12
	// maxName is the most characters in a name.
	maxName = 100
)

// ErrRecording is why a capture cannot be deleted while a window or a tap writes to it.
var ErrRecording = errors.New("the capture is still being recorded. Close its server or tap first")

// Archive lists the automatic captures of a home folder. It belongs to the UI thread.
type Archive struct {
	// Captures are newest first. Before LoadAll they are only the recent ones.
	Captures []Capture
	// Complete says that Captures has them all.
	Complete bool

	ui          *ui.Thread
	home        home.Dir
	wantAll     bool
	serverNames map[string]string
	// generation tells the latest listing from one that a change has outdated.
	generation int
}

// New returns an archive, and starts to list its recent captures.
func New(thread *ui.Thread, dir home.Dir) *Archive {
	a := &Archive{ui: thread, home: dir}
	a.Prune()
	return a
}

// Prune removes the captures that are past the limits, and lists the rest, in the background.
func (a *Archive) Prune() {
	a.ui.Go(func() {
		a.home.Prune()
		eventlog.RemoveStaleIndex(a.home.CaptureIndex())
		a.ui.Post(a.refresh)
	})
}

// refresh lists the captures again. It does not prune, so that the user can undo "Stop keeping" on an old capture.
func (a *Archive) refresh() {
	a.generation++
	generation := a.generation
	all := a.wantAll
	known := slices.Clone(a.Captures)
	find := func() []Capture {
		if all {
			return list(a.ui.Context(), a.home, known, math.MaxInt)
		}
		return list(a.ui.Context(), a.home, known, maxRecent)
	}
	ui.Background(a.ui, find, func(captures []Capture) {
		if generation == a.generation {
			a.Captures = captures
			a.Complete = all
			a.SetServerNames(a.serverNames)
		}
	})
}

// SetServerNames gives the user's names for servers, by LineOf. Their captures go by these names.
func (a *Archive) SetServerNames(names map[string]string) {
	a.serverNames = names
	for i := range a.Captures {
		a.Captures[i].serverAlias = names[a.Captures[i].line]
	}
}

// LoadAll lists every capture from now on.
func (a *Archive) LoadAll() {
	a.wantAll = true
	a.refresh()
}

// Recent returns the newest captures that have records.
func (a *Archive) Recent() []Capture {
	var recent []Capture
	for _, one := range a.Captures {
		if len(recent) == maxRecent {
			break
		}
		if one.Server != "" {
			recent = append(recent, one)
		}
	}
	return recent
}

// Find returns the capture at a path.
func (a *Archive) Find(path string) (Capture, bool) {
	at := a.index(path)
	if at < 0 {
		return Capture{}, false
	}
	return a.Captures[at], true
}

func (a *Archive) index(path string) int {
	return slices.IndexFunc(a.Captures, func(one Capture) bool { return one.Path == path })
}

// Search returns the captures whose name, server, date or state has every word of a query, in any case.
func (a *Archive) Search(query string) []Capture {
	words := strings.Fields(strings.ToLower(query))
	var matches []Capture
	for _, one := range a.Captures {
		text := one.searchText()
		missing := func(word string) bool { return !strings.Contains(text, word) }
		if !slices.ContainsFunc(words, missing) {
			matches = append(matches, one)
		}
	}
	return matches
}

// Rename names a capture, which also keeps it. With "" it goes by its server's name again.
func (a *Archive) Rename(path, name string) error {
	name = strings.TrimSpace(name)
	if utf8.RuneCountInString(name) > maxName {
		return errors.New("the name is too long: use at most " + human.Count(maxName, "character"))
	}
	return a.relabel(path, func(label *label) error {
		label.Name = name
		return nil
	})
}

// SetKeep protects a capture from pruning, or ends that.
func (a *Archive) SetKeep(path string, keep bool) error {
	return a.relabel(path, func(label *label) error {
		if !keep && label.Name != "" {
			return errors.New("a renamed capture is always kept. Clear its name first")
		}
		label.Keep = keep
		return nil
	})
}

// relabel changes the label as it is on disk, since another window may have changed it.
func (a *Archive) relabel(path string, change func(*label) error) error {
	if _, err := os.Stat(path); err != nil {
		a.refresh()
		return err
	}
	label, err := readLabel(path)
	if err != nil {
		return err
	}
	if err := change(&label); err != nil {
		return err
	}
	if err := writeLabel(path, label); err != nil {
		return err
	}
	if at := a.index(path); at >= 0 {
		a.Captures[at].loadLabel()
	}
	a.refresh() // a listing under way may have the old label
	a.ui.Changed()
	return nil
}

// Delete removes a capture and its label in the background, once wait has returned.
func (a *Archive) Delete(path string, wait func(), failed func(error)) {
	remove := func() error {
		wait()
		if capture.IsRecording(path) {
			return ErrRecording
		}
		if err := removeFile(path); err != nil {
			return err
		}
		eventlog.RemoveStaleIndex(a.home.CaptureIndex())
		return removeFile(home.LabelPath(path))
	}
	ui.Background(a.ui, remove, func(err error) {
		if err != nil {
			failed(err)
		}
		a.refresh()
	})
}

func removeFile(path string) error {
	err := os.Remove(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

package app

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/uuid"

	"mcploupe/app/target"
	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
)

// The limits on automatic captures. One written to lately may be in use, and is spared.
const (
	maxCaptureAge   = 30 * 24 * time.Hour
	maxCaptureBytes = 1 << 30
	inUseFor        = time.Hour
	maxPastListed   = 12
)

// Home is the per-user folder that holds the workspace and the captures.
type Home string

// FindHome returns MCPLOUPE_HOME, or else the system's place for such a folder.
func FindHome() (Home, error) {
	if folder := os.Getenv("MCPLOUPE_HOME"); folder != "" {
		absolute, err := filepath.Abs(folder)
		return Home(absolute), err
	}
	folder, err := os.UserConfigDir()
	return Home(filepath.Join(folder, "mcploupe")), err
}

func (h Home) captures() string { return filepath.Join(string(h), "captures") }

// NewCapture starts an automatic capture.
func (h Home) NewCapture() (*capture.Store, error) {
	if err := os.MkdirAll(h.captures(), 0o700); err != nil {
		return nil, err
	}
	return capture.Create(filepath.Join(h.captures(), "auto-"+uuid.NewString()+".jsonl"))
}

// PastCapture is an automatic capture.
type PastCapture struct {
	Path, Name, When string
}

// Prune removes the automatic captures that are past the limits.
func (h Home) Prune() { h.pastCaptures() }

// pastCaptures prunes the automatic captures, and lists the newest. It goes by
// the name that NewCapture gives, so a file that the user saved there is safe.
func (h Home) pastCaptures() (past []PastCapture) {
	entries, _ := os.ReadDir(h.captures()) // there may be none yet
	var captures []os.FileInfo
	for _, entry := range entries {
		automatic, _ := filepath.Match("auto-????????-????-????-????-????????????.jsonl", entry.Name())
		if info, err := entry.Info(); err == nil && automatic {
			captures = append(captures, info)
		}
	}
	slices.SortFunc(captures, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, file := range captures {
		path, age := filepath.Join(h.captures(), file.Name()), time.Since(file.ModTime())
		if total += file.Size(); age > maxCaptureAge || total > maxCaptureBytes && age > inUseFor {
			_ = os.Remove(path) // tried again at the next start
		} else if len(past) < maxPastListed {
			if name := captureName(path); name != "" {
				past = append(past, PastCapture{path, name, when(file.ModTime())})
			}
		}
	}
	return past
}

// captureName names the first server that answered in a capture, or else the last
// that was tried. For an empty capture it returns "".
func captureName(path string) string {
	records, _ := capture.Head(path, 300)
	if len(records) == 0 {
		return ""
	}
	name := "capture"
	for _, record := range records {
		if record.Kind == capture.KindMessage && record.Dir == capture.ToClient {
			break
		}
		if server, err := target.Default().WithLine(string(record.Raw)); record.Kind == capture.KindConnect && err == nil {
			name = human.Line(server.Name(), 60)
		}
	}
	return name
}

func when(moment time.Time) string {
	if moment.Format(time.DateOnly) == time.Now().Format(time.DateOnly) {
		return moment.Format("15:04")
	}
	return moment.Format("2 Jan 15:04")
}

// isFirstStart reports whether no server has ever been connected with this home.
func (h Home) isFirstStart() bool {
	_, err := os.Stat(h.captures())
	return errors.Is(err, fs.ErrNotExist)
}

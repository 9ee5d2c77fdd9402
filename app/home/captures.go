package home

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"mcploupe/core/capture"
)

// The limits on automatic captures.
const (
	maxCaptureAge   = 30 * 24 * time.Hour
	maxCaptureBytes = 1 << 30
	// inUseFor protects a capture that was written recently, since another process may have it open.
	inUseFor = time.Hour
)

// automaticName matches the names that NewCapture gives, so that a file the user saved here is never pruned.
const automaticName = "auto-????????-????-????-????-????????????.jsonl"

// CaptureFile is the file of an automatic capture.
type CaptureFile struct {
	Path     string
	Size     int64
	Modified time.Time
}

func (d Dir) capturesDir() string { return d.Join("captures") }

// NewCapture starts an automatic capture.
func (d Dir) NewCapture() (*capture.Store, error) {
	if err := os.MkdirAll(d.capturesDir(), 0o700); err != nil {
		return nil, err
	}
	return capture.Create(filepath.Join(d.capturesDir(), "auto-"+uuid.NewString()+".jsonl"))
}

// LabelPath is the file that has the user's name for a capture, or the wish to keep it.
func LabelPath(capturePath string) string {
	return strings.TrimSuffix(capturePath, ".jsonl") + ".label.json"
}

// IsKept reports whether a capture has a label. One that cannot be read counts too.
func IsKept(capturePath string) bool {
	_, err := os.Lstat(LabelPath(capturePath))
	return !errors.Is(err, fs.ErrNotExist)
}

// Prune removes the automatic captures that are past the limits. Those that are kept do not count.
func (d Dir) Prune() {
	var total int64
	for _, file := range d.Captures() {
		if IsKept(file.Path) {
			continue
		}
		total += file.Size
		age := time.Since(file.Modified)
		overBudget := total > maxCaptureBytes && age > inUseFor
		if age > maxCaptureAge || overBudget {
			_ = os.Remove(file.Path) // tried again at the next start
		}
	}
}

// Captures lists the automatic captures, newest first.
func (d Dir) Captures() []CaptureFile {
	entries, _ := os.ReadDir(d.capturesDir()) // there may be none yet
	var files []CaptureFile
	for _, entry := range entries {
		automatic, _ := filepath.Match(automaticName, entry.Name())
		info, err := entry.Info()
		if err == nil && automatic {
			files = append(files, CaptureFile{filepath.Join(d.capturesDir(), entry.Name()), info.Size(), info.ModTime()})
		}
	}
	slices.SortFunc(files, func(a, b CaptureFile) int { return b.Modified.Compare(a.Modified) })
	return files
}

// When formats a moment as a time of day, with the date unless it is today.
func When(moment time.Time) string {
	if moment.Format(time.DateOnly) == time.Now().Format(time.DateOnly) {
		return moment.Format("15:04")
	}
	return moment.Format("2 Jan 15:04")
}

// CaptureIndex is the path of the index of the large capture that was opened last.
func (d Dir) CaptureIndex() string { return d.Join("capture.index") }

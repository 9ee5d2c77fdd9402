package home

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/uuid"

	"mcploupe/app/target"
	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
)

// The limits on automatic captures.
const (
	maxCaptureAge   = 30 * 24 * time.Hour
	maxCaptureBytes = 1 << 30
	// inUseFor protects a capture that was written recently, since another process may have it open.
	inUseFor  = time.Hour
	maxListed = 12
)

// automaticName matches the names that NewCapture gives, so that a file the user saved here is never pruned.
const automaticName = "auto-????????-????-????-????-????????????.jsonl"

// Capture is an automatic capture.
type Capture struct {
	Path, Name, When string
}

func (d Dir) capturesDir() string { return d.Join("captures") }

// NewCapture starts an automatic capture.
func (d Dir) NewCapture() (*capture.Store, error) {
	if err := os.MkdirAll(d.capturesDir(), 0o700); err != nil {
		return nil, err
	}
	return capture.Create(filepath.Join(d.capturesDir(), "auto-"+uuid.NewString()+".jsonl"))
}

// Prune removes the automatic captures that are past the limits.
func (d Dir) Prune() {
	var total int64
	for _, file := range d.newestFirst() {
		total += file.Size()
		age := time.Since(file.ModTime())
		overBudget := total > maxCaptureBytes && age > inUseFor
		if age > maxCaptureAge || overBudget {
			_ = os.Remove(filepath.Join(d.capturesDir(), file.Name())) // tried again at the next start
		}
	}
}

// RecentCaptures lists the newest automatic captures that are not empty.
func (d Dir) RecentCaptures() []Capture {
	var recent []Capture
	for _, file := range d.newestFirst() {
		if len(recent) == maxListed {
			break
		}
		path := filepath.Join(d.capturesDir(), file.Name())
		if name := captureName(path); name != "" {
			recent = append(recent, Capture{Path: path, Name: name, When: When(file.ModTime())})
		}
	}
	return recent
}

func (d Dir) newestFirst() []os.FileInfo {
	entries, _ := os.ReadDir(d.capturesDir()) // there may be none yet
	var files []os.FileInfo
	for _, entry := range entries {
		automatic, _ := filepath.Match(automaticName, entry.Name())
		info, err := entry.Info()
		if err == nil && automatic {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return files
}

// captureName names the first server that answered in a capture, or else the last that was tried.
// It returns "" for an empty capture.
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
		if record.Kind != capture.KindConnect {
			continue
		}
		if server, err := target.Default().WithLine(string(record.Raw)); err == nil {
			name = human.Line(server.Name(), 60)
		}
	}
	return name
}

// When formats a moment as a time of day, with the date unless it is today.
func When(moment time.Time) string {
	if moment.Format(time.DateOnly) == time.Now().Format(time.DateOnly) {
		return moment.Format("15:04")
	}
	return moment.Format("2 Jan 15:04")
}

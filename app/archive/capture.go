package archive

import (
	"cmp"
	"context"
	"strings"
	"time"

	"mcploupe/app/home"
	"mcploupe/app/target"
	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
)

// Capture is an automatic capture.
type Capture struct {
	home.CaptureFile
	// Server is "" if the capture has no record that can be read.
	Server string
	// line is its server's command or URL, and serverAlias the user's name for that server, if any.
	line, serverAlias string
	// Name is what the user called it, or "".
	Name string
	// Kept says that it is never pruned.
	Kept      bool
	Recording bool
}

// Title is the user's name for the capture, or else the server's.
func (c Capture) Title() string { return cmp.Or(c.Name, c.serverAlias, c.Server, "No records") }

// When is the short form of the time of the last record.
func (c Capture) When() string { return home.When(c.Modified) }

// Details is the date and the size, after the server if the title is not that.
func (c Capture) Details() string {
	details := c.Modified.Format("2 Jan 2006 15:04") + " · " + human.Size(c.Size)
	if c.Name != "" && c.Server != "" {
		return cmp.Or(c.serverAlias, c.Server) + " · " + details
	}
	return details
}

// State is "recording", "kept", both or neither.
func (c Capture) State() string {
	var states []string
	if c.Recording {
		states = append(states, "recording")
	}
	if c.Kept {
		states = append(states, "kept")
	}
	return strings.Join(states, " · ")
}

func (c Capture) searchText() string {
	return strings.ToLower(strings.Join([]string{c.Title(), c.Details(), c.Modified.Format(time.DateOnly), c.State()}, " "))
}

func (c *Capture) loadLabel() {
	label, _ := readLabel(c.Path) // a change to it reports the failure
	c.Name = human.Line(label.Name, 4*maxName)
	c.Kept = home.IsKept(c.Path)
}

// list reads captures, newest first, until limit of them have records. Known saves reading those that are unchanged.
func list(ctx context.Context, dir home.Dir, known []Capture, limit int) []Capture {
	read := map[home.CaptureFile]Capture{}
	for _, one := range known {
		read[one.CaptureFile] = one
	}
	var captures []Capture
	for _, file := range dir.Captures() {
		if limit == 0 || ctx.Err() != nil {
			break
		}
		one, ok := read[file]
		if !ok {
			one.CaptureFile = file
			one.Server, one.line = serverOf(file.Path)
		}
		if one.Server != "" {
			limit--
		}
		one.Recording = capture.IsRecording(file.Path)
		one.loadLabel()
		captures = append(captures, one)
	}
	return captures
}

// LineOf returns what identifies a server's captures: its command or URL as they record it.
func LineOf(server target.Target) string { return server.Transport().String() }

// serverOf names the first server that answered in a capture, or else the last that was tried.
// It returns "" for an empty capture.
func serverOf(path string) (name, line string) {
	records, _ := capture.Head(path, 300) // opening the capture reports the failure
	if len(records) == 0 {
		return "", ""
	}
	name = "capture"
	for _, record := range records {
		if record.Kind == capture.KindMessage && record.Dir == capture.ToClient {
			break
		}
		if record.Kind != capture.KindConnect {
			continue
		}
		line = string(record.Raw)
		if server, err := target.Default().WithLine(line); err == nil {
			name = human.Line(server.Name(), 60)
		}
	}
	return name, line
}

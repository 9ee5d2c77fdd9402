// Package skillfile reads a skill's file for display, and verifies it against the skill's entry.
package skillfile

import (
	"bytes"
	"context"
	"path"
	"strings"
	"unicode/utf8"

	"mcploupe/app/connection"
	"mcploupe/app/document"
	"mcploupe/app/markdown"
	"mcploupe/app/ui"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/core/skill"
)

// File is a file that was read, or the reason why it was not.
type File struct {
	// Verdict says whether the file matches the skill's entry.
	Verdict ui.Verdict
	// Remark says why the file is not shown, or not rendered.
	Remark string
	Source *document.Document
	// Rendered is nil unless the file is Markdown.
	Rendered *markdown.Document
}

// Reader reads one file at a time.
type Reader struct {
	// Shown is nil until a file is asked for.
	Shown *File

	ui         *ui.Thread
	connection *connection.Connection
	reading    ui.Restartable
}

// NewReader returns a reader that has read nothing.
func NewReader(thread *ui.Thread, conn *connection.Connection) *Reader {
	return &Reader{ui: thread, connection: conn}
}

// Clear forgets the file, and stops reading it.
func (r *Reader) Clear() {
	r.reading.Cancel()
	r.Shown = nil
}

// Read fetches a file in the background, in place of the last one.
func (r *Reader) Read(listed skill.Skill, file skill.File) {
	r.Clear()
	if r.connection.State != connection.Connected {
		r.Shown = withoutContent(ui.Verdict{Text: "Connect to read this file."})
		return
	}
	r.Shown = withoutContent(ui.Verdict{Text: "Reading…"})
	link := r.connection.Link()
	secrets := r.connection.Settings.Secrets
	read := func(ctx context.Context) *File {
		result, err := link.Client.ReadResource(ctx, file.URI)
		if err != nil {
			return withoutContent(ui.Verdict{Text: link.Explain(err).Sentence(), Bad: true})
		}
		content, err := skill.Content(file.URI, result.Contents)
		if err != nil {
			return withoutContent(ui.Verdict{Text: "Could not read the file: " + err.Error() + ".", Bad: true})
		}
		return display(listed, file, content, secrets)
	}
	ui.Restart(r.ui, &r.reading, read, func(shown *File) { r.Shown = shown })
}

func withoutContent(verdict ui.Verdict) *File {
	return &File{Verdict: verdict, Source: document.Plain("")}
}

func display(listed skill.Skill, file skill.File, content []byte, secrets secret.Set) *File {
	shown := withoutContent(verify(listed, file, content))
	shown.Verdict.Text = secrets.Text(shown.Verdict.Text)
	if !utf8.Valid(content) || bytes.ContainsRune(content, 0) {
		shown.Remark = "This is a binary file of " + human.Size(int64(len(content))) + "."
		return shown
	}
	text := secrets.Text(strings.TrimPrefix(string(content), "\uFEFF"))
	shown.Source = document.Plain(text)
	if extension := strings.ToLower(path.Ext(file.URI)); extension != ".md" && extension != ".markdown" {
		return shown
	}
	// As Markdown, front matter would be one large heading.
	_, body, _ := skill.Split(text)
	rendered, err := markdown.Parse([]byte(body))
	shown.Rendered = rendered
	if err != nil {
		shown.Remark = human.Sentence(err.Error())
	}
	return shown
}

func verify(listed skill.Skill, file skill.File, content []byte) ui.Verdict {
	if file.Digest == "" {
		return ui.Verdict{Text: "Not verified: the entry has no digest and size for this file."}
	}
	if err := listed.Verify(file, content); err != nil {
		return ui.Verdict{Text: human.Sentence(err.Error()), Bad: true}
	}
	return ui.Verdict{Text: "The digest and size match.", Good: true}
}

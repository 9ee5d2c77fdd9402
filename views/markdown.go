package views

import (
	"mcploupe/app/document"
	"mcploupe/app/markdown"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// setMarkdown shows a text, rendered if it has Markdown in it. If a limit prevents that, it returns a sentence that says so.
func setMarkdown(view *widget.MarkdownView, text string) (remark string) {
	source := document.Plain(text)
	rendered, err := markdown.Parse(source.Text)
	view.Set(source, rendered)
	if err != nil {
		return human.Sentence(err.Error())
	}
	return ""
}

// showLink shows where a link in a server's text leads, and lets the user open a web address from there.
func (w *window) showLink(address string) {
	w.showPrompt(prompt{title: "Open link", width: 560, cancel: "Close", body: w.urlView(address)})
}

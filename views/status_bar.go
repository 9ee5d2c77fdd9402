package views

import (
	"fmt"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// statusBar is the line at the bottom of the window.
type statusBar struct {
	w    *window
	view fyne.CanvasObject

	text              *widget.Label
	progress          *widget.ProgressBar
	loading           fyne.CanvasObject
	questions, paused *widget.Button
	log               *widget.Button
}

func newStatusBar(w *window) *statusBar {
	s := &statusBar{w: w, text: widget.NewLabel(), progress: widget.NewProgressBar()}
	s.loading = widget.WithMinSize(180, 0, s.progress)
	s.questions = widget.NewButton("", widget.Link, w.resumeQuestions).WithTip("Answer now")
	s.paused = widget.NewButton("", widget.Link, w.unlessDialog(w.showPaused)).WithTip("Show in the timeline")
	s.log = widget.NewButton("", widget.Link, w.toggleLog).WithTip("Hide or show the event log (" + shortcutText("J") + ")")
	row := widget.Row(widget.Gap, widget.Grow(s.text), s.loading, s.paused, s.questions, s.log, w.maximizer.button)
	s.view = widget.WithBackground(widget.Chrome, widget.Pad(2, 12, row))
	return s
}

func (s *statusBar) refresh() {
	s.refreshButtons()
	entry := s.w.app.Current
	if entry == nil {
		widget.SetVisible(s.loading, false)
		s.text.Set(widget.Styled("Paste a command or a URL, and press Enter.", noteStyle))
		return
	}

	spans := []widget.Span{stateSign(entry.State()), widget.Styled(entry.Status()+" · "+s.records(entry), noteStyle)}
	if err := entry.Log.Err(); err != nil {
		spans = append(spans, widget.Styled("· The capture is missing records: "+err.Error(), noteStyle.In(widget.Danger)))
	}
	if entry.Log.Interrupted() {
		const text = "· The capture did not end cleanly, so its last records may be missing."
		spans = append(spans, widget.Styled(text, noteStyle.In(widget.Warning)))
	}
	if s.w.choosingFile {
		spans = append(spans, widget.Styled("· A file dialog is open, perhaps behind this window.", noteStyle.In(widget.Warning)))
	}
	// Not green: an announcement may be a warning, or stand beside a failure.
	spans = append(spans, widget.Styled(s.w.app.UI.Status, noteStyle.In(widget.Foreground)))
	s.text.Set(spans...)
}

// records counts a capture's records. While a file loads, it shows the progress instead.
func (s *statusBar) records(entry *app.Entry) string {
	fraction, loading := entry.Log.Loading()
	widget.SetVisible(s.loading, loading)
	if !loading {
		return human.Count(entry.Store.Len(), "record")
	}
	s.progress.Set(fraction)
	return fmt.Sprintf("loading, %.0f%%", 100*fraction)
}

func (s *statusBar) refreshButtons() {
	logText := "Hide log"
	if s.w.app.Saved.Layout.LogHidden {
		logText = "Show log"
	}
	s.log.Set(logText, false)
	page := s.w.page()
	widget.SetVisible(s.log, page != nil && page.hasLogBelow())

	waiting := len(s.w.app.Questions.Open)
	s.questions.Set(human.Count(waiting, "request")+" waiting for your answer", false)
	widget.SetVisible(s.questions, waiting > 0 && s.w.question == nil)

	paused := 0
	for _, entry := range s.w.app.Entries {
		paused += len(entry.Paused())
	}
	s.paused.Set(human.Count(paused, "message")+" paused", false)
	widget.SetVisible(s.paused, paused > 0)
}

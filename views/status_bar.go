package views

import (
	"cmp"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

type statusBar struct {
	w               *window
	view            fyne.CanvasObject
	text            *widget.Label
	questions, held *widget.Button
}

func newStatusBar(w *window) *statusBar {
	s := &statusBar{w: w, text: widget.NewLabel()}
	s.questions = widget.NewButton("", widget.Link, w.resumeQuestions)
	s.held = widget.NewButton("", widget.Link, w.onHold(w.showHeld))
	s.view = widget.WithBackground(widget.Chrome, widget.Pad(2, 12, widget.Row(widget.Gap, widget.Grow(s.text), s.held, s.questions)))
	return s
}

func (s *statusBar) refresh() {
	waiting := len(s.w.app.Questions)
	s.questions.Set(human.Count(waiting, "question")+" waiting: answer", false)
	widget.SetVisible(s.questions, waiting > 0 && s.w.question == nil)

	holds := len(s.w.app.Holds())
	s.held.Set(human.Count(holds, "message")+" held: show", false)
	widget.SetVisible(s.held, holds > 0)

	quiet := widget.Style{Color: widget.Muted, Size: 12}
	server := s.w.app.Current
	if server == nil {
		s.text.Set(widget.Styled("Paste a command line or a URL, and press Enter.", quiet))
		return
	}
	parts := []string{server.Name, string(server.State)}
	if server.State == app.Connected {
		name := human.Line(server.Info.Info.Name+" "+server.Info.Info.Version, 120)
		parts = []string{cmp.Or(name, server.Name), string(server.Info.Revision), server.Target.TransportName(server.Info)}
	}
	if tap := server.Tap; tap != nil && tap.Ended {
		parts[1] = "the tap has ended"
	} else if tap != nil {
		parts[1] = "tapped on " + cmp.Or(tap.URL, "stdio")
	}
	if server.Local != nil && server.Local.Endpoint != nil {
		parts = append(parts, "open at "+server.Local.Endpoint.URL)
	}
	spans := []widget.Span{serverSign(server), widget.Styled(strings.Join(append(parts, human.Count(server.Store.Len(), "record")), " · "), quiet)}
	if err := server.Log.Err(); err != nil {
		spans = append(spans, widget.Styled(fmt.Sprint("· The capture is missing records: ", err), quiet.In(widget.Danger)))
	}
	if s.w.choosing {
		spans = append(spans, widget.Styled("· A file dialog is open, perhaps behind this window.", quiet.In(widget.Warning)))
	}
	s.text.Set(append(spans, widget.Styled(s.w.app.News, quiet.In(widget.Success)))...)
}

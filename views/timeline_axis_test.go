package views

import (
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"mcploupe/app/debugger"
	"mcploupe/internal/dev/mcptest"
)

func TestZoomingByKeyAndMouse(t *testing.T) {
	u := onLocalServer(t)
	pane := u.page().timeline()
	shown := func() time.Duration { return pane.model.Axis.Time(1).Sub(pane.model.Axis.Time(0)) }
	u.sees("Start ▲", "resources/templates/list ✓")
	fitted := shown()

	u.focus(pane.list)
	u.key(fyne.KeyW)
	byKey := shown()
	pane.axis.ruler.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, wheelNotch)})
	if byKey >= fitted || shown() >= byKey || pane.axis.fit.On {
		t.Fatalf("it showed %v, %v and %v", fitted, byKey, shown())
	}
	start := pane.model.Axis.Time(0)
	u.key(fyne.KeyD)
	mcptest.Equal(t, "panned to later times", pane.model.Axis.Time(0).After(start), true)

	u.press("Zoom to row")
	line, _, _ := pane.model.Find(pane.shown)
	mcptest.Equal(t, "the axis begins with the row", pane.model.Axis.Time(0).Equal(line.Row.Time), true)
	u.press("Fit")
	mcptest.Equal(t, "zoomed after Fit", pane.model.Zoomed, false)
}

func TestSummarySortingAndWhyAListenerDidNotRun(t *testing.T) {
	u := onLocalServer(t)
	u.press("Run the listener demo")
	u.sees("shout 10 changed", "arguments.message")
	pane := u.page().timeline()
	pane.listeners.list.Select(debugger.Index(pane.listeners.listeners, "deny"))
	u.sees("deny did not run for tools/call echo: it is switched off.")

	pane.axis.ruler.Tapped(&fyne.PointEvent{Position: fyne.NewPos(pane.list.Size().Width-20, 5)})
	u.sees("▼Duration")
	u.press("Summary")
	u.sees("shout on Request 1 1 0", "tools/call echo 1 0")
}

func TestExpandingARowKeepsItInView(t *testing.T) {
	u := onLocalServer(t)
	pane := u.page().timeline()
	for range 30 {
		u.app.Current.Client.Custom.Send("tools/call", `{"name":"add","arguments":{"a":1,"b":2}}`)
	}
	u.ui.Until(t, "every response", func() bool { return pane.model.State.Shown > 35 && !pane.model.State.Waiting })
	first := 0
	prepare := pane.list.BeforePaint
	pane.list.BeforePaint = func(from, to int) {
		first = from
		prepare(from, to)
	}
	pane.list.Refresh()
	row := first + 1
	pane.list.Select(row)
	pane.tap(row, 300)
	mcptest.Equal(t, "the row is still in view", first <= row, true)
}

package widget

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
)

// show puts an object in a window of 400×200.
func show(t *testing.T, object fyne.CanvasObject) fyne.Canvas {
	test.NewTempApp(t).Settings().SetTheme(NewTheme(nil))
	window := test.NewTempWindow(t, object)
	window.SetPadded(false)
	window.Resize(fyne.NewSize(400, 200))
	return window.Canvas()
}

// drawn returns the pieces of text that a widget paints, separated by "|".
func drawn(widget fyne.Widget) string {
	renderer := test.WidgetRenderer(widget).(*paintRenderer)
	var texts []string
	for _, object := range renderer.Objects() {
		if text := renderer.TextOf(object); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "|")
}

func press(control fyne.Focusable, keys ...fyne.KeyName) {
	for _, key := range keys {
		control.TypedKey(&fyne.KeyEvent{Name: key})
	}
}

// forwardedKeys collects the names of the keys that reach the window.
func forwardedKeys(window fyne.Canvas) *strings.Builder {
	names := new(strings.Builder)
	window.SetOnTypedKey(func(key *fyne.KeyEvent) { names.WriteString(string(key.Name) + " ") })
	return names
}

func clickAt(x, y float32) *desktop.MouseEvent {
	return &desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(x, y)}, Button: desktop.MouseButtonPrimary}
}

// blank returns an empty object with a minimum size.
func blank(width, height float32) *Canvas {
	return NewCanvas(fyne.NewSize(width, height), func(*Painter) {})
}

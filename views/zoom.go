package views

import (
	"fmt"
	"math"
	"os"
	"strconv"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"

	"mcploupe/app/workspace"
)

// The window is this much higher than its content: in Fyne's units for the menu, and in pixels for the title.
const menuBarHeight, titleBarHeight = 28, 40

// scaling is the scale that Fyne gets as the user's setting. Fyne multiplies it by the screen's own.
type scaling struct {
	// base is what the user has set for Fyne, and zoom the window's own factor.
	base, zoom float32
	// limit is the most at which the smallest window fits on the screen.
	limit float32
	// screen is the pixels that a window can have.
	screen fyne.Size
}

func newScaling(base float32) *scaling {
	return &scaling{base: base, zoom: 1, limit: math.MaxFloat32, screen: fyne.NewSquareSize(maxWindowSide)}
}

// takeUserScale returns FYNE_SCALE, or else Fyne's setting. It removes the variable, which would override the zoom.
func takeUserScale(settings fyne.Settings) float32 {
	const variable = "FYNE_SCALE"
	text := os.Getenv(variable)
	_ = os.Unsetenv(variable) // at worst the zoom has no effect
	if scale, err := strconv.ParseFloat(text, 32); err == nil && scale > 0 {
		return float32(scale)
	}
	if text != "auto" && settings.Scale() > 0 {
		return settings.Scale()
	}
	return 1
}

func (s *scaling) value() float32 { return min(s.base*s.zoom, s.limit) }

// measureScreen needs a window that shows, since only that has the screen's scale.
func (s *scaling) measureScreen(native fyne.Window) {
	if monitor := glfw.GetPrimaryMonitor(); monitor != nil {
		_, _, width, height := monitor.GetWorkarea()
		s.setScreen(fyne.NewSize(float32(width), float32(height-titleBarHeight)), native.Canvas().Scale())
	}
}

// setScreen sets the limit. Shown is the scale of the canvas at the current value.
func (s *scaling) setScreen(screen fyne.Size, shown float32) {
	fitting := min(screen.Width/minWindowSize.Width, screen.Height/(minWindowSize.Height+menuBarHeight))
	tenths := float32(math.Floor(float64(fitting) * 10)) // Fyne rounds a scale to tenths
	s.limit = max(1, tenths/10) * s.value() / shown
	s.screen = screen
}

// apply redraws the window at the current value. The window keeps its pixels, as far as its content and the screen allow.
func (s *scaling) apply(toolkit fyne.App, native fyne.Window) {
	canvas := native.Canvas()
	pixels := fyne.NewSize(canvas.Size().Width*canvas.Scale(), canvas.Size().Height*canvas.Scale())
	toolkit.Settings().SetTheme(toolkit.Settings().Theme()) // Fyne reads the scale again when a setting changes
	wanted := pixels.Min(s.screen)
	size := fyne.NewSize(wanted.Width/canvas.Scale(), wanted.Height/canvas.Scale())
	native.Resize(size.Max(minWindowSize))
	outgrown := size.Width < minWindowSize.Width || size.Height < minWindowSize.Height
	if outgrown || wanted != pixels {
		native.CenterOnScreen()
	}
}

func (w *window) zoomIn() {
	if w.scale.value() >= w.scale.limit {
		w.app.UI.Announce("Larger text would not fit on this screen")
		return
	}
	w.setZoom(w.app.Saved.Layout.Zoom.Larger())
}

// zoomOut starts from what is shown, which the screen may have limited.
func (w *window) zoomOut() {
	zoom := w.app.Saved.Layout.Zoom.Smaller()
	for w.scale.base*zoom.Factor() >= w.scale.limit && zoom != zoom.Smaller() {
		zoom = zoom.Smaller()
	}
	w.setZoom(zoom)
}

func (w *window) setZoom(zoom workspace.Zoom) {
	w.app.Saved.Layout.Zoom = zoom
	w.app.Saved.SaveLayout()
	w.scale.zoom = zoom.Factor()
	w.scale.apply(w.toolkit, w.native)
	w.app.UI.Announce(fmt.Sprintf("Text size %.0f%%", 100*w.scale.value()/w.scale.base))
}

package views

import (
	"time"
	_ "unsafe" // for go:linkname

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"
)

// cacheLife is how long Fyne keeps a texture that is not drawn. It has no setter, and no single value works:
// at the default of a minute a busy log holds over a gigabyte, and under 10 s an idle window walks all its
// widgets 60 times a second. In make bench, the burst and capture rows need the short life for their
// peak memory, and the idle row needs the long one.
//
//go:linkname cacheLife fyne.io/fyne/v2/internal/cache.ValidDuration
var cacheLife time.Duration

const (
	busyCacheLife = 2 * time.Second
	// idleCacheLife makes Fyne walk its widgets once a second, before what was last drawn expires.
	idleCacheLife = 11 * time.Second
	// idleAfter is how long after its last frame the window counts as idle.
	idleAfter = 200 * time.Millisecond
)

// pacer sets cacheLife: short while the window draws, and long while it is idle.
type pacer struct {
	post func(func())
	idle *time.Timer
}

// drawing is called before each frame.
func (p *pacer) drawing() {
	cacheLife = busyCacheLife
	if p.idle == nil {
		p.idle = time.AfterFunc(idleAfter, func() {
			p.post(func() { cacheLife = idleCacheLife })
		})
	}
	p.idle.Reset(idleAfter)
}

// stillToolkit turns animations off, since a blinking caret would redraw the whole window
// all the time. The idle row of make bench needs it.
// It also has a scale of its own, so that zooming leaves the user's Fyne settings alone.
type stillToolkit struct {
	fyne.App
	scale *scaling
}

type stillSettings struct {
	fyne.Settings
	scale *scaling
}

func (t stillToolkit) Settings() fyne.Settings { return stillSettings{t.App.Settings(), t.scale} }
func (s stillSettings) Scale() float32         { return s.scale.value() }
func (stillSettings) ShowAnimations() bool     { return false }

// showEmpty opens a window that has no content yet.
func showEmpty(toolkit stillToolkit, native fyne.Window) {
	// Fyne uses neither buffer, yet clears one in every frame.
	glfw.WindowHint(glfw.DepthBits, 0)
	glfw.WindowHint(glfw.StencilBits, 0)
	size := native.Canvas().Size()
	native.SetContent(new(fyne.Container))
	native.Resize(size)
	native.Show()

	// The saved size may be from a larger screen. The scale is known only once the window shows.
	scale := toolkit.scale
	wanted := scale.value()
	scale.measureScreen(native)
	fitToScreen(native, int(scale.screen.Width), int(scale.screen.Height))
	if scale.value() < wanted {
		// Fyne takes a new scale only once it runs.
		toolkit.Lifecycle().SetOnStarted(func() { scale.apply(toolkit, native) })
	}
}

// fitToScreen shrinks a window that is larger than a screen of the given pixels.
func fitToScreen(native fyne.Window, width, height int) {
	canvas := native.Canvas()
	screen := fyne.NewSize(float32(width)/canvas.Scale(), float32(height)/canvas.Scale())
	fitted := canvas.Size().Min(screen).Max(minWindowSize)
	if fitted != canvas.Size() {
		native.Resize(fitted)
	}
}

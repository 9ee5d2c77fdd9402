package views

import (
	"time"
	_ "unsafe" // for go:linkname

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"
)

// cacheLife is how long Fyne keeps a texture that is not drawn. It has no setter, and no one value will do:
// at its default of a minute a busy log holds over a gigabyte, and under 10 s an idle window walks all
// its widgets 60 times a second.
//
//go:linkname cacheLife fyne.io/fyne/v2/internal/cache.ValidDuration
var cacheLife time.Duration

const (
	busyCacheLife = 2 * time.Second
	// idleCacheLife has the widgets walked once a second, before what was last drawn expires.
	idleCacheLife = 11 * time.Second
)

// pacer gives Fyne's cache the life that suits the moment.
type pacer struct {
	post func(func())
	idle *time.Timer
}

// drawing is called before each frame.
func (p *pacer) drawing() {
	const idleAfter = 200 * time.Millisecond
	if cacheLife = busyCacheLife; p.idle == nil {
		p.idle = time.AfterFunc(idleAfter, func() { p.post(func() { cacheLife = idleCacheLife }) })
	}
	p.idle.Reset(idleAfter)
}

// stillToolkit has no animations. A blinking cursor would have the whole window drawn all the time.
type stillToolkit struct{ fyne.App }

type stillSettings struct{ fyne.Settings }

func (t stillToolkit) Settings() fyne.Settings { return stillSettings{t.App.Settings()} }
func (stillSettings) ShowAnimations() bool     { return false }

// showEmpty opens a window that has no content yet.
func showEmpty(native fyne.Window) {
	// Fyne uses neither buffer, yet clears one in every frame.
	glfw.WindowHint(glfw.DepthBits, 0)
	glfw.WindowHint(glfw.StencilBits, 0)
	size := native.Canvas().Size()
	native.SetContent(new(fyne.Container))
	native.Resize(size)
	native.Show()
}

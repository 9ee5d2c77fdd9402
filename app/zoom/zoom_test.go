package zoom

import (
	"image"
	"image/color"
	"testing"

	"mcploupe/internal/dev/mcptest"
)

func TestZoomKeepsItsPointAndPanStopsAtTheEdges(t *testing.T) {
	view := New(image.Pt(400, 200))
	view.Resize(Point{100, 100})
	mcptest.Equal(t, "fitted scale", view.Scale(), 0.25)
	mcptest.Equal(t, "fitted origin", view.origin, Point{0, 25})
	view.SetScale(1, Point{75, 50})
	mcptest.Equal(t, "origin at 100%", view.origin, Point{-225, -50})
	view.Pan(Point{-1000, 1000})
	mcptest.Equal(t, "origin after a long drag", view.origin, Point{-300, 0})
	view.Resize(Point{200, 200})
	mcptest.Equal(t, "scale after a resize", view.Scale(), 1.0)
	view.Fit()
	mcptest.Equal(t, "scale after Fit", view.Scale(), 0.5)
}

func TestHugeZoomDrawsOnlyTheViewportFromTheFullImage(t *testing.T) {
	red := color.RGBA{R: 255, A: 255}
	full := image.NewRGBA(image.Rect(0, 0, 1000, 1000))
	full.Set(999, 999, red)
	view := New(full.Rect.Size())
	view.Resize(Point{100, 100})
	view.SetScale(1e9, Point{100, 100})
	mcptest.Equal(t, "scale", view.Scale(), MaxScale)
	picture := image.NewRGBA(image.Rect(0, 0, 100, 100))
	mcptest.WithinBudget(t, 1<<20, func() { view.Draw(picture, image.NewRGBA(image.Rect(0, 0, 10, 10)), full) })
	mcptest.Equal(t, "the last pixel's corner", picture.RGBAAt(100-MaxScale, 100-MaxScale), red)
	mcptest.Equal(t, "beside it", picture.RGBAAt(99-MaxScale, 99), color.RGBA{})
}

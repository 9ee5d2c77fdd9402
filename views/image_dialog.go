package views

import (
	"fmt"

	"mcploupe/app/output"
	"mcploupe/app/ui"
	"mcploupe/views/widget"
)

// showImage opens a block's image over the whole window, to zoom and pan.
func (w *window) showImage(block output.Block) {
	percent := widget.NewLabel().FitText()
	picture := widget.NewImageView(block.Image, block.ImageSize, func(scale float64) {
		percent.Set(widget.Styled(fmt.Sprintf("Zoom %.0f%%", 100*scale), widget.Secondary))
	})
	ui.Background(w.app.UI, block.FullImage, picture.SetFull)

	var dialog *widget.Dialog
	closeDialog := func() { w.dismiss(dialog) }
	buttons := widget.Row(widget.Gap,
		widget.NewButton("Fit", widget.Plain, picture.Fit).WithTip("Show the whole image (0)"),
		widget.NewButton("100%", widget.Plain, picture.ActualSize).WithTip("Show the image at its own size (1)"),
		widget.NewButton("Zoom out", widget.Plain, picture.ZoomOut).WithTip("Zoom out (-, or the wheel)"),
		widget.NewButton("Zoom in", widget.Plain, picture.ZoomIn).WithTip("Zoom in (+, or the wheel)"),
		widget.Grow(label("Drag or use the arrow keys to pan", widget.Small)),
		widget.NewButton("Close", widget.Plain, closeDialog).WithHint("Esc"),
	)
	header := widget.Row(widget.Gap, widget.Grow(label(block.Label, widget.Strong)), percent)
	dialog = widget.NewFullDialog(header, picture, buttons)
	dialog.OnSubmit = closeDialog
	w.open(dialog)
	w.focus(picture)
}

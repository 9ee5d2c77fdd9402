package views

import (
	"cmp"
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"mcploupe/app/output"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

var maxImageSize = fyne.NewSize(340, 300)

// blocks lays out a result's content. A single text block gets the whole pane.
func (v *resultView) blocks(blocks []output.Block) fyne.CanvasObject {
	if len(blocks) == 1 && blocks[0].Text != nil {
		return v.singleText(blocks[0])
	}
	column := widget.Column(12)
	for _, block := range blocks[:min(len(blocks), output.MaxShown)] {
		column.Add(v.block(block))
	}
	if extra := len(blocks) - output.MaxShown; extra > 0 {
		column.Add(label("The Raw tab has "+human.Count(extra, "more block")+".", widget.Secondary))
	}
	return widget.Scroll(widget.Pad(4, 12, column))
}

func (v *resultView) singleText(block output.Block) fyne.CanvasObject {
	viewer := widget.NewViewer(widget.Code)
	header := v.blockHeader(block, func(formatted bool) {
		if formatted {
			viewer.SetDocument(block.Tree)
		} else {
			viewer.SetDocument(block.Text)
		}
	})
	return widget.Column(0, widget.Pad(4, 12, header), widget.Grow(viewer.View))
}

func (v *resultView) block(block output.Block) fyne.CanvasObject {
	body := widget.Slot()
	header := v.blockHeader(block, func(formatted bool) { widget.SetObjects(body, blockContent(block, formatted)) })
	return widget.Column(2, header, body)
}

func blockContent(block output.Block, formatted bool) fyne.CanvasObject {
	switch {
	case formatted:
		return widget.Excerpt(block.Tree, widget.Code)
	case block.Text != nil:
		return widget.Excerpt(block.Text, widget.Code)
	case block.Image != nil:
		return widget.Row(0, thumbnail(block.Image))
	}
	return widget.NewText(block.Remark, widget.Secondary)
}

func thumbnail(source image.Image) fyne.CanvasObject {
	width, height := float32(source.Bounds().Dx()), float32(source.Bounds().Dy())
	scale := min(1, maxImageSize.Width/width, maxImageSize.Height/height)
	picture := canvas.NewImageFromImage(source)
	picture.SetMinSize(fyne.NewSize(width*scale, height*scale))
	return picture
}

// blockHeader says what a block is, and has its buttons.
// It calls show at once, and again when the user switches JSON text between formatted and as sent.
func (v *resultView) blockHeader(block output.Block, show func(formatted bool)) fyne.CanvasObject {
	header := widget.Row(widget.Gap, widget.Grow(label(block.Label, widget.Small)))
	isJSON := block.Tree != nil
	show(isJSON)
	if isJSON {
		format := widget.NewButton("Format JSON", widget.Chip, nil).WithTip("Switch between formatted JSON and the text as sent")
		format.On = true
		format.OnTapped = func() {
			format.Set(format.Text, !format.On)
			show(format.On)
		}
		header.Add(format)
	}
	if readLink := v.readLink; block.Link != "" && readLink != nil {
		header.Add(widget.NewButton("Read", widget.Link, func() { readLink(block.Link) }).WithTip("Read the linked resource"))
	}
	if block.Text != nil {
		header.Add(widget.NewButton("Copy", widget.Link, func() { widget.Copy(cmp.Or(block.Link, string(block.Text.Text))) }))
	}
	if block.Data != nil {
		header.Add(widget.NewButton("Save…", widget.Link, func() { v.page.w.saveBytes("content"+block.Extension, block.Data) }))
	}
	return header
}

package views

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"mcploupe/app/output"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// maxBlocks is how many blocks of one result get a place of their own.
const maxBlocks = 50

// blocks lays out a result's content. A lone text has the whole pane.
func (v *resultView) blocks(blocks []output.Block) fyne.CanvasObject {
	if len(blocks) == 1 && blocks[0].Text != nil {
		viewer := widget.NewViewer(widget.Code)
		head := v.blockHead(blocks[0], func(tree bool) {
			if viewer.SetDocument(blocks[0].Text); tree {
				viewer.SetDocument(blocks[0].Tree)
			}
		})
		return widget.Column(0, widget.Pad(4, 12, head), widget.Grow(viewer.View))
	}
	column := widget.Column(12)
	for _, block := range blocks[:min(len(blocks), maxBlocks)] {
		column.Add(v.block(block))
	}
	if extra := len(blocks) - maxBlocks; extra > 0 {
		column.Add(widget.NewLabel(widget.Styled("The Raw tab has "+human.Count(extra, "more block")+".", widget.Secondary)))
	}
	return widget.Scroll(widget.Pad(4, 12, column))
}

func (v *resultView) block(block output.Block) fyne.CanvasObject {
	body := widget.Slot()
	head := v.blockHead(block, func(tree bool) {
		switch {
		case tree:
			widget.SetObjects(body, widget.Excerpt(block.Tree, widget.Code))
		case block.Text != nil:
			widget.SetObjects(body, widget.Excerpt(block.Text, widget.Code))
		case block.Image != nil:
			picture := canvas.NewImageFromImage(block.Image)
			size := fyne.NewSize(float32(block.Image.Bounds().Dx()), float32(block.Image.Bounds().Dy()))
			scale := min(1, 340/size.Width, 300/size.Height)
			picture.SetMinSize(fyne.NewSize(size.Width*scale, size.Height*scale))
			widget.SetObjects(body, widget.Row(0, picture))
		default:
			widget.SetObjects(body, widget.NewText(block.Remark, widget.Secondary))
		}
	})
	return widget.Column(2, head, body)
}

// blockHead says what a block is, and offers what can be done with it. It calls
// show at once, and whenever the user goes between the text and its tree.
func (v *resultView) blockHead(block output.Block, show func(tree bool)) fyne.CanvasObject {
	head := widget.Row(widget.Gap, widget.Grow(widget.NewLabel(widget.Styled(block.Label, widget.Small))))
	if show(block.Tree != nil); block.Tree != nil {
		tree := widget.NewButton("As a tree", widget.Chip, nil)
		tree.On, tree.OnTapped = true, func() {
			tree.Set(tree.Text, !tree.On)
			show(tree.On)
		}
		head.Add(tree)
	}
	if readLink := v.readLink; block.Link != "" && readLink != nil {
		head.Add(widget.NewButton("Read", widget.Link, func() { readLink(block.Link) }))
	}
	if block.Text != nil {
		head.Add(widget.NewButton("Copy", widget.Link, func() { widget.Copy(cmp.Or(block.Link, string(block.Text.Text))) }))
	}
	if block.Data != nil {
		head.Add(widget.NewButton("Save…", widget.Link, func() { v.page.w.saveBytes("content"+block.Extension, block.Data) }))
	}
	return head
}

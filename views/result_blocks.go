package views

import (
	"cmp"

	"fyne.io/fyne/v2"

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
	if block.Markdown != nil {
		return v.singleMarkdown(block)
	}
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

func (v *resultView) singleMarkdown(block output.Block) fyne.CanvasObject {
	text := widget.NewMarkdownView(widget.Code, v.page.w.showLink)
	text.Set(block.Text, block.Markdown)
	return widget.Column(0, widget.Pad(4, 12, v.headerWith(block, text.Switch)), widget.Grow(text.View))
}

func (v *resultView) block(block output.Block) fyne.CanvasObject {
	body := widget.Slot()
	header := v.blockHeader(block, func(formatted bool) { widget.SetObjects(body, v.blockContent(block, formatted)) })
	return widget.Column(2, header, body)
}

func (v *resultView) blockContent(block output.Block, formatted bool) fyne.CanvasObject {
	switch {
	case formatted && block.Markdown != nil:
		return widget.MarkdownExcerpt(block.Markdown, v.page.w.showLink)
	case formatted:
		return widget.Excerpt(block.Tree, widget.Code)
	case block.Text != nil:
		return widget.Excerpt(block.Text, widget.Code)
	case block.Image != nil:
		return widget.Row(0, widget.NewThumbnail(block.Image, maxImageSize, func() { v.page.w.showImage(block) }))
	}
	return widget.NewText(block.Remark, widget.Secondary)
}

// blockHeader says what a block is, and has its buttons.
// It calls show at once, and again when the user switches JSON or Markdown between formatted and as sent.
func (v *resultView) blockHeader(block output.Block, show func(formatted bool)) fyne.CanvasObject {
	show(block.Tree != nil || block.Markdown != nil)
	var format *widget.Button
	if block.Markdown != nil {
		format = widget.NewMarkdownSwitch(show)
	} else if block.Tree != nil {
		format = widget.NewButton("Format JSON", widget.Chip, nil).WithTip("Switch between formatted JSON and the text as sent")
		format.On = true
		format.OnTapped = func() {
			format.Set(format.Text, !format.On)
			show(format.On)
		}
	}
	return v.headerWith(block, format)
}

// headerWith takes the button that switches the block's format, which may be nil.
func (v *resultView) headerWith(block output.Block, format *widget.Button) fyne.CanvasObject {
	header := widget.Row(widget.Gap, widget.Grow(label(block.Label, widget.Small)))
	if format != nil {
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
	if block.Text != nil && block.Remark != "" {
		return widget.Column(2, header, widget.NewText(block.Remark, noteStyle))
	}
	return header
}

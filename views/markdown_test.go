package views

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"strconv"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"mcploupe/app/catalog"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/dev/mcptest"
	"mcploupe/views/widget"
)

// receives has the test server answer with blocks of content.
func (u *user) receives(blocks string) {
	u.jump("write")
	reply := `{"jsonrpc":"2.0","id":$ID,"result":{"content":[` + blocks + `]}}`
	u.page().client.Catalogs.Tools.Selected.Form().SetJSON(`{"lines":[` + strconv.Quote(reply) + `]}`)
	u.ctrl(fyne.KeyReturn)
}

func TestAResultInMarkdownIsRenderedWithASwitchToItsSource(t *testing.T) {
	u := connected(t, mcptest.Behaviour{})
	for _, blocks := range []string{
		`{"type":"text","text":"# Report\n\n**All** good"}`,
		`{"type":"text","text":"plain"},{"type":"text","text":"# Report\n\n**All** good"}`,
	} {
		u.receives(blocks)
		u.sees("Report All good")
		u.press("Markdown")
		u.sees("# Report **All** good")
	}
}

func TestOnlyAWebLinkCanBeOpened(t *testing.T) {
	u := newUser(t)
	u.showLink("https://a.example/page")
	u.sees("https://a.example/page", "Open in browser")
	u.showLink("file:///notes")
	u.sees("file:///notes", "Only http and https")
}

func TestADescriptionGetsTheSwitchOnlyIfItIsMarkdown(t *testing.T) {
	u := newUser(t)
	header := newItemHeader(secret.Set{}, u.showLink)
	u.native.SetContent(widget.Column(0, header.view))
	describe := func(description string) {
		header.item = new(catalog.Item)
		header.item.Description = description
		header.refreshDescription()
	}
	describe("Reads a `path`, <b>**now**</b>")
	u.sees("Reads a path , <b> now </b>")
	u.press("Markdown")
	u.sees("Reads a `path`")
	describe("Reads a path")
	mcptest.Equal(t, "plain text", strings.TrimSpace(u.screen()), "Reads a path")
}

func TestEnterOnAThumbnailZooms(t *testing.T) {
	var data bytes.Buffer
	if err := png.Encode(&data, image.NewGray(image.Rect(0, 0, 40, 30))); err != nil {
		t.Fatal(err)
	}
	u := connected(t, mcptest.Behaviour{})
	u.receives(`{"type":"image","mimeType":"image/png","data":"` + base64.StdEncoding.EncodeToString(data.Bytes()) + `"}`)
	u.sees("40×30")
	widget.Walk(u.top(), func(object fyne.CanvasObject) bool {
		thumbnail, found := object.(*widget.Thumbnail)
		if found {
			u.focus(thumbnail)
		}
		return found
	})
	u.key(fyne.KeyReturn)
	u.write("1++")
	u.sees("Zoom 200%")
	u.press("Zoom out")
	u.sees("Zoom 141%")
	u.press("100%")
	u.sees("Zoom 100%")
	u.key(fyne.KeyEscape)
	mcptest.Equal(t, "open dialogs", len(u.dialogs), 0)
}

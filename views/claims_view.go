package views

import (
	"fyne.io/fyne/v2"

	"mcploupe/app/connection"
	"mcploupe/app/document"
	"mcploupe/views/widget"
)

// claimsView shows a JWT's header and claims.
type claimsView struct {
	view             fyne.CanvasObject
	summary, warning *widget.Text
	viewer           *widget.Viewer
	shown            string
}

func newClaimsView() *claimsView {
	c := &claimsView{summary: paragraph(""), warning: paragraph(""), viewer: widget.NewViewer(widget.Code)}
	notes := widget.Pad(8, 12, widget.Column(4, c.warning, c.summary))
	c.view = widget.Column(0, notes, widget.Grow(c.viewer.View))
	return c
}

func (c *claimsView) show(claims connection.Claims) {
	c.summary.Set(claims.Summary, widget.Muted)
	c.warning.Set(claims.Warning, widget.Warning)
	widget.SetVisible(c.warning, claims.Warning != "")
	if claims.JSON != c.shown {
		c.shown = claims.JSON
		c.viewer.SetDocument(document.JSON([]byte(claims.JSON)))
	}
}

package views

import (
	"strings"

	"fyne.io/fyne/v2"

	"mcploupe/app/catalog"
	"mcploupe/app/cost"
	"mcploupe/app/listing"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/secret"
	"mcploupe/views/widget"
)

const (
	shortDescription = 260
	// longDescription limits even an expanded description, because the header does not scroll.
	longDescription = 4 * shortDescription
)

// itemHeader is an item's name, badges, URI and description.
type itemHeader struct {
	view    fyne.CanvasObject
	secrets secret.Set
	item    *catalog.Item

	name, badges            *widget.Label
	uri, description, fault *widget.Text
	more                    *widget.Button
	expanded                bool
}

func newItemHeader(secrets secret.Set) *itemHeader {
	h := &itemHeader{
		secrets:     secrets,
		name:        widget.NewLabel(),
		badges:      widget.NewLabel(),
		uri:         widget.NewText("", widget.Code),
		description: widget.NewText("", widget.Secondary),
		fault:       paragraph(""),
	}
	h.more = widget.NewButton("", widget.Link, func() {
		h.expanded = !h.expanded
		h.refreshDescription()
	})
	topMargin := widget.WithMinSize(0, 4, widget.Slot())
	h.view = widget.Pad(0, 12, widget.Column(2, topMargin, h.name, h.badges, h.uri, h.description, widget.Row(0, h.more), h.fault))
	return h
}

func (h *itemHeader) show(item *catalog.Item) {
	h.item = item
	h.name.Set(widget.Styled(item.Label(), widget.Heading), widget.Styled(cost.Format(item.Tokens), widget.Small))
	badges := badgesOf(item)
	h.badges.Set(badges...)
	widget.SetVisible(h.badges, len(badges) > 0)
	h.uri.Set(h.secrets.Text(shownURI(item)), widget.Foreground)
	h.refreshDescription()
	h.fault.Set(item.Fault, widget.Warning)
}

func badgesOf(item *catalog.Item) []widget.Span {
	var spans []widget.Span
	for _, badge := range item.Badges {
		color := widget.Foreground
		if badge == listing.Destructive {
			color = widget.Warning
		}
		spans = append(spans, widget.Badge(human.Line(badge, 40), color))
	}
	if title := human.Line(item.Title, 200); title != "" && title != item.Label() {
		spans = append(spans, widget.Styled(title, widget.Style{}))
	}
	return spans
}

// shownURI fills in a template as soon as it has values.
func shownURI(item *catalog.Item) string {
	if !item.IsResource() {
		return ""
	}
	if filled, err := item.URI(); err == nil && item.Form().Filled() {
		return filled
	}
	return item.Key
}

func (h *itemHeader) refreshDescription() {
	full := strings.TrimSpace(h.secrets.Text(human.Cut(h.item.Description, longDescription)))
	if h.expanded {
		h.description.Set(full, widget.Muted)
		h.more.Set("Less", false)
	} else {
		h.description.Set(human.Line(full, shortDescription), widget.Muted)
		h.more.Set("More", false)
	}
	widget.SetVisible(h.more, len(full) > shortDescription || strings.Contains(full, "\n"))
}

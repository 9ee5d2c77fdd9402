package views

import (
	"strings"

	"fyne.io/fyne/v2"

	"mcploupe/app/apps"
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
	// shortRows keeps a description from crowding out the form in a narrow pane.
	shortRows = 4
	// A description in Markdown scrolls within these numbers of rows.
	shortMarkdownRows = 4
	longMarkdownRows  = 7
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
	// long says that the description is too long to show whole at any width.
	long bool

	// markdown takes the place of description if that has Markdown in it. It was built from described.
	markdown  *widget.MarkdownView
	described descriptionState
}

type descriptionState struct {
	text     string
	expanded bool
}

func newItemHeader(secrets secret.Set, onLink func(string)) *itemHeader {
	h := &itemHeader{
		secrets:     secrets,
		name:        widget.NewLabel(),
		badges:      widget.NewLabel(),
		uri:         widget.NewText("", widget.Code),
		description: widget.NewText("", widget.Secondary),
		fault:       paragraph(""),
		markdown:    widget.NewMarkdownView(widget.Secondary, onLink),
	}
	h.more = widget.NewButton("", widget.Link, func() {
		h.expanded = !h.expanded
		h.refreshDescription()
	})
	topMargin := widget.WithMinSize(0, 4, widget.Slot())
	h.markdown.View.Hide()
	h.more.Hide()
	buttons := widget.Row(widget.Gap, h.more, h.markdown.Switch)
	column := widget.Column(2, topMargin, h.name, h.badges, h.uri, h.description, h.markdown.View, buttons, h.fault)
	h.view = widget.Pad(0, 12, column)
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
	if apps.HasView(item) {
		spans = append(spans, widget.Badge("app", widget.Foreground))
	}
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
	state := descriptionState{h.item.Description, h.expanded}
	if state == h.described {
		return
	}
	h.described = state
	full := strings.TrimSpace(h.secrets.Text(human.Cut(state.text, longDescription)))
	var remark string
	if h.expanded {
		remark = setMarkdown(h.markdown, strings.TrimSpace(h.secrets.Text(state.text)))
		h.markdown.FitRows(longMarkdownRows)
		h.description.LimitRows(0, h.refreshMore)
		h.more.Set("Less", false)
	} else {
		// Only the start is parsed, so that selecting an item stays quick.
		remark = setMarkdown(h.markdown, full)
		h.markdown.FitRows(shortMarkdownRows)
		h.description.LimitRows(shortRows, h.refreshMore)
		h.more.Set("More", false)
	}
	isMarkdown := h.markdown.Switch.Visible() || remark != ""
	switch {
	case isMarkdown:
		h.description.Set(remark, widget.Warning)
	case h.expanded:
		h.description.Set(full, widget.Muted)
	default:
		h.description.Set(human.Line(full, shortDescription), widget.Muted)
	}
	widget.SetVisible(h.markdown.View, isMarkdown)
	h.long = len(full) > shortDescription || strings.Contains(full, "\n")
	h.refreshMore()
}

func (h *itemHeader) refreshMore() {
	cut := h.description.Visible() && h.description.IsCut()
	widget.SetVisible(h.more, h.long || h.expanded || cut)
}

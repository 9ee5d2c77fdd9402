package apphost

import (
	"cmp"
	"slices"

	"mcploupe/internal/base/rawjson"
)

type (
	theme       string
	displayMode string
)

const (
	light theme = "light"
	dark  theme = "dark"

	inline displayMode = "inline"

	// maxInlineHeight is in CSS pixels.
	maxInlineHeight = 4000
)

var displayModes = []displayMode{inline, "fullscreen", "pip"}

// display is how the page shows the view. In a change, a zero field stays as it is.
type display struct {
	Theme  theme       `json:"theme"`
	Mode   displayMode `json:"mode"`
	Width  int         `json:"width"`
	Height int         `json:"height"`
}

// hostContext is the specification's HostContext.
type hostContext struct {
	Theme      theme         `json:"theme,omitzero"`
	Mode       displayMode   `json:"displayMode,omitzero"`
	Dimensions dimensions    `json:"containerDimensions,omitzero"`
	Modes      []displayMode `json:"availableDisplayModes,omitzero"`
	Platform   string        `json:"platform,omitzero"`
}

type dimensions struct {
	Width     int `json:"width,omitzero"`
	Height    int `json:"height,omitzero"`
	MaxHeight int `json:"maxHeight,omitzero"`
}

func (d display) dimensions() dimensions {
	if d.Mode == inline {
		return dimensions{Width: d.Width, MaxHeight: maxInlineHeight}
	}
	return dimensions{Width: d.Width, Height: d.Height}
}

func (h *Host) changeDisplay(change display) {
	if change.Theme == light || change.Theme == dark {
		h.display.Theme = change.Theme
	}
	if h.view != nil && slices.Contains(h.view.modes, change.Mode) {
		h.display.Mode = change.Mode
	}
	h.display.Width = cmp.Or(change.Width, h.display.Width)
	h.display.Height = cmp.Or(change.Height, h.display.Height)
	h.sendDisplayChanges()
	h.publish()
}

// sendDisplayChanges tells the view what differs from what it last heard.
func (h *Host) sendDisplayChanges() {
	v := h.view
	if v == nil || !v.initialized {
		return
	}
	var changed hostContext
	if h.display.Theme != v.display.Theme {
		changed.Theme = h.display.Theme
	}
	if h.display.Mode != v.display.Mode {
		changed.Mode = h.display.Mode
	}
	if h.display.dimensions() != v.display.dimensions() {
		changed.Dimensions = h.display.dimensions()
	}
	v.display = h.display
	if params := rawjson.MustEncode(changed); !rawjson.Equal(params, emptyObject) {
		h.notify(v, notifyContextChanged, params)
	}
}

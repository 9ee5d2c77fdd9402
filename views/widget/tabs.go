package widget

import (
	"slices"

	"fyne.io/fyne/v2"
)

// Tab is a name, with an optional count or symbol after it.
type Tab struct {
	Name, Note string
}

// Tabs is a strip of names, of which one is chosen. Its owner shows what goes with it.
type Tabs struct {
	focusable
	// Wanted is the name last chosen. It is kept even while no tab has that name.
	Wanted   string
	tabs     []Tab
	onChosen func()
}

const (
	tabPadding = 11
	// minTabPadding is what is left of the padding in a crowded strip.
	minTabPadding = 5
	tabsHeight    = 32
)

// NewTabs returns a strip that calls chosen when the user changes the tab.
func NewTabs(chosen func(), names ...string) *Tabs {
	tabs := &Tabs{onChosen: chosen}
	tabs.extend(tabs)
	tabs.SetNames(names...)
	return tabs
}

// With returns the strip with a control at its right end, above the same line.
func (t *Tabs) With(control fyne.CanvasObject) fyne.CanvasObject {
	end := Column(0, Grow(Pad(0, 12, Row(0, control))), Separator())
	return Row(0, Grow(t), WithMinSize(0, tabsHeight, end))
}

// Set replaces the tabs.
func (t *Tabs) Set(tabs ...Tab) {
	if !slices.Equal(tabs, t.tabs) {
		t.tabs = tabs
		t.Refresh()
	}
}

// SetNames replaces the tabs with ones that have no notes.
func (t *Tabs) SetNames(names ...string) {
	tabs := make([]Tab, len(names))
	for i, name := range names {
		tabs[i].Name = name
	}
	t.Set(tabs...)
}

func (t *Tabs) index() int {
	return max(0, slices.IndexFunc(t.tabs, func(tab Tab) bool { return tab.Name == t.Wanted }))
}

// Current returns the name of the chosen tab, or "" if there are none.
func (t *Tabs) Current() string {
	if len(t.tabs) == 0 {
		return ""
	}
	return t.tabs[t.index()].Name
}

// Choose goes to a tab.
func (t *Tabs) Choose(name string) {
	t.Wanted = name
	t.Refresh()
	t.onChosen()
}

func (tab Tab) textWidth() float32 {
	width := Style{}.Width(tab.Name)
	if tab.Note != "" {
		width += spanGap + Style{}.Width(tab.Note)
	}
	return width
}

// fit returns the width of each tab, padding included. If the strip is too narrow,
// the padding shrinks and then the names of the other tabs are cut, so that every tab can be clicked.
func (t *Tabs) fit(available float32) (widths []float32, padding float32) {
	var text float32
	for _, tab := range t.tabs {
		widths = append(widths, tab.textWidth())
		text += tab.textWidth()
	}
	sides := 2 * float32(len(t.tabs))
	padding = tabPadding
	share := float32(1)
	if available > 0 && len(t.tabs) > 1 {
		padding = min(max((available-text)/sides, minTabPadding), tabPadding)
		current := widths[t.index()]
		share = min(max((available-sides*minTabPadding-current)/(text-current), 0), 1)
	}
	for i := range widths {
		if i != t.index() {
			widths[i] *= share
		}
		widths[i] += 2 * padding
	}
	return widths, padding
}

// Tapped implements fyne.Tappable.
func (t *Tabs) Tapped(at *fyne.PointEvent) {
	x := at.Position.X
	widths, _ := t.fit(t.Size().Width)
	for i, tab := range t.tabs {
		x -= widths[i]
		if x < 0 {
			t.Choose(tab.Name)
			return
		}
	}
}

// TypedKey implements fyne.Focusable.
func (t *Tabs) TypedKey(key *fyne.KeyEvent) {
	switch {
	case key.Name == fyne.KeyLeft && len(t.tabs) > 0:
		t.chooseIndex(t.index() + len(t.tabs) - 1)
	case key.Name == fyne.KeyRight && len(t.tabs) > 0:
		t.chooseIndex(t.index() + 1)
	default:
		forwardKey(t, key)
	}
}

// chooseIndex wraps around past the last tab.
func (t *Tabs) chooseIndex(index int) { t.Choose(t.tabs[index%len(t.tabs)].Name) }

// CreateRenderer implements fyne.Widget.
func (t *Tabs) CreateRenderer() fyne.WidgetRenderer { return newPaintRenderer(t) }

func (t *Tabs) minSize() fyne.Size { return fyne.NewSize(0, tabsHeight) }

func (t *Tabs) paint(p *Painter) {
	p.Box(Box{Y: p.Height - 1, Width: p.Width, Height: 1, Fill: Line})
	widths, padding := t.fit(p.Width)
	var x float32
	for i, tab := range t.tabs {
		style := Style{}
		if i == t.index() {
			style.Color = Accent
			p.Box(Box{X: x + padding, Y: p.Height - 2, Width: widths[i] - 2*padding, Height: 2, Fill: Accent})
			if t.focused {
				p.Box(Box{X: x + 3, Y: 4, Width: widths[i] - 6, Height: p.Height - 9, Radius: radius, Stroke: Accent})
			}
		}
		p.Spans(x+padding, x+widths[i], Styled(tab.Name, style), Styled(tab.Note, Secondary))
		x += widths[i]
	}
}

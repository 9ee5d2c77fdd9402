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
	tabsHeight = 32
)

// NewTabs returns a strip that calls chosen when the user changes the tab.
func NewTabs(chosen func(), names ...string) *Tabs {
	tabs := &Tabs{onChosen: chosen}
	tabs.extend(tabs)
	tabs.SetNames(names...)
	return tabs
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

func (tab Tab) width() float32 {
	width := Style{}.Width(tab.Name) + 2*tabPadding
	if tab.Note != "" {
		width += spanGap + Style{}.Width(tab.Note)
	}
	return width
}

// Tapped implements fyne.Tappable.
func (t *Tabs) Tapped(at *fyne.PointEvent) {
	x := at.Position.X
	for _, tab := range t.tabs {
		x -= tab.width()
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
	var x float32
	for i, tab := range t.tabs {
		style := Style{}
		if i == t.index() {
			style.Color = Accent
			p.Box(Box{X: x + tabPadding, Y: p.Height - 2, Width: tab.width() - 2*tabPadding, Height: 2, Fill: Accent})
			if t.focused {
				p.Box(Box{X: x + 3, Y: 4, Width: tab.width() - 6, Height: p.Height - 9, Radius: radius, Stroke: Accent})
			}
		}
		p.Spans(x+tabPadding, p.Width, Styled(tab.Name, style), Styled(tab.Note, Secondary))
		x += tab.width()
	}
}

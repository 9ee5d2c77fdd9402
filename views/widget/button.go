package widget

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// ButtonKind is the kind of a button.
type ButtonKind uint8

// The looks. A Chip shows whether it is On.
const (
	Plain ButtonKind = iota
	Primary
	Link
	Chip
	Check
	// Field looks like an entry, and is as wide as it is made.
	Field
)

// ControlHeight is the height of a button, which matches that of an entry.
const ControlHeight = 28

// Button is a compact button.
type Button struct {
	focusable
	Text string
	// Hint follows the text, more quietly: a shortcut, or a sign such as ▾.
	Hint     string
	Kind     ButtonKind
	On       bool
	OnTapped func()
	// OnStep gets -1 or 1 for the up and down keys.
	OnStep func(int)

	untabbable bool
}

// NewButton returns a button.
func NewButton(text string, look ButtonKind, tapped func()) *Button {
	button := &Button{Text: text, Kind: look, OnTapped: tapped}
	button.extend(button)
	return button
}

// NewMenuButton returns a button that opens a menu, made when it is pressed.
func NewMenuButton(text string, look ButtonKind, items func() []*fyne.MenuItem) *Button {
	button := NewButton(text, look, nil).WithHint("▾")
	button.OnTapped = func() { ShowMenuUnder(button, items()...) }
	return button
}

// WithHint sets the hint.
func (b *Button) WithHint(hint string) *Button {
	b.Hint = hint
	return b
}

// WithTip sets the tooltip.
func (b *Button) WithTip(text string) *Button {
	b.SetTip(text)
	return b
}

// Untabbable keeps Tab from stopping at a minor button between two fields.
func (b *Button) Untabbable() *Button {
	b.untabbable = true
	return b
}

// Disabled is how Fyne is told to pass a control over. The button still takes clicks.
func (b *Button) Disabled() bool { return b.untabbable }

// Set changes the text and whether the button is on.
func (b *Button) Set(text string, on bool) {
	if text != b.Text || on != b.On {
		b.Text, b.On = text, on
		b.Refresh()
	}
}

// FocusGained implements fyne.Focusable.
func (b *Button) FocusGained() {
	b.focusable.FocusGained()
	scrollIntoView(b)
}

// Tapped implements fyne.Tappable.
func (b *Button) Tapped(*fyne.PointEvent) {
	tooltip.hide()
	b.OnTapped()
}

// TypedKey implements fyne.Focusable.
func (b *Button) TypedKey(key *fyne.KeyEvent) {
	step := map[fyne.KeyName]int{fyne.KeyUp: -1, fyne.KeyDown: 1}[key.Name]
	switch {
	case key.Name == fyne.KeySpace || isEnter(key):
		b.OnTapped()
	case step != 0 && b.OnStep != nil:
		b.OnStep(step)
	default:
		passOn(b, key)
	}
}

// CreateRenderer implements fyne.Widget.
func (b *Button) CreateRenderer() fyne.WidgetRenderer { return newPaintRenderer(b) }

func (b *Button) metrics() (text, hint Style, padding, height float32) {
	if hint = Small; len([]rune(b.Hint)) == 1 {
		hint = Style{Mono: true, Color: Muted, Size: 15}
	}
	switch b.Kind {
	case Primary:
		return Style{Color: theme.ColorNameForegroundOnPrimary}, hint.In(theme.ColorNameForegroundOnPrimary), 12, ControlHeight
	case Link:
		return Style{Color: Accent}, hint, 2, 20
	case Check:
		return Style{}, hint, 2, 22
	case Chip:
		if b.On {
			return Small.In(Accent), hint, 9, 20
		}
		return Small, hint, 9, 20
	case Field:
		if !b.On {
			return Secondary, hint, 7, ControlHeight + 2
		}
		return Style{}, hint, 7, ControlHeight + 2
	}
	return Style{}, hint, 12, ControlHeight
}

// sign stands before the text of a chip that is on.
func (b *Button) sign() string {
	if b.Kind == Chip && b.On {
		return "✓"
	}
	return ""
}

// CheckWidth is the room that a check box takes, with the gap after it.
const CheckWidth = 22

// CheckBox draws a box at x that is ticked or empty.
func (p *Painter) CheckBox(x float32, on bool) {
	box := Box{X: x, Y: float32(int(p.Height-15) / 2), Width: 15, Height: 15, Radius: 3, Fill: Inset, Stroke: Muted}
	if !on {
		p.Box(box)
		return
	}
	box.Fill, box.Stroke = theme.ColorNamePrimary, ""
	p.Box(box)
	p.Top-- // the sign sits low in its font
	p.uncut(x+3, "✓", Style{Mono: true, Size: 15, Color: theme.ColorNameForegroundOnPrimary})
	p.Top++
}

var signStyle = Style{Mono: true, Color: Accent}

func (b *Button) least() fyne.Size {
	text, hint, padding, height := b.metrics()
	width := 2*padding + min(text.Width(b.Text), 320)
	if b.Kind == Field {
		width = min(width, 120)
	}
	if b.Hint != "" {
		width += hint.Width(b.Hint) + spanGap
	}
	if b.sign() != "" {
		width += signStyle.Width(b.sign()) + spanGap
	} else if b.Kind == Check {
		width += CheckWidth
	}
	return fyne.NewSize(width, height)
}

func (b *Button) paint(p *Painter) {
	text, hint, padding, _ := b.metrics()
	box := Box{Width: p.Width, Height: p.Height, Radius: radius}
	switch b.Kind {
	case Plain:
		box.Fill = Control
	case Primary:
		box.Fill = theme.ColorNamePrimary
	case Field:
		box.Fill, box.Stroke = Inset, Border
	case Chip:
		if box.Fill, box.Radius = Control, p.Height/2; b.On {
			box.Fill = Selected
		}
	}
	if b.focused {
		box.Stroke = Accent
	}
	p.Box(box)
	if b.hovered {
		box.Fill = theme.ColorNameHover
		p.Box(box)
	}
	end := p.TextRight(p.Width-padding, b.Hint, hint)
	if b.Kind == Check {
		p.CheckBox(padding, b.On)
		padding += CheckWidth
	}
	p.Spans(padding, end+1, Styled(b.sign(), signStyle), Styled(b.Text, text))
}

package widget

import (
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// ButtonKind decides how a button looks.
type ButtonKind uint8

// The kinds of button.
const (
	Plain ButtonKind = iota
	Primary
	Link
	// Chip is a toggle, and Check a check box. Both show whether they are On.
	Chip
	Check
	// Field looks like an entry, and takes the width that its layout gives it.
	Field
)

// ControlHeight is the height of a button, which matches that of an entry.
const ControlHeight = 28

// Button is a compact button.
type Button struct {
	focusable
	Text string
	// Hint follows the text in a muted style: a shortcut, or a symbol such as ▾.
	Hint     string
	Kind     ButtonKind
	On       bool
	OnTapped func()
	// OnStep gets -1 or 1 for the up and down keys.
	OnStep func(int)

	untabbable bool
}

// NewButton returns a button.
func NewButton(text string, kind ButtonKind, tapped func()) *Button {
	button := &Button{Text: text, Kind: kind, OnTapped: tapped}
	button.extend(button)
	return button
}

// NewMenuButton returns a button that opens a menu. It calls items at each press.
func NewMenuButton(text string, kind ButtonKind, items func() []*fyne.MenuItem) *Button {
	button := NewButton(text, kind, nil).WithHint("▾")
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

// Disabled makes Tab skip an untabbable button. The button still takes clicks.
func (b *Button) Disabled() bool { return b.untabbable }

// Set changes the text and whether the button is on.
func (b *Button) Set(text string, on bool) {
	if text != b.Text || on != b.On {
		b.Text = text
		b.On = on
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
	switch {
	case key.Name == fyne.KeySpace || isEnter(key):
		b.OnTapped()
	case key.Name == fyne.KeyUp && b.OnStep != nil:
		b.OnStep(-1)
	case key.Name == fyne.KeyDown && b.OnStep != nil:
		b.OnStep(1)
	default:
		forwardKey(b, key)
	}
}

// CreateRenderer implements fyne.Widget.
func (b *Button) CreateRenderer() fyne.WidgetRenderer { return newPaintRenderer(b) }

// buttonStyle is what a button's kind and state decide.
type buttonStyle struct {
	text, hint      Style
	fill, stroke    Color
	padding, height float32
}

func (b *Button) style() buttonStyle {
	style := buttonStyle{hint: Small, padding: 12, height: ControlHeight}
	if utf8.RuneCountInString(b.Hint) == 1 {
		style.hint = Style{Mono: true, Color: Muted, Size: 15} // a symbol
	}
	switch b.Kind {
	case Plain:
		style.fill = Control
	case Primary:
		style.fill = theme.ColorNamePrimary
		style.text.Color = theme.ColorNameForegroundOnPrimary
		style.hint.Color = theme.ColorNameForegroundOnPrimary
	case Link:
		style.text.Color = Accent
		style.padding, style.height = 2, 20
	case Check:
		style.padding, style.height = 2, 22
	case Chip:
		style.text = Small
		style.fill = Control
		style.padding, style.height = 9, 20
		if b.On {
			style.text.Color = Accent
			style.fill = Selected
		}
	case Field:
		style.fill, style.stroke = Inset, Border
		style.padding, style.height = 7, ControlHeight+2
		if !b.On {
			style.text = Secondary
		}
	}
	return style
}

// checkMark comes before the text of a chip that is on.
func (b *Button) checkMark() string {
	if b.Kind == Chip && b.On {
		return "✓"
	}
	return ""
}

// CheckWidth is the width of a check box, with the gap after it.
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
	p.Top-- // the check mark sits low in its font
	p.drawText(x+3, "✓", Style{Mono: true, Size: 15, Color: theme.ColorNameForegroundOnPrimary})
	p.Top++
}

var checkMarkStyle = Style{Mono: true, Color: Accent}

func (b *Button) minSize() fyne.Size {
	style := b.style()
	width := 2*style.padding + min(style.text.Width(b.Text), 320)
	if b.Kind == Field {
		width = min(width, 120)
	}
	if b.Hint != "" {
		width += style.hint.Width(b.Hint) + spanGap
	}
	if b.checkMark() != "" {
		width += checkMarkStyle.Width(b.checkMark()) + spanGap
	} else if b.Kind == Check {
		width += CheckWidth
	}
	return fyne.NewSize(width, style.height)
}

func (b *Button) paint(p *Painter) {
	style := b.style()
	box := Box{Width: p.Width, Height: p.Height, Radius: radius, Fill: style.fill, Stroke: style.stroke}
	if b.Kind == Chip {
		box.Radius = p.Height / 2
	}
	if b.focused {
		box.Stroke = Accent
	}
	p.Box(box)
	if b.hovered {
		box.Fill = theme.ColorNameHover
		p.Box(box)
	}
	left := style.padding
	right := p.TextRight(p.Width-style.padding, b.Hint, style.hint)
	if b.Kind == Check {
		p.CheckBox(left, b.On)
		left += CheckWidth
	}
	p.Spans(left, right+1, Styled(b.checkMark(), checkMarkStyle), Styled(b.Text, style.text))
}

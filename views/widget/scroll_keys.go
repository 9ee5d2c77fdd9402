package widget

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// ScrollKeys lets the keyboard scroll a Scroll, which cannot take the focus itself. Stack it under the content.
type ScrollKeys struct {
	focusable
	content fyne.CanvasObject
}

// NewScrollKeys returns the keys for the outermost Scroll that content has at the time.
func NewScrollKeys(content fyne.CanvasObject) *ScrollKeys {
	keys := &ScrollKeys{content: content}
	keys.extend(keys)
	return keys
}

func (k *ScrollKeys) scroll() (found *container.Scroll) {
	Walk(k.content, func(object fyne.CanvasObject) bool {
		found, _ = object.(*container.Scroll)
		return found != nil
	})
	return found
}

// Disabled makes Tab skip content that has no Scroll.
func (k *ScrollKeys) Disabled() bool { return k.scroll() == nil }

// TypedKey implements fyne.Focusable.
func (k *ScrollKeys) TypedKey(key *fyne.KeyEvent) {
	scroll := k.scroll()
	if scroll == nil {
		forwardKey(k, key)
		return
	}
	rows := scroller{rowHeight: Code.lineHeight()}
	height := scroll.Content.MinSize().Height
	rows.measure(int(height/rows.rowHeight)+1, scroll.Size().Height)
	step := rows.keyStep(key.Name)
	if step == 0 {
		forwardKey(k, key)
		return
	}
	offset := scroll.Offset.Y + float32(step)*rows.rowHeight
	scroll.ScrollToOffset(fyne.NewPos(0, max(0, min(offset, height-scroll.Size().Height))))
}

// CreateRenderer implements fyne.Widget.
func (k *ScrollKeys) CreateRenderer() fyne.WidgetRenderer { return newPaintRenderer(k) }

func (k *ScrollKeys) minSize() fyne.Size { return fyne.Size{} }

func (k *ScrollKeys) paint(p *Painter) {
	if k.focused {
		p.Box(Box{Width: 2, Height: p.Height, Fill: Accent})
	}
}

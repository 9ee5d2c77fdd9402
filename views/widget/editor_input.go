package widget

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"mcploupe/app/textedit"
)

var (
	plainMotions = map[fyne.KeyName]textedit.Motion{
		fyne.KeyLeft: textedit.PreviousCharacter, fyne.KeyRight: textedit.NextCharacter,
		fyne.KeyHome: textedit.RowStart, fyne.KeyEnd: textedit.RowEnd,
	}
	// wordMotions go with Ctrl, or with Option on macOS.
	wordMotions = map[fyne.KeyName]textedit.Motion{
		fyne.KeyLeft: textedit.PreviousWord, fyne.KeyRight: textedit.NextWord,
		fyne.KeyHome: textedit.TextStart, fyne.KeyEnd: textedit.TextEnd,
	}
	// commandMotions go with Cmd on macOS.
	commandMotions = map[fyne.KeyName]textedit.Motion{
		fyne.KeyLeft: textedit.RowStart, fyne.KeyRight: textedit.RowEnd,
		fyne.KeyUp: textedit.TextStart, fyne.KeyDown: textedit.TextEnd,
	}
	// deletions has the key whose motion each deleting key follows.
	deletions = map[fyne.KeyName]fyne.KeyName{fyne.KeyBackspace: fyne.KeyLeft, fyne.KeyDelete: fyne.KeyRight}
)

// FocusGained implements fyne.Focusable.
func (e *Editor) FocusGained() {
	e.Viewer.FocusGained()
	e.frame.Refresh()
	tooltip.hide()
	scrollIntoView(e)
	if e.OnFocus != nil {
		e.OnFocus()
	}
}

// FocusLost implements fyne.Focusable.
func (e *Editor) FocusLost() {
	e.shift = false
	e.Viewer.FocusLost()
	e.frame.Refresh()
	e.Leave()
}

// Leave calls OnLeave. The window calls it before a command, which does not take the focus.
func (e *Editor) Leave() {
	if e.OnLeave != nil {
		e.OnLeave()
	}
}

// KeyDown implements desktop.Keyable.
func (e *Editor) KeyDown(key *fyne.KeyEvent) { e.shift = e.shift || isShift(key) }

// KeyUp implements desktop.Keyable.
func (e *Editor) KeyUp(key *fyne.KeyEvent) { e.shift = e.shift && !isShift(key) }

// TypedRune implements fyne.Focusable.
func (e *Editor) TypedRune(char rune) { e.edited(e.buffer.Type(e.selected(), char)) }

// TypedKey implements fyne.Focusable.
func (e *Editor) TypedKey(key *fyne.KeyEvent) {
	if e.OnKey != nil && e.OnKey(key) {
		return
	}
	if e.moveOrDelete(plainMotions, key.Name, e.shift) {
		return
	}
	enterSubmits := e.OnEnter != nil && !e.shift && e.layout.Doc.Lines() == 1
	switch step := e.scroll.keyStep(key.Name); {
	case step != 0:
		e.setSelection(e.buffer.MoveRows(e.selected(), step, e.shift))
	case isEnter(key) && enterSubmits:
		e.Leave()
		e.OnEnter()
	case isEnter(key) && e.syntax == JSON:
		e.edited(e.buffer.BreakLine(e.selected()))
	case isEnter(key):
		e.insert("\n")
	case key.Name == fyne.KeyEscape || isFunctionKey(key):
		e.Leave()
		forwardKey(e, key)
	}
}

func isFunctionKey(key *fyne.KeyEvent) bool { return len(key.Name) > 1 && key.Name[0] == 'F' }

// moveOrDelete handles a key that has one of some motions, and reports whether it did.
func (e *Editor) moveOrDelete(motions map[fyne.KeyName]textedit.Motion, key fyne.KeyName, extend bool) bool {
	if motion, ok := motions[deletions[key]]; ok {
		e.edited(e.buffer.Delete(e.selected(), motion), nil)
		return true
	}
	motion, ok := motions[key]
	if ok {
		e.setSelection(e.buffer.Move(e.selected(), motion, extend))
	}
	return ok
}

// TypedShortcut implements fyne.Shortcutable.
func (e *Editor) TypedShortcut(shortcut fyne.Shortcut) {
	switch shortcut := shortcut.(type) {
	case *fyne.ShortcutPaste:
		e.insert(shortcut.Clipboard.Content())
	case *fyne.ShortcutCut:
		e.cut()
	case *fyne.ShortcutUndo:
		e.undo()
	case *fyne.ShortcutRedo:
		e.redo()
	case *desktop.CustomShortcut:
		e.typedWithModifier(shortcut)
	default:
		e.Viewer.TypedShortcut(shortcut)
	}
}

func (e *Editor) typedWithModifier(shortcut *desktop.CustomShortcut) {
	shift := shortcut.Modifier&fyne.KeyModifierShift != 0
	switch {
	case shortcut.KeyName == fyne.KeyZ && shortcut.Modifier == fyne.KeyModifierShortcutDefault|fyne.KeyModifierShift:
		e.redo()
	case shortcut.Modifier&fyne.KeyModifierSuper != 0:
		e.moveOrDelete(commandMotions, shortcut.KeyName, shift)
	default:
		e.moveOrDelete(wordMotions, shortcut.KeyName, shift)
	}
}

func (e *Editor) cut() {
	if !e.selected().Empty() {
		Copy(e.SelectedText())
		e.insert("")
	}
}

func (e *Editor) undo() { e.edited(e.buffer.Undo(e.selected()), nil) }
func (e *Editor) redo() { e.edited(e.buffer.Redo(e.selected()), nil) }

// TappedSecondary implements fyne.SecondaryTappable.
func (e *Editor) TappedSecondary(at *fyne.PointEvent) {
	nothingSelected := e.selected().Empty()
	ShowMenu(e, at.Position,
		&fyne.MenuItem{Label: "Undo", Action: e.undo, Disabled: !e.buffer.CanUndo()},
		&fyne.MenuItem{Label: "Redo", Action: e.redo, Disabled: !e.buffer.CanRedo()},
		fyne.NewMenuItemSeparator(),
		&fyne.MenuItem{Label: "Cut", Action: e.cut, Disabled: nothingSelected},
		&fyne.MenuItem{Label: "Copy", Action: func() { Copy(e.SelectedText()) }, Disabled: nothingSelected},
		fyne.NewMenuItem("Paste", func() { e.insert(fyne.CurrentApp().Clipboard().Content()) }),
		fyne.NewMenuItem("Select all", e.SelectAll),
		fyne.NewMenuItemSeparator(),
		fyne.NewMenuItem("Find…", e.Find),
	)
}

package textedit

import (
	"slices"
	"strings"
)

const (
	// maxHistoryBytes bounds what undo keeps. The oldest steps go first, and the newest always stays.
	maxHistoryBytes = 64 << 20
	// stepBytes is about what a step takes besides its text.
	stepBytes = 64
)

// editKind says which edits in a row become one step.
type editKind uint8

const (
	separate editKind = iota
	typing
	deleting
)

// edit is one step to undo.
type edit struct {
	at             int
	removed, added string
	before         Selection
	kind           editKind
}

func (e edit) size() int { return stepBytes + len(e.removed) + len(e.added) }

// joined returns one step for e and the next edit, if that continues it.
func (e edit) joined(next edit) (edit, bool) {
	startsWord := strings.HasSuffix(e.added, " ") && next.added != " "
	switch {
	case e.kind != next.kind || e.kind == separate:
		return e, false
	case e.kind == typing && next.at == e.at+len(e.added) && next.removed == "" && !startsWord:
		e.added += next.added
	case e.kind == deleting && next.at == e.at:
		e.removed += next.removed
	case e.kind == deleting && next.at+len(next.removed) == e.at:
		e.at = next.at
		e.removed = next.removed + e.removed
	default:
		return e, false
	}
	return e, true
}

// history has the steps that were done, followed by those that were undone.
type history struct {
	steps []edit
	done  int
	size  int
	// open says that the last step may still grow. Undo and redo close it.
	open bool
}

func (h *history) record(change edit) {
	h.remove(h.done, len(h.steps))
	if last := len(h.steps) - 1; h.open {
		if joined, ok := h.steps[last].joined(change); ok {
			change = joined
			h.remove(last, last+1)
		}
	}
	h.steps = append(h.steps, change)
	h.size += change.size()
	for h.size > maxHistoryBytes && len(h.steps) > 1 {
		h.remove(0, 1)
	}
	h.done = len(h.steps)
	h.open = true
}

func (h *history) remove(from, to int) {
	for _, step := range h.steps[from:to] {
		h.size -= step.size()
	}
	h.steps = slices.Delete(h.steps, from, to)
}

// CanUndo reports whether there is a step to undo.
func (b *Buffer) CanUndo() bool { return b.history.done > 0 }

// CanRedo reports whether there is a step to redo.
func (b *Buffer) CanRedo() bool { return b.history.done < len(b.history.steps) }

// Undo takes back the last step, if there is one, and returns the selection from before it.
func (b *Buffer) Undo(selection Selection) Selection {
	if !b.CanUndo() {
		return selection
	}
	b.history.done--
	b.history.open = false
	step := b.history.steps[b.history.done]
	b.replace(step.at, step.added, step.removed)
	return step.before
}

// Redo repeats the last step that was undone, if there is one.
func (b *Buffer) Redo(selection Selection) Selection {
	if !b.CanRedo() {
		return selection
	}
	step := b.history.steps[b.history.done]
	b.history.done++
	b.replace(step.at, step.removed, step.added)
	return At(step.at + len(step.added))
}

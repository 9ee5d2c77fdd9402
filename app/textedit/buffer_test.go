package textedit

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"mcploupe/app/document"
	"mcploupe/internal/dev/mcptest"
)

// advance makes each character one unit wide, and those of Chinese two.
func advance(char rune) float32 {
	if char >= 0x4e00 {
		return 2
	}
	return 1
}

func newLayout(text string, width float32) *document.Layout {
	layout := document.NewLayout(document.Editable(text, true), advance)
	layout.SetWidth(width)
	return layout
}

func rowsOf(layout *document.Layout) (rows []document.Row) {
	for index := range layout.Rows() {
		rows = append(rows, layout.Row(index))
	}
	return rows
}

var fragments = []string{"a", "word", " ", "   ", "\n", "\r\n", "\t", `"`, `\`, ":", "{", "e\u0301", "漢", "👩‍💻", "مرحبا", "שלום", "12"}

func drawText(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(fragments), 0, 30).Draw(t, "text"), "")
}

func TestEditsMatchAPlainStringAndAFreshLayout(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		original := drawText(t)
		width := float32(rapid.IntRange(6, 30).Draw(t, "width"))
		layout := newLayout(original, width)
		buffer := New(layout)
		want := original
		var selection Selection
		motion := func(t *rapid.T) Motion { return Motion(rapid.IntRange(0, int(TextEnd)).Draw(t, "motion")) }
		replace := func(over Selection, text string) {
			from, to := over.Range()
			want = want[:from] + text + want[to:]
		}
		t.Repeat(map[string]func(*rapid.T){
			"insert": func(t *rapid.T) {
				text := drawText(t)
				replace(selection, text)
				selection = mcptest.Must(buffer.Insert(selection, text))
			},
			"type": func(t *rapid.T) {
				char := rapid.SampledFrom([]rune("a é\"")).Draw(t, "char")
				replace(selection, string(char))
				selection = mcptest.Must(buffer.Type(selection, char))
			},
			"delete": func(t *rapid.T) {
				over := motion(t)
				if selection.Empty() {
					replace(buffer.Move(selection, over, true), "")
				} else {
					replace(selection, "")
				}
				selection = buffer.Delete(selection, over)
			},
			"move": func(t *rapid.T) { selection = buffer.Move(selection, motion(t), rapid.Bool().Draw(t, "extend")) },
			"move rows": func(t *rapid.T) {
				selection = buffer.MoveRows(selection, rapid.IntRange(-2, 2).Draw(t, "rows"), rapid.Bool().Draw(t, "extend"))
			},
			"undo and redo": func(*rapid.T) { selection = buffer.Redo(buffer.Undo(selection)) },
			"": func(t *rapid.T) {
				mcptest.Equal(t, "text", buffer.Text(), want)
				mcptest.Equal(t, "the caret is between characters", utf8.ValidString(want[:selection.Caret]), true)
				fresh := newLayout(want, width)
				mcptest.DeepEqual(t, "rows", rowsOf(layout), rowsOf(fresh))
				for _, row := range rowsOf(fresh) {
					mcptest.DeepEqual(t, "colors", layout.Spans(row), newLayout(want, width).Spans(row))
				}
			},
		})
		for buffer.CanUndo() {
			selection = buffer.Undo(selection)
		}
		mcptest.Equal(t, "after undoing everything", buffer.Text(), original)
		for buffer.CanRedo() {
			selection = buffer.Redo(selection)
		}
		mcptest.Equal(t, "after redoing everything", buffer.Text(), want)
	})
}

func TestAnEditInAHugeLineKeepsEveryRowWithinTheWidth(t *testing.T) {
	layout := newLayout(strings.Repeat("x", 200_000), 70)
	buffer := New(layout)
	buffer.Delete(mcptest.Must(buffer.Insert(At(5), "abc")), NextCharacter)
	end, short := 0, 0
	for _, row := range rowsOf(layout) {
		mcptest.Equal(t, "a row follows the last and fits", row.Start == end && row.End > end && row.End-row.Start <= 70, true)
		end = row.End
		if row.End-row.Start < 70 && !row.Last {
			short++
		}
	}
	mcptest.Equal(t, "the end", end, 200_002)
	mcptest.Equal(t, "short rows", short, 1)
}

func TestUndoTakesBackAWordAtATime(t *testing.T) {
	buffer := New(newLayout("", 80))
	var selection Selection
	for _, char := range "one two" {
		selection = mcptest.Must(buffer.Type(selection, char))
	}
	selection = buffer.Delete(buffer.Delete(selection, PreviousCharacter), PreviousCharacter)
	for _, want := range []string{"one two", "one ", ""} {
		selection = buffer.Undo(selection)
		mcptest.Equal(t, "text", buffer.Text(), want)
	}
	buffer.Redo(selection)
	mcptest.Must(buffer.Type(At(4), '2'))
	mcptest.Equal(t, "redo after a new edit", buffer.CanRedo(), false)
}

func TestTheCaretStepsOverWholeCharacters(t *testing.T) {
	characters := []string{"e\u0301", "👩‍💻", "\r\n", "🇸🇪", "بِ"}
	buffer := New(newLayout(strings.Join(characters, ""), 80))
	caret := At(0)
	for _, character := range characters {
		next := buffer.Move(caret, NextCharacter, false)
		mcptest.Equal(t, character, next.Caret-caret.Caret, len(character))
		mcptest.Equal(t, "back over "+character, buffer.Move(next, PreviousCharacter, false), caret)
		caret = next
	}
}

func TestMovingDownKeepsTheColumnAndEnterKeepsTheIndent(t *testing.T) {
	buffer := New(newLayout("  abcd\n\n  abc{", 80))
	caret := buffer.MoveRows(buffer.MoveRows(At(4), 1, false), 1, false)
	mcptest.Equal(t, "caret", caret, At(12))
	mcptest.Must(buffer.BreakLine(buffer.Move(caret, RowEnd, false)))
	mcptest.Equal(t, "text", buffer.Text(), "  abcd\n\n  abc{\n    ")
}

func TestTheTextAndItsHistoryAreBounded(t *testing.T) {
	full := strings.Repeat("x", MaxBytes)
	buffer := New(document.NewLayout(document.Editable(full, false), advance))
	_, err := buffer.Type(At(0), 'y')
	mcptest.Equal(t, "past the limit", err, ErrTooLarge)
	mcptest.Equal(t, "size", len(buffer.text()), MaxBytes)

	var steps history
	for range 3 {
		steps.record(edit{added: full[:MaxBytes-stepBytes]})
	}
	mcptest.Equal(t, "steps kept", len(steps.steps), 2)
	mcptest.Equal(t, "bytes kept", steps.size, maxHistoryBytes)
}

func BenchmarkTypingInFiveMegabytes(b *testing.B) {
	for name, unit := range map[string]string{"lines": "  \"id\": 12345,\n", "one line": `{"id":"漢字"},`} {
		b.Run(name, func(b *testing.B) {
			layout := newLayout(strings.Repeat(unit, 5<<20/len(unit)), 80)
			buffer := New(layout)
			caret := At(len(unit) * 100_000)
			for b.Loop() {
				caret = buffer.Delete(mcptest.Must(buffer.Type(caret, 'x')), PreviousCharacter)
				layout.Spans(buffer.rowAt(caret.Caret))
			}
		})
	}
}

package document

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/bidi"
)

// Run is a part of a line that a left-to-right toolkit draws correctly by itself.
type Run struct {
	Start, End  int
	RightToLeft bool
}

// Shown returns the run's part of a text as it is drawn. Brackets turn round in right-to-left text.
func (r Run) Shown(text []byte) string {
	shown := Shown(text[r.Start:r.End])
	if r.RightToLeft && utf8.RuneCountInString(shown) == 1 {
		return bidi.ReverseString(shown)
	}
	return shown
}

func classOf(char rune) bidi.Class {
	properties, _ := bidi.LookupRune(char)
	return properties.Class()
}

func isRightToLeft(char rune) bool {
	const firstHebrew = 0x590
	return char >= firstHebrew && (classOf(char) == bidi.R || classOf(char) == bidi.AL)
}

// HasRightToLeft reports whether a text has letters of Arabic, Hebrew or a script like them.
func HasRightToLeft(text string) bool { return strings.ContainsFunc(text, isRightToLeft) }

// VisualOrder cuts a line into runs, from left to right. Its first letter decides its direction.
func VisualOrder(text string) []Run {
	logical := directionalRuns(text)
	if logical == nil {
		return []Run{{End: len(text)}}
	}
	isLetter := func(char rune) bool { return isRightToLeft(char) || classOf(char) == bidi.L }
	firstLetter, _ := utf8.DecodeRuneInString(text[strings.IndexFunc(text, isLetter):])
	// reversed collects the runs that are read from right to left, in the order of reading.
	var visual, reversed []Run
	for _, run := range logical {
		switch {
		case run.RightToLeft:
			reversed = append(reversed, words(text, run)...)
		case isRightToLeft(firstLetter):
			reversed = append(reversed, run)
		default:
			// A number that follows right-to-left text belongs to it.
			if length := numberLength(text[run.Start:run.End]); len(reversed) > 0 && length > 0 {
				reversed = append(reversed, Run{Start: run.Start, End: run.Start + length})
				run.Start += length
			}
			if run.Start < run.End {
				slices.Reverse(reversed)
				visual = append(append(visual, reversed...), run)
				reversed = nil
			}
		}
	}
	slices.Reverse(reversed)
	return append(visual, reversed...)
}

// directionalRuns returns the runs in the order of reading, or nil if none is right to left.
func directionalRuns(text string) []Run {
	if !HasRightToLeft(text) {
		return nil
	}
	// Control characters are drawn as symbols, so they must not steer the order.
	var offsets []int
	var visible []rune
	for offset, char := range text {
		offsets = append(offsets, offset)
		visible = append(visible, visibleRune(char))
	}
	offsets = append(offsets, len(text))
	var paragraph bidi.Paragraph
	_, _ = paragraph.SetString(string(visible)) // fails only for invalid UTF-8
	ordering, err := paragraph.Order()
	if err != nil {
		return nil
	}
	var runs []Run
	for i := range ordering.NumRuns() {
		run := ordering.Run(i)
		first, last := run.Pos()
		runs = append(runs, Run{offsets[first], offsets[last+1], run.Direction() == bidi.RightToLeft})
	}
	return runs
}

// words cuts a right-to-left run into words and single other characters.
// The toolkit would put them in the wrong order wherever it changes the font, as for a comma after Hebrew.
func words(text string, run Run) []Run {
	var parts []Run
	inWord := false
	for at := run.Start; at < run.End; {
		character, _, _, _ := uniseg.FirstGraphemeClusterInString(text[at:run.End], -1)
		isLetter := HasRightToLeft(character)
		if isLetter && inWord {
			parts[len(parts)-1].End += len(character)
		} else {
			parts = append(parts, Run{at, at + len(character), true})
		}
		inWord = isLetter
		at += len(character)
	}
	return parts
}

// numberLength returns the length of the number that a text begins with, with its separators and its sign for a unit.
func numberLength(text string) int {
	length := 0
	for at, char := range text {
		switch classOf(char) {
		case bidi.EN, bidi.AN, bidi.ET:
			length = at + utf8.RuneLen(char)
		case bidi.CS, bidi.ES:
		default:
			return length
		}
	}
	return length
}

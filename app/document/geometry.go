package document

import (
	"sort"

	"github.com/rivo/uniseg"
)

// Piece is a part of a row that is drawn at once, in one style and one direction.
type Piece struct {
	Run
	Style    Style
	X, Width float32
}

// Stretch is a part of a row's width.
type Stretch struct{ X, Width float32 }

// Pieces returns a row's pieces from left to right. Each span is ordered by itself, so that
// right-to-left strings never change places in JSON.
func (l *Layout) Pieces(row Row) []Piece {
	var pieces []Piece
	x := row.Indent
	for _, span := range l.Spans(row) {
		if span.Start == span.End {
			continue
		}
		for _, run := range VisualOrder(string(l.Doc.Text[span.Start:span.End])) {
			run.Start += span.Start
			run.End += span.Start
			width := l.Measure(run.Shown(l.Doc.Text))
			pieces = append(pieces, Piece{Run: run, Style: span.Style, X: x, Width: width})
			x += width
		}
	}
	return pieces
}

// addAdvances measures a text whose characters do not affect each other.
func (l *Layout) addAdvances(text string) (width float32) {
	for _, char := range text {
		width += l.widthOf(char)
	}
	return width
}

// reach is how far into a piece an offset lies. Joined letters are not as wide as their parts, so it is a share.
func (l *Layout) reach(piece Piece, offset int) float32 {
	if offset <= piece.Start {
		return 0
	}
	if offset >= piece.End {
		return piece.Width
	}
	before := l.Measure(Shown(l.Doc.Text[piece.Start:offset]))
	after := l.Measure(Shown(l.Doc.Text[offset:piece.End]))
	return piece.Width * before / max(before+after, 1)
}

func (l *Layout) xIn(piece Piece, offset int) float32 {
	if piece.RightToLeft {
		return piece.X + piece.Width - l.reach(piece, offset)
	}
	return piece.X + l.reach(piece, offset)
}

// XAt returns where the caret stands for an offset in a row: after the character before it.
func (l *Layout) XAt(row Row, offset int) float32 {
	offset = min(offset, row.End)
	for _, piece := range l.Pieces(row) {
		if piece.Start < offset && offset <= piece.End || offset == row.Start && piece.Start == offset {
			return l.xIn(piece, offset)
		}
	}
	return row.Indent
}

// OffsetAt returns the offset in a row that is nearest to x. It never parts a letter from its marks.
func (l *Layout) OffsetAt(row Row, x float32) int {
	pieces := l.Pieces(row)
	if len(pieces) == 0 {
		return row.Start
	}
	piece := pieces[sort.Search(len(pieces)-1, func(i int) bool { return x < pieces[i].X+pieces[i].Width })]
	wanted := x - piece.X
	if piece.RightToLeft {
		wanted = piece.Width - wanted
	}
	stops := []int{piece.Start}
	for rest := l.Doc.Text[piece.Start:piece.End]; len(rest) > 0; {
		_, rest, _, _ = uniseg.FirstGraphemeCluster(rest, -1)
		stops = append(stops, piece.End-len(rest))
	}
	return stops[sort.Search(len(stops)-1, func(i int) bool {
		middle := (l.reach(piece, stops[i]) + l.reach(piece, stops[i+1])) / 2
		return wanted < middle
	})]
}

// Cover returns where a range of the text lies in a row. In text of both directions that can be several places.
func (l *Layout) Cover(row Row, from, to int) []Stretch {
	var stretches []Stretch
	adjoins := false
	for _, piece := range l.Pieces(row) {
		if to <= piece.Start || from >= piece.End {
			adjoins = false
			continue
		}
		fromX, toX := l.xIn(piece, from), l.xIn(piece, to)
		left, right := min(fromX, toX), max(fromX, toX)
		if last := len(stretches) - 1; adjoins && left == piece.X {
			stretches[last].Width = right - stretches[last].X
		} else {
			stretches = append(stretches, Stretch{left, right - left})
		}
		adjoins = right == piece.X+piece.Width
	}
	return stretches
}

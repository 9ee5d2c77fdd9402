package markdown

import (
	"slices"

	"mcploupe/app/document"
)

// inVisualOrder cuts and orders the pieces of a row that has right-to-left text.
func (l *Layout) inVisualOrder(pieces []Piece) []Piece {
	if len(pieces) == 0 {
		return pieces
	}
	start := pieces[0].Start
	text := string(l.text[start:pieces[len(pieces)-1].End])
	if !document.HasRightToLeft(text) {
		return pieces
	}
	var ordered []Piece
	for _, run := range document.VisualOrder(text) {
		first := len(ordered)
		for _, piece := range pieces {
			piece.Start = max(piece.Start, start+run.Start)
			piece.End = min(piece.End, start+run.End)
			piece.RightToLeft = run.RightToLeft
			if piece.Start < piece.End {
				ordered = append(ordered, piece)
			}
		}
		if run.RightToLeft {
			slices.Reverse(ordered[first:])
		}
	}
	x := pieces[0].X
	for i, piece := range ordered {
		ordered[i].X = x
		ordered[i].Width = l.metrics.Measure(l.Shown(piece), piece.Format)
		x += ordered[i].Width
	}
	return ordered
}

// Shown returns a piece's text as it is drawn.
func (l *Layout) Shown(piece Piece) string {
	return document.Run{Start: piece.Start, End: piece.End, RightToLeft: piece.RightToLeft}.Shown(l.text)
}

// X returns where an offset lies in a piece. One outside the piece gives its nearer edge.
func (l *Layout) X(piece Piece, offset int) float32 {
	before := piece.Span
	before.End = min(max(offset, piece.Start), piece.End)
	reach := piece.Width * l.widthOf(before) / max(l.widthOf(piece.Span), 1)
	if piece.RightToLeft {
		return piece.X + piece.Width - reach
	}
	return piece.X + reach
}

// At returns the offset nearest to a point, and the address of the link under it or "".
func (l *Layout) At(x, y float32) (offset int, link string) {
	index := l.RowAt(y)
	if index == len(l.Rows) {
		return len(l.text), ""
	}
	row := l.Rows[index]
	offset = row.start
	for i, piece := range row.Pieces {
		if i > 0 && x < piece.X {
			break
		}
		link = ""
		if piece.X <= x && x < piece.X+piece.Width && y >= row.Top {
			link = piece.Link
		}
		offset = l.offsetIn(piece, x)
	}
	return offset, link
}

func (l *Layout) offsetIn(piece Piece, x float32) int {
	reach := x - piece.X
	if piece.RightToLeft {
		reach = piece.Width - reach
	}
	// Joined letters are not as wide as their parts.
	reach *= l.widthOf(piece.Span) / max(piece.Width, 1)
	for at, char := range string(l.text[piece.Start:piece.End]) {
		advance := l.metrics.Advance(char, piece.Format)
		if reach < advance/2 {
			return piece.Start + at
		}
		reach -= advance
	}
	return piece.End
}

package widget

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"unicode"

	"fyne.io/fyne/v2"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// Fyne shapes and rasterises every string anew, which makes a page of fresh text take a tenth of a second.
// Text that needs neither shaping nor a second font is put together here, from glyphs that are kept.

// phases is at how many places within a pixel a glyph can begin.
const phases = 4

// typeface is one of the theme's fonts at one size.
type typeface struct {
	font                   *sfnt.Font
	size, height, baseline float32
	advances               map[rune]float32
	masks                  map[maskKey]*image.Alpha
}

type maskKey struct {
	char  rune
	phase int
	scale float32
}

// typefaces belongs to the UI thread.
var typefaces = map[Style]*typeface{}

func (s Style) typeface() *typeface {
	key := Style{Size: s.size(), Mono: s.Mono, Bold: s.Bold}
	if typefaces[key] == nil {
		parsed, _ := sfnt.Parse(NewTheme(nil).Font(s.font()).Content()) // it is built in
		line, baseline := fyne.CurrentApp().Driver().RenderedTextSize("M", key.Size, s.font(), nil)
		typefaces[key] = &typeface{parsed, key.Size, line.Height, baseline, map[rune]float32{}, map[maskKey]*image.Alpha{}}
	}
	return typefaces[key]
}

// standsAlone holds for Latin, Greek, Cyrillic and signs, which look the same whatever is beside them.
func standsAlone(char rune) bool {
	return (char < 0x530 || 0x2010 <= char && char < 0x2c00) && unicode.IsPrint(char) && !unicode.IsMark(char)
}

// advance is zero for a character that must be left to Fyne.
func (t *typeface) advance(char rune) float32 {
	width, known := t.advances[char]
	if !known && standsAlone(char) {
		if index, _ := t.font.GlyphIndex(nil, char); index != 0 {
			advance, _ := t.font.GlyphAdvance(nil, index, fixed.Int26_6(t.size*64), font.HintingNone)
			width = float32(advance) / 64
		}
		t.advances[char] = width
	}
	return width
}

// width reports whether the typeface can draw all of a text.
func (t *typeface) width(text string) (width float32, ok bool) {
	for _, char := range text {
		advance := t.advance(char)
		if advance == 0 {
			return 0, false
		}
		width += advance
	}
	return width, true
}

// mask returns a glyph's coverage around its place on the baseline.
func (t *typeface) mask(key maskKey) *image.Alpha {
	if t.masks[key] == nil {
		face, _ := opentype.NewFace(t.font, &opentype.FaceOptions{Size: float64(t.size * key.scale), DPI: 72}) // it never fails
		bounds, shape, at, _, ok := face.Glyph(fixed.Point26_6{X: fixed.Int26_6(key.phase * 64 / phases)}, key.char)
		if t.masks[key] = image.NewAlpha(bounds); ok {
			draw.Draw(t.masks[key], bounds, shape, at, draw.Src)
		}
	}
	return t.masks[key]
}

// draw fills a picture with one line, at scale pixels to the unit.
func (t *typeface) draw(picture *image.RGBA, text string, ink color.Color, scale float32) {
	source, baseline := image.NewUniform(ink), int(math.Ceil(float64(t.baseline*scale)))
	var x float32
	for _, char := range text {
		place := int(x*scale*phases + 0.5)
		mask := t.mask(maskKey{char, place % phases, scale})
		draw.DrawMask(picture, mask.Rect.Add(image.Pt(place/phases, baseline)), source, image.Point{}, mask, mask.Rect.Min, draw.Over)
		x += t.advance(char)
	}
}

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

// Fyne shapes and rasterises every string from scratch, which takes a tenth of a second for a page of new text.
// So text that needs neither shaping nor a fallback font is drawn here from cached glyphs, without kerning.
// The tools, big and burst rows of make bench need this, for a keystroke and the longest stall.

// subpixels is the number of positions within a pixel at which a glyph can begin.
const subpixels = 4

// typeface is one of the theme's fonts at one size.
type typeface struct {
	font                   *sfnt.Font
	textStyle              fyne.TextStyle
	size, height, baseline float32
	glyphs                 map[rune]glyph
	masks                  map[maskKey]*image.Alpha
}

type glyph struct {
	advance float32
	// drawable is false for a character that must be left to Fyne.
	drawable bool
}

type maskKey struct {
	char     rune
	subpixel int
	scale    float32
}

// typefaces belongs to the UI thread.
var typefaces = map[Style]*typeface{}

func (s Style) typeface() *typeface {
	key := Style{Size: s.size(), Mono: s.Mono, Bold: s.Bold, Italic: s.Italic}
	if face := typefaces[key]; face != nil {
		return face
	}
	parsed, _ := sfnt.Parse(NewTheme(nil).Font(s.font()).Content()) // the fonts are built in
	line, baseline := fyne.CurrentApp().Driver().RenderedTextSize("M", key.Size, s.font(), nil)
	typefaces[key] = &typeface{
		font: parsed, textStyle: s.font(), size: key.Size, height: line.Height, baseline: baseline,
		glyphs: map[rune]glyph{}, masks: map[maskKey]*image.Alpha{},
	}
	return typefaces[key]
}

// needsNoShaping is true of Latin, Greek, Cyrillic and symbols, which look the same whatever is beside them.
func needsNoShaping(char rune) bool {
	return (char < 0x530 || 0x2010 <= char && char < 0x2c00) && unicode.IsPrint(char) && !unicode.IsMark(char)
}

// glyph measures a character, once.
func (t *typeface) glyph(char rune) glyph {
	// The many Han ideographs are all equally wide, and so are the Hangul syllables.
	switch {
	case 0x4e00 <= char && char <= 0x9fff:
		char = 0x4e00
	case 0xac00 <= char && char <= 0xd7a3:
		char = 0xac00
	}
	measured, known := t.glyphs[char]
	if !known {
		measured = t.measure(char)
		t.glyphs[char] = measured
	}
	return measured
}

func (t *typeface) measure(char rune) glyph {
	loadEmojiFor(char)
	if index, _ := t.font.GlyphIndex(nil, char); index != 0 && needsNoShaping(char) {
		advance, _ := t.font.GlyphAdvance(nil, index, fixed.Int26_6(t.size*64), font.HintingNone)
		return glyph{advance: float32(advance) / 64, drawable: advance > 0}
	}
	return glyph{advance: fyne.MeasureText(string(char), t.size, t.textStyle).Width}
}

// width measures a text, if the typeface can draw all of it.
func (t *typeface) width(text string) (width float32, drawable bool) {
	for _, char := range text {
		glyph := t.glyph(char)
		if !glyph.drawable {
			return 0, false
		}
		width += glyph.advance
	}
	return width, true
}

// mask returns a glyph's coverage, relative to its origin on the baseline.
func (t *typeface) mask(key maskKey) *image.Alpha {
	if mask := t.masks[key]; mask != nil {
		return mask
	}
	options := &opentype.FaceOptions{Size: float64(t.size * key.scale), DPI: 72}
	face, _ := opentype.NewFace(t.font, options) // never fails
	origin := fixed.Point26_6{X: fixed.Int26_6(key.subpixel * 64 / subpixels)}
	bounds, shape, shapeOrigin, _, ok := face.Glyph(origin, key.char)
	mask := image.NewAlpha(bounds)
	if ok {
		draw.Draw(mask, bounds, shape, shapeOrigin, draw.Src)
	}
	t.masks[key] = mask
	return mask
}

// draw fills a picture with one line, at scale pixels to the unit.
func (t *typeface) draw(picture *image.RGBA, text string, textColor color.Color, scale float32) {
	source := image.NewUniform(textColor)
	baseline := int(math.Ceil(float64(t.baseline * scale)))
	var x float32
	for _, char := range text {
		position := int(x*scale*subpixels + 0.5)
		mask := t.mask(maskKey{char, position % subpixels, scale})
		area := mask.Rect.Add(image.Pt(position/subpixels, baseline))
		draw.DrawMask(picture, area, source, image.Point{}, mask, mask.Rect.Min, draw.Over)
		x += t.glyph(char).advance
	}
}

// Package cost estimates how many tokens a text takes in a model's context.
// Against the tokenizer o200k, its mean error is about 3% on tool definitions
// and code, and 5 to 6% on English, Chinese, Japanese and Korean.
package cost

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A long text is estimated from samples that are spread over it.
const (
	samples    = 64
	sampleSize = 4 << 10
)

// class is a kind of character, as far as tokenizers treat kinds differently.
type class uint8

const (
	lower class = iota
	upper
	digit
	space
	newline
	punctuation
	accented
	// alphabet is Greek, Cyrillic, Arabic, the scripts of India and the like.
	alphabet
	han
	kana
	hangul
	symbol
	emoji
)

// piece is what one character adds to the count.
type piece uint8

const (
	free piece = iota
	word
	// joinedWord follows a letter or digit with no space, as in camelCase and base64.
	joinedWord
	// wordAfterPunctuation follows a single punctuation mark, which often shares its token.
	wordAfterPunctuation
	longWord
	capital
	digits
	punctuationRun
	morePunctuation
	repeatedPunctuation
	indent
	lineEnd
	// script is followed by a piece for each class from accented on.
	script
	pieces = script + piece(emoji-accented) + 1
)

// hundredths is the cost of each piece in hundredths of a token, fitted to o200k by least squares.
// An accented letter is not fitted, and counts as one token.
var hundredths = [pieces]int64{
	word: 82, joinedWord: 160, wordAfterPunctuation: 79, longWord: 29, capital: 10,
	digits: 98, punctuationRun: 92, morePunctuation: 3, repeatedPunctuation: 3, indent: 89, lineEnd: 209,
	script: 100, 25, 71, 66, 70, 49, 225,
}

var ascii = func() (classes [utf8.RuneSelf]class) {
	for c := range classes {
		switch {
		case 'a' <= c && c <= 'z':
			classes[c] = lower
		case 'A' <= c && c <= 'Z':
			classes[c] = upper
		case '0' <= c && c <= '9':
			classes[c] = digit
		case c == ' ' || c == '\t':
			classes[c] = space
		case c == '\n' || c == '\r':
			classes[c] = newline
		default:
			classes[c] = punctuation
		}
	}
	return classes
}()

func classOf(r rune) class {
	switch {
	case r < utf8.RuneSelf:
		return ascii[r]
	case r < 0x370:
		return accented
	case r < 0x2000:
		return alphabet
	case 0x3040 <= r && r < 0x3100:
		return kana
	case 0x3400 <= r && r < 0xA000:
		return han
	case 0xAC00 <= r && r < 0xD800:
		return hangul
	case r > 0xFFFF:
		return emoji
	}
	return symbol
}

// pieceOf takes a character's class, and the class and length of the run before it.
func pieceOf(now, before class, run int, repeats bool) piece {
	switch {
	case now >= accented:
		return script + piece(now-accented)
	case now == lower && before == lower && run >= 6:
		return longWord
	case now == lower && (before <= upper || before == accented):
		return free
	case now == upper && before == upper:
		return capital
	case now <= upper && before <= digit:
		return joinedWord
	case now <= upper && before == punctuation && run == 1:
		return wordAfterPunctuation
	case now <= upper:
		return word
	case now == digit && (before != digit || run%3 == 0):
		return digits
	case now == punctuation && before != punctuation:
		return punctuationRun
	case now == punctuation && repeats:
		return repeatedPunctuation
	case now == punctuation && run >= 2:
		return morePunctuation
	case now == space && before == space && run%64 == 1:
		return indent
	case now == newline && (before != newline && before != punctuation || run%16 == 0):
		return lineEnd
	}
	return free
}

func count(text []byte) (counts [pieces]int64) {
	before := newline
	last := rune(0)
	run := 1
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		now := classOf(r)
		counts[pieceOf(now, before, run, r == last)]++
		if now != before {
			run = 0
		}
		before = now
		last = r
		run++
		text = text[size:]
	}
	return counts
}

// Tokens estimates the tokens of a text, from the kinds of character in it.
func Tokens(text []byte) int {
	if len(text) > samples*sampleSize {
		var sum int
		for i := range samples {
			sum += Tokens(text[i*(len(text)/samples):][:sampleSize])
		}
		return int(int64(sum) * int64(len(text)) / (samples * sampleSize))
	}
	var total int64
	for piece, number := range count(text) {
		total += number * hundredths[piece]
	}
	return max(int((total+50)/100), min(len(text), 1))
}

// Format writes an estimate, such as "~1.2k tokens". The window's own font has no ≈.
func Format(tokens int) string {
	if tokens == 1 {
		return "~1 token"
	}
	number := float64(tokens)
	units := []string{"", "k", "M"}
	for len(units) > 1 && number >= 999.5 {
		number = number / 1000
		units = units[1:]
	}
	decimals := 0
	if number < 10 {
		decimals = 1
	}
	text := strings.TrimSuffix(strconv.FormatFloat(number, 'f', decimals, 64), ".0")
	return fmt.Sprintf("~%s%s tokens", text, units[0])
}

package check

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"mcploupe/internal/base/rawjson"
)

// regionFlag matches the flags of England, Scotland and Wales, which are spelled in tag characters.
var regionFlag = regexp.MustCompile(`\x{1F3F4}\x{E0067}\x{E0062}[\x{E0061}-\x{E007A}]{3}\x{E007F}`)

// checkCharacters reports the first string or key in a value that has a hidden character.
func checkCharacters(value rawjson.Value, at site) { findHidden(value, "", at) }

func findHidden(value rawjson.Value, path string, at site) (found bool) {
	if rawjson.Kind(value) == '"' {
		text := rawjson.Text(value)
		char, hides := firstHidden(text)
		if hides {
			const format = "%s contains %U, a character that a model reads but a person cannot see."
			at.withEvidence([]byte(text)).add(hiddenCharacters, fmt.Sprintf(format, cmp.Or(path, "The text"), char))
		}
		return hides
	}
	for i, element := range rawjson.Elements(value) {
		if findHidden(element, path+"/"+strconv.Itoa(i), at) {
			return true
		}
	}
	for _, member := range rawjson.Members(value) {
		memberPath := path + "/" + member.Name
		if findHidden(rawjson.Quote(member.Name), memberPath, at) || findHidden(member.Value, memberPath, at) {
			return true
		}
	}
	return false
}

func firstHidden(text string) (hidden rune, found bool) {
	rightToLeft := strings.ContainsFunc(text, func(char rune) bool {
		return char > unicode.MaxASCII && unicode.In(char, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana)
	})
	previous := ' '
	for _, char := range regionFlag.ReplaceAllString(text, " ") {
		if invisible(char) && !ordinary(char, previous, rightToLeft) {
			return char, true
		}
		previous = char
	}
	return 0, false
}

func invisible(char rune) bool {
	if char <= unicode.MaxASCII {
		return unicode.IsControl(char) && char != '\n' && char != '\r' && char != '\t'
	}
	if unicode.Is(unicode.Prepended_Concatenation_Mark, char) {
		return false
	}
	return unicode.In(char, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// ordinary reports whether an invisible character is in normal use in an emoji or a writing system.
func ordinary(char, previous rune, rightToLeft bool) bool {
	switch {
	case unicode.Is(unicode.Join_Control, char):
		return previous > unicode.MaxASCII && unicode.In(previous, unicode.L, unicode.M, unicode.S) &&
			!unicode.In(previous, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Han)
	case invisible(previous):
		return false
	case unicode.Is(unicode.Variation_Selector, char):
		return previous > unicode.MaxASCII || strings.ContainsRune("#*0123456789", previous)
	case char == '\u200b': // these scripts put no spaces between words
		return unicode.In(previous, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
	}
	return rightToLeft && strings.ContainsRune("\u200e\u200f\u061c", char)
}

package textedit

import (
	"bytes"
	"errors"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"

	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// byteOrderMark is not counted in the offsets that the JSON parsers give.
const byteOrderMark = "\uFEFF"

func skippedBytes(text string) int { return len(text) - len(strings.TrimPrefix(text, byteOrderMark)) }

// CheckJSON marks where a text is not JSON as people type it. Blank text passes.
func CheckJSON(text string) []Mark {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	if _, err := rawjson.Standardize([]byte(text)); err != nil {
		return []Mark{SyntaxMark(text, err)}
	}
	return nil
}

// SyntaxMark marks the character at which JSON stops being valid, or the first if the error has no place.
func SyntaxMark(text string, err error) Mark {
	offset := 0
	if syntax, ok := errors.AsType[*rawjson.SyntaxError](err); ok {
		offset = syntax.Offset
	}
	start, end := characterAt(text, skippedBytes(text)+offset)
	return Mark{Start: start, End: end, Message: human.Ended("Invalid JSON: " + err.Error())}
}

// Complaint is what a schema says about the value at a JSON Pointer.
type Complaint struct{ Pointer, Message string }

// MarkValues marks the values that complaints are about, as warnings. In a text that is not JSON they mark the start.
// An object or array is marked by its opening bracket, and so is one from which the value is missing.
func MarkValues(text string, complaints []Complaint) []Mark {
	if len(complaints) == 0 {
		return nil
	}
	root, _ := hujson.Parse(rawjson.ForHuJSON([]byte(text))) // the root is then empty
	var marks []Mark
	for _, complaint := range complaints {
		pointer := jsontext.Pointer(complaint.Pointer)
		for pointer != "" && root.Find(string(pointer)) == nil {
			pointer = pointer.Parent()
		}
		value := root.Find(string(pointer))
		start := skippedBytes(text) + value.StartOffset
		end := min(start+1, len(text))
		if literal, ok := value.Value.(hujson.Literal); ok {
			end = start + len(literal)
		}
		marks = append(marks, Mark{Start: start, End: end, Message: complaint.Message, Warning: true})
	}
	return marks
}

// FormatJSON indents JSON. Comments stay.
func FormatJSON(text string) (string, error) {
	plain, err := rawjson.Standardize([]byte(text))
	if err != nil {
		return "", err
	}
	// Standardize blanks comments out, so their slashes go.
	if bytes.Count(plain, []byte("/")) == strings.Count(text, "/") {
		return string(rawjson.Indent(plain)), nil
	}
	formatted, err := hujson.Format(rawjson.ForHuJSON([]byte(text)))
	return strings.TrimSpace(string(formatted)), err
}

// Package template reads the URI templates of resources. It accepts variable names that RFC 6570 forbids
// but servers use, such as user-id.
package template

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/yosida95/uritemplate/v3"
)

// Template is a parsed URI template.
type Template struct {
	// Names are the variables, as they are written.
	Names []string
	// Forbidden are the names that RFC 6570 does not allow.
	Forbidden []string

	parsed *uritemplate.Template
}

// forbiddenCharacters are percent-encoded in names, which RFC 6570 allows.
const forbiddenCharacters = "-$"

var (
	expression    = regexp.MustCompile(`\{[^{}]*\}`)
	parameterName = regexp.MustCompile(`[?&;][\w.$-]+`)
	encodeName    = strings.NewReplacer("-", "%2d", "$", "%24").Replace
	decodeName    = strings.NewReplacer("%2d", "-", "%24", "$").Replace
)

// Parse reads a template.
func Parse(text string) (Template, error) {
	parsed, err := uritemplate.New(expression.ReplaceAllStringFunc(text, encodeName))
	if err != nil {
		return Template{}, whyInvalid(text)
	}
	template := Template{parsed: parsed}
	for _, encoded := range parsed.Varnames() {
		name := decodeName(encoded)
		template.Names = append(template.Names, name)
		if strings.ContainsAny(name, forbiddenCharacters) {
			template.Forbidden = append(template.Forbidden, name)
		}
	}
	return template, nil
}

func whyInvalid(text string) error {
	const invalid = "not a URI template of RFC 6570: "
	if strings.ContainsAny(expression.ReplaceAllString(text, ""), "{}") {
		return errors.New(invalid + "its braces do not match")
	}
	for _, part := range expression.FindAllString(text, -1) {
		if _, err := uritemplate.New(encodeName(part)); err != nil {
			return fmt.Errorf(invalid+"%.80q is not a valid expression", part)
		}
	}
	return errors.New(invalid + "it has a character that must be percent-encoded, such as a space")
}

// Warning says what is wrong with a template that can still be used, or returns "".
func (t Template) Warning() string {
	if len(t.Forbidden) == 0 {
		return ""
	}
	return fmt.Sprintf("RFC 6570 forbids the variable name %.80q, so some clients cannot expand this template", t.Forbidden[0])
}

// Match returns the variables of a URI, or nil if the URI does not fit the template.
func (t Template) Match(uri string) uritemplate.Values {
	encoded := t.parsed.Match(uri)
	if len(t.Forbidden) == 0 {
		return encoded
	}
	if encoded == nil {
		// Expressions such as {?page-size} match the name too.
		encoded = t.parsed.Match(parameterName.ReplaceAllStringFunc(uri, t.encodeParameter))
	}
	if encoded == nil {
		return nil
	}
	values := uritemplate.Values{}
	for name, value := range encoded {
		values.Set(decodeName(name), value)
	}
	return values
}

// encodeParameter encodes a match of parameterName, if it names a forbidden variable.
func (t Template) encodeParameter(parameter string) string {
	if slices.Contains(t.Forbidden, parameter[1:]) {
		return encodeName(parameter)
	}
	return parameter
}

// Expand fills in the variables.
func (t Template) Expand(values uritemplate.Values) (string, error) {
	encoded := uritemplate.Values{}
	for name, value := range values {
		encoded.Set(encodeName(name), value)
	}
	uri, err := t.parsed.Expand(encoded)
	// Expressions such as {?page-size} write the name too.
	var names []string
	for _, name := range t.Forbidden {
		names = append(names, encodeName(name), name)
	}
	return strings.NewReplacer(names...).Replace(uri), err
}

// Package mcpheader mirrors parts of a request into HTTP headers, as revision
// 2026-07-28 asks of Streamable HTTP.
package mcpheader

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// The protocol's headers.
const (
	Session     = "Mcp-Session-Id"
	Revision    = "Mcp-Protocol-Version"
	Method      = "Mcp-Method"
	Name        = "Mcp-Name"
	ParamPrefix = "Mcp-Param-"
)

const (
	annotation    = "x-mcp-header"
	encodedPrefix = "=?base64?"
	encodedSuffix = "?="
)

// Subject returns the tool, prompt or resource that a request names, if any.
func Subject(method string, params []byte) (subject string, ok bool) {
	switch method {
	case schema.MethodCallTool, schema.MethodGetPrompt:
		return rawjson.Text(rawjson.Get(params, "name")), true
	case schema.MethodGetTask, schema.MethodUpdateTask, schema.MethodCancelTask:
		return rawjson.Text(rawjson.Get(params, "taskId")), true
	case schema.MethodReadResource:
		return rawjson.Text(rawjson.Get(params, "uri")), true
	}
	return "", false
}

// Encode returns a value as it is where a header can carry it, else in base64.
func Encode(value string) string {
	unsafe := strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' })
	ambiguous := strings.HasPrefix(value, encodedPrefix) && strings.HasSuffix(value, encodedSuffix)
	if unsafe || ambiguous || value != strings.Trim(value, " ") {
		return encodedPrefix + base64.StdEncoding.EncodeToString([]byte(value)) + encodedSuffix
	}
	return value
}

// Decode is the reverse of Encode. It refuses a value that should have been encoded.
func Decode(header string) (value string, ok bool) {
	if encoded, isEncoded := strings.CutPrefix(header, encodedPrefix); isEncoded && strings.HasSuffix(encoded, encodedSuffix) {
		decoded, err := base64.StdEncoding.DecodeString(strings.TrimSuffix(encoded, encodedSuffix))
		return string(decoded), err == nil
	}
	return header, !strings.ContainsFunc(header, func(r rune) bool { return r > '~' })
}

// Param is a tool's argument that is mirrored into a header.
type Param struct {
	Header string
	Path   []string
}

// Params reads the annotations of a tool's input schema, or says what is wrong with them.
func Params(inputSchema []byte) ([]Param, error) {
	var finder paramFinder
	if strings.Contains(string(inputSchema), annotation) {
		finder.visit(inputSchema, nil, true)
	}
	return finder.params, finder.err
}

type paramFinder struct {
	params []Param
	err    error
}

// visit walks a schema. It is reachable while only properties keys led to it.
func (f *paramFinder) visit(subschema []byte, path []string, reachable bool) {
	for _, element := range rawjson.Elements(subschema) {
		f.visit(element, path, false)
	}
	object := rawjson.Members(subschema)
	for _, member := range object {
		switch member.Name {
		case annotation:
			if err := f.add(object, path, reachable); err != nil && f.err == nil {
				f.err = fmt.Errorf("%s %s %w", annotation, member.Value, err)
			}
		case "properties", "patternProperties", "dependentSchemas", "$defs", "definitions":
			for _, property := range rawjson.Members(member.Value) {
				f.visit(property.Value, append(slices.Clip(path), property.Name), reachable && member.Name == "properties")
			}
		case "const", "default", "enum", "examples": // values, not schemas
		default:
			f.visit(member.Value, path, false)
		}
	}
}

func (f *paramFinder) add(property rawjson.Object, path []string, reachable bool) error {
	name := property.Text(annotation)
	header := ParamPrefix + name
	switch {
	case !httpguts.ValidHeaderFieldName(name):
		return errors.New("is not a valid header name")
	case !reachable || len(path) == 0:
		return errors.New("is not on a property reached through properties alone")
	case !mirrorable(property.Get("type")):
		return fmt.Errorf("is on %s, which is not a string, an integer or a boolean", strings.Join(path, "."))
	case slices.ContainsFunc(f.params, func(other Param) bool { return strings.EqualFold(other.Header, header) }):
		return errors.New("is used twice")
	}
	f.params = append(f.params, Param{header, path})
	return nil
}

func mirrorable(types rawjson.Value) bool {
	if rawjson.Kind(types) != '[' {
		return slices.Contains([]string{"string", "integer", "boolean"}, rawjson.Text(types))
	}
	listed := slices.DeleteFunc(rawjson.Elements(types), func(name rawjson.Value) bool { return rawjson.Text(name) == "null" })
	return len(listed) > 0 && !slices.ContainsFunc(listed, func(name rawjson.Value) bool { return !mirrorable(name) })
}

// Value returns the text that the header must carry for these arguments, if it is sent at all.
func (p Param) Value(arguments []byte) (text string, ok bool) {
	switch value := rawjson.Get(arguments, p.Path...); rawjson.Kind(value) {
	case '"', 't', 'f':
		return rawjson.Plain(value), true
	case '0':
		// 42.0 and 4.2e1 are integers too, and go as 42.
		if number, err := strconv.ParseFloat(string(value), 64); err == nil && math.Abs(number) < 1<<53 {
			return strconv.FormatFloat(number, 'f', -1, 64), true
		}
		return string(value), true
	}
	return "", false
}

// ForArguments returns the headers that mirror a call's arguments.
func ForArguments(params []Param, arguments []byte) http.Header {
	header := http.Header{}
	for _, param := range params {
		if value, ok := param.Value(arguments); ok {
			header.Set(param.Header, Encode(value))
		}
	}
	return header
}

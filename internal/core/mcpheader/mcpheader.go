// Package mcpheader mirrors parts of a request into HTTP headers, as protocol version
// 2026-07-28 requires for Streamable HTTP.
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
	"mcploupe/internal/core/shape"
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

// Subject returns the tool, prompt, resource or event that a request names, if any.
func Subject(method string, params []byte) (subject string, ok bool) {
	switch method {
	case schema.MethodCallTool, schema.MethodGetPrompt,
		schema.MethodPollEvents, schema.MethodStreamEvents, schema.MethodSubscribeEvents, schema.MethodUnsubscribeEvents:
		return rawjson.Text(rawjson.Get(params, "name")), true
	case schema.MethodGetTask, schema.MethodUpdateTask, schema.MethodCancelTask:
		return rawjson.Text(rawjson.Get(params, "taskId")), true
	case schema.MethodReadResource:
		return rawjson.Text(rawjson.Get(params, "uri")), true
	}
	return "", false
}

// Encode returns a value unchanged if it is safe in a header, and in base64 otherwise.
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

// Params reads the x-mcp-header annotations of a tool's input schema.
// It returns the valid ones, and an error for the first invalid one.
func Params(inputSchema []byte) (params []Param, err error) {
	if !strings.Contains(string(inputSchema), annotation) {
		return nil, nil
	}
	shape.WalkAll(inputSchema, func(subschema shape.Subschema) {
		if !subschema.Has(annotation) {
			return
		}
		param, invalid := newParam(subschema, params)
		if invalid == nil {
			params = append(params, param)
		} else if err == nil {
			err = fmt.Errorf("%s %s %w", annotation, subschema.Get(annotation), invalid)
		}
	})
	return params, err
}

func newParam(property shape.Subschema, earlier []Param) (Param, error) {
	name := property.Text(annotation)
	header := ParamPrefix + name
	path := property.PropertyPath()
	switch {
	case !httpguts.ValidHeaderFieldName(name):
		return Param{}, errors.New("is not a valid header name")
	case path == nil:
		return Param{}, errors.New("is not on a property reached through properties alone")
	case !fitsInHeader(shape.Types(property.Get("type"))):
		return Param{}, fmt.Errorf("is on %s, which is not a string, an integer or a boolean", strings.Join(path, "."))
	case slices.ContainsFunc(earlier, func(other Param) bool { return strings.EqualFold(other.Header, header) }):
		return Param{}, errors.New("is used twice")
	}
	return Param{header, path}, nil
}

// fitsInHeader reports whether the types are strings, integers or booleans, optionally with null.
func fitsInHeader(types []string) (fits bool) {
	for _, name := range types {
		switch name {
		case "string", "integer", "boolean":
			fits = true
		case "null":
		default:
			return false
		}
	}
	return fits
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

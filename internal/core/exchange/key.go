package exchange

import (
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/mcpheader"
)

// Key is equal for requests with the same method and parameters.
type Key [sha256.Size]byte

// addedMeta lists the _meta keys that a client adds automatically.
var addedMeta = []string{
	schema.MetaProgressToken, schema.MetaRevision, schema.MetaClientInfo, schema.MetaCapabilities, schema.MetaLogLevel,
	"traceparent", "tracestate", "baggage",
}

// Without returns an object without some members.
func Without(object rawjson.Object, names ...string) rawjson.Object {
	isNamed := func(member rawjson.Member) bool { return slices.Contains(names, member.Name) }
	return slices.DeleteFunc(slices.Clone(object), isNamed)
}

// WithoutMeta returns an object without some keys of its _meta, and without a _meta that is empty.
func WithoutMeta(object rawjson.Object, keys ...string) rawjson.Object {
	if meta := Without(rawjson.Members(object.Get("_meta")), keys...); len(meta) > 0 {
		return object.With("_meta", meta.Raw())
	}
	return object.With("_meta", nil)
}

// OwnMeta returns the _meta of a request's parameters, without what a client adds automatically.
func OwnMeta(params rawjson.Object) rawjson.Object {
	return Without(rawjson.Members(params.Get("_meta")), addedMeta...)
}

// ownParams returns the parameters without those that a client adds automatically.
func ownParams(params rawjson.Value) rawjson.Object {
	own := WithoutMeta(Without(rawjson.Members(params), "inputResponses", "requestState"), addedMeta...)
	// Some clients omit empty arguments or an empty cursor, and others send {} or null.
	return slices.DeleteFunc(own, func(member rawjson.Member) bool {
		if member.Name != "arguments" && member.Name != "cursor" {
			return false
		}
		value := string(rawjson.Compact(member.Value))
		return value == "{}" || value == "null"
	})
}

// KeyOf ignores key order, the spelling of strings and fractions, and what a client adds automatically.
func KeyOf(method string, params rawjson.Value) Key {
	sorted := Sorted(ownParams(params).Raw())
	plain, _ := jsontext.AppendFormat(nil, sorted, rawjson.Lenient, jsontext.CanonicalizeRawFloats(true)) // it is valid
	return sha256.Sum256(append(rawjson.Quote(method), plain...))
}

// Sorted writes a value with the keys of its objects in order. Text that is not JSON comes back unchanged.
func Sorted(raw rawjson.Value) rawjson.Value {
	sorted, err := jsontext.AppendFormat(nil, raw, rawjson.Lenient, jsontext.ReorderRawObjects(true))
	if err != nil {
		return raw
	}
	return sorted
}

// Label names a request for people, as in `tools/call add {"a":1}`.
func Label(method string, params rawjson.Value) string {
	words := []string{method}
	rest := ownParams(params)
	if subject, named := mcpheader.Subject(method, params); named {
		words = append(words, subject)
		rest = Without(rest, "name", "uri", "taskId")
	}
	if len(rest) == 1 && rest.Has("arguments") {
		words = append(words, string(rawjson.Compact(rest.Get("arguments"))))
	} else if len(rest) > 0 {
		words = append(words, string(rawjson.Compact(rest.Raw())))
	}
	return human.Cut(strings.Join(words, " "), 300)
}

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

// Key is equal for requests that ask the same.
type Key [sha256.Size]byte

// addedMeta is what a client puts into _meta by itself.
var addedMeta = []string{
	schema.MetaProgressToken, schema.MetaRevision, schema.MetaClientInfo, schema.MetaCapabilities, schema.MetaLogLevel,
	"traceparent", "tracestate", "baggage",
}

// Without returns an object without some members.
func Without(object rawjson.Object, names ...string) rawjson.Object {
	return slices.DeleteFunc(slices.Clone(object), func(member rawjson.Member) bool { return slices.Contains(names, member.Name) })
}

// WithoutMeta returns an object without some keys of its _meta, and without a _meta that is empty.
func WithoutMeta(object rawjson.Object, keys ...string) rawjson.Object {
	if meta := Without(rawjson.Members(object.Get("_meta")), keys...); len(meta) > 0 {
		return object.With("_meta", meta.Raw())
	}
	return object.With("_meta", nil)
}

func ownParams(params rawjson.Value) rawjson.Object {
	own := WithoutMeta(Without(rawjson.Members(params), "inputResponses", "requestState"), addedMeta...)
	// Clients differ in how they write that there are none.
	return slices.DeleteFunc(own, func(member rawjson.Member) bool {
		return (member.Name == "arguments" || member.Name == "cursor") && slices.Contains([]string{"{}", "null"}, string(rawjson.Compact(member.Value)))
	})
}

// KeyOf leaves out of account the order of keys, how strings and fractions are written, and what a client adds by itself.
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
	words, rest := []string{method}, ownParams(params)
	if subject, named := mcpheader.Subject(method, params); named {
		words, rest = append(words, subject), Without(rest, "name", "uri", "taskId")
	}
	if len(rest) == 1 && rest.Has("arguments") {
		words = append(words, string(rawjson.Compact(rest.Get("arguments"))))
	} else if len(rest) > 0 {
		words = append(words, string(rawjson.Compact(rest.Raw())))
	}
	return human.Cut(strings.Join(words, " "), 300)
}

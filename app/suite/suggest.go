package suite

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"mcploupe/internal/base/human"
	"mcploupe/internal/base/jq"
	"mcploupe/internal/base/rawjson"
)

const (
	maxSuggestions = 4
	maxLiteral     = 80
)

// epoch is a time since 1970, in seconds, milliseconds, microseconds or nanoseconds.
var epoch = regexp.MustCompile(`^[12]\d{9}(\d{3}){0,3}(\.\d+)?$`)

// usualPlaces are where results usually have their content: as a jq path, and as the keys that lead there.
var usualPlaces = []struct{ path, keys string }{
	{".error.code", "error code"},
	{".error.message", "error message"},
	{".content[0].text", "content 0 text"},
	{".contents[0].text", "contents 0 text"},
	{".messages[0].content.text", "messages 0 content text"},
	{".content[0].mimeType", "content 0 mimeType"},
	{".contents[0].mimeType", "contents 0 mimeType"},
}

// skippedMembers are covered elsewhere, or are not worth an assertion.
var skippedMembers = []string{"structuredContent", "error", "_meta", "resultType", "isError", "ttlMs", "cacheScope"}

// Suggest returns a few assertions that pass for a result, the most useful first.
// Of ids and times, which will differ in the next run, they check only the type. VaryingValues are more of those.
func Suggest(result rawjson.Value, varyingValues ...string) []string {
	members := rawjson.Members(result)
	s := suggester{varyingValues}
	var found []string
	if structured := members.Get("structuredContent"); structured != nil {
		found = s.suggest(".structuredContent", structured, 2)
		found = found[:min(len(found), maxSuggestions-1)]
	}
	for _, place := range usualPlaces {
		keys := strings.Fields(place.keys)
		value := rawjson.Get(members.Get(keys[0]), keys[1:]...)
		text := rawjson.Value(rawjson.Text(value))
		switch kind := rawjson.Kind(text); {
		case kind != '{' && kind != '[' || rawjson.Check(text) != nil:
			found = append(found, s.suggest(place.path, value, 0)...)
		case kind == '[':
			found = append(found, s.suggest(place.path+" | fromjson", text, 0)...)
		case len(found) == 0:
			found = s.suggest(place.path+" | fromjson | ", text, 2)
		default:
			found = append(found, hasType(place.path+" | fromjson", "object"))
		}
	}
	for _, member := range members {
		if len(found) < maxSuggestions && !slices.Contains(skippedMembers, member.Name) {
			found = append(found, s.suggestMember("", member.Name, members, 0)...)
		}
	}
	return slices.Compact(found[:min(len(found), maxSuggestions)])
}

// suggester remembers the ids and times that it has met, since a result's text often repeats them.
type suggester struct{ varyingValues []string }

// suggest returns assertions about a value. It descends into objects as far as depth.
func (s *suggester) suggest(path string, value rawjson.Value, depth int) (found []string) {
	switch kind := rawjson.Kind(value); {
	case kind == '{' && depth > 0:
		members := rawjson.Members(value)
		for _, member := range members[:min(len(members), 4*maxSuggestions)] {
			found = append(found, s.suggestMember(path, member.Name, members, depth-1)...)
		}
	case kind == '[':
		return []string{fmt.Sprintf("%s | length == %d", path, len(rawjson.Elements(value)))}
	case kind == '"':
		return []string{s.suggestText(path, rawjson.Text(value))}
	case kind == '0' && (epoch.Match(value) || slices.Contains(s.varyingValues, string(value))):
		return []string{hasType(path, "number")}
	case kind != 0 && kind != '{' && len(value) <= maxLiteral:
		return []string{fmt.Sprintf("%s == %s", path, value)}
	}
	return found
}

func (s *suggester) suggestMember(parent, key string, members rawjson.Object, depth int) []string {
	path := jq.MemberPath(parent, key)
	value := members.Get(key)
	var typeName string
	switch rawjson.Kind(value) {
	case '"':
		typeName = "string"
	case '0':
		typeName = "number"
	}
	if typeName == "" || !keyVaries(key) {
		return s.suggest(path, value, depth)
	}
	s.varyingValues = append(s.varyingValues, rawjson.Plain(value))
	return []string{hasType(path, typeName)}
}

func (s *suggester) suggestText(path, text string) string {
	// An id that starts within the literal may end after it.
	start := steadyStart(text[:min(len(text), 2*maxLiteral)], s.varyingValues)
	if len(start) > maxLiteral {
		start = strings.TrimSuffix(human.Cut(start, maxLiteral/2), "…")
	}
	switch {
	case start == text:
		return fmt.Sprintf("%s == %s", path, rawjson.Quote(text))
	case strings.ContainsFunc(start, unicode.IsLetter):
		return fmt.Sprintf("%s | startswith(%s)", path, rawjson.Quote(start))
	}
	return hasType(path, "string")
}

func hasType(path, typeName string) string { return fmt.Sprintf("%s | type == %q", path, typeName) }

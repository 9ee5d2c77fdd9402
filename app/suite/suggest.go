package suite

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

const (
	maxSuggestions = 4
	maxLiteral     = 80
)

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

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
func Suggest(result rawjson.Value) []string {
	members := rawjson.Members(result)
	var found []string
	if structured := members.Get("structuredContent"); structured != nil {
		found = suggestFor(".structuredContent", structured, 2)
		found = found[:min(len(found), maxSuggestions-1)]
	}
	for _, place := range usualPlaces {
		keys := strings.Fields(place.keys)
		value := rawjson.Get(members.Get(keys[0]), keys[1:]...)
		text := rawjson.Value(rawjson.Text(value))
		if len(found) == 0 && rawjson.Kind(text) == '{' && rawjson.Check(text) == nil {
			found = suggestFor(place.path+" | fromjson | ", text, 2)
		} else {
			found = append(found, suggestFor(place.path, value, 0)...)
		}
	}
	for _, member := range members {
		if len(found) < maxSuggestions && !slices.Contains(skippedMembers, member.Name) {
			found = append(found, suggestFor(pathTo("", member.Name), members.Get(member.Name), 0)...)
		}
	}
	return slices.Compact(found[:min(len(found), maxSuggestions)])
}

func pathTo(parent, key string) string {
	if identifier.MatchString(key) {
		return parent + "." + key
	}
	return parent + "." + string(rawjson.Quote(key))
}

// suggestFor returns assertions about a value. It descends into objects as far as depth.
func suggestFor(path string, value rawjson.Value, depth int) (found []string) {
	switch kind := rawjson.Kind(value); {
	case kind == '{' && depth > 0:
		members := rawjson.Members(value)
		for _, member := range members[:min(len(members), 4*maxSuggestions)] {
			found = append(found, suggestFor(pathTo(path, member.Name), members.Get(member.Name), depth-1)...)
		}
	case kind == '[':
		return []string{fmt.Sprintf("%s | length == %d", path, len(rawjson.Elements(value)))}
	case kind == '"' && len(rawjson.Text(value)) > maxLiteral:
		start := strings.TrimSuffix(human.Cut(rawjson.Text(value), maxLiteral/2), "…")
		return []string{fmt.Sprintf("%s | startswith(%s)", path, rawjson.Quote(start))}
	case kind == '"':
		return []string{fmt.Sprintf("%s == %s", path, rawjson.Quote(rawjson.Text(value)))}
	case kind != 0 && kind != '{' && len(value) <= maxLiteral:
		return []string{fmt.Sprintf("%s == %s", path, value)}
	}
	return found
}

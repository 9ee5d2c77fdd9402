package check

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/yosida95/uritemplate/v3"

	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

const (
	// maxPages is where our client stops following cursors.
	maxPages = 10_000
	// maxPaging bounds the listings under way, since a client may never ask for the next page.
	maxPaging = 16

	largeEntry    = 16 << 10
	largeToolList = 256 << 10
)

// listKind has the noun for a list's entries, the member that holds them, and the one that identifies each.
type listKind struct{ noun, member, key string }

var listKinds = map[string]listKind{
	schema.MethodListTools:     {"tool", "tools", "name"},
	schema.MethodListPrompts:   {"prompt", "prompts", "name"},
	schema.MethodListResources: {"resource", "resources", "uri"},
	schema.MethodListTemplates: {"template", "resourceTemplates", "uriTemplate"},
}

// listing is one pass through the pages of a list.
type listing struct {
	*report
	kind     listKind
	revision schema.Revision
	// next is the cursor of the page that is awaited.
	next           string
	cursors, keys  map[string]bool
	entries, bytes int
	outputs        map[string]*schema.Validator
}

func (r *run) takePage(kind listKind, asked *request, revision schema.Revision, result rawjson.Object, at site) {
	list := r.listingFor(kind, asked.cursor)
	if list == nil {
		return
	}
	list.revision, at.report = revision, list.report
	for _, entry := range rawjson.Elements(result.Get(kind.member)) {
		list.judgeEntry(entry, at.showing(entry))
	}
	next := result.Get("nextCursor")
	list.next = rawjson.Plain(next)
	switch {
	case next == nil || rawjson.Kind(next) == 'n' || list.next == "" && !revision.Stateless():
	case list.cursors[list.next]:
		at.showing(next).flag(cursorLoop, "The server gave the same cursor twice, so its pages go round in a loop.")
	case len(list.cursors)+1 == maxPages:
		at.showing(next).flag(cursorLoop, fmt.Sprintf("The list has not ended after %d pages.", maxPages))
	default:
		list.cursors[list.next] = true
		r.paging = append(r.paging[max(0, len(r.paging)-maxPaging):], list)
		return
	}
	if kind.noun == "tool" && list.bytes > largeToolList {
		at.showing([]byte(human.Count(list.entries, "tool"))).flag(largeDefinition, "The tools take "+human.Size(int64(list.bytes))+" of a model's context in all.")
	}
	list.cursors, list.keys = nil, nil
	r.listed[asked.method] = list
}

// listingFor returns the listing that a page belongs to, or nil for a cursor that none awaits.
func (r *run) listingFor(kind listKind, cursor *string) *listing {
	if cursor == nil {
		return &listing{
			report: newReport(r.checker.Mask), kind: kind,
			cursors: map[string]bool{}, keys: map[string]bool{}, outputs: map[string]*schema.Validator{},
		}
	}
	for i, list := range slices.Backward(r.paging) {
		if list.kind == kind && list.next == *cursor {
			r.paging = slices.Delete(r.paging, i, i+1)
			return list
		}
	}
	return nil
}

var hasScheme = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:`)

func (l *listing) judgeEntry(raw rawjson.Value, at site) {
	l.entries++
	entry, noun := rawjson.Members(raw), l.kind.noun
	key := entry.Text(l.kind.key)
	if at.subject = noun + " " + key; key == "" {
		at.subject = fmt.Sprintf("%s number %d", noun, l.entries)
	}
	if problem := misshapen(noun, raw); problem != "" {
		at.flag(malformedEntry, "The entry is malformed at "+problem+".")
	} else if key == "" {
		at.flag(malformedEntry, "Its "+l.kind.key+" is empty.")
	}
	judgeCharacters(raw, at)
	if key == "" {
		return
	}
	repeated := l.keys[key]
	if l.keys[key] = true; repeated {
		at.flag(duplicateEntry, "An earlier entry has the same "+l.kind.key+".")
	}

	// A model is not shown these two.
	size := len(rawjson.Compact(entry.With("icons", nil).With("_meta", nil).Raw()))
	if l.bytes += size; size > largeEntry {
		at.flag(largeDefinition, "Its definition takes "+human.Size(int64(size))+".")
	}
	if (noun == "tool" || noun == "prompt") && strings.TrimSpace(entry.Text("description")) == "" {
		at.flag(missingDescription, "It has no description.")
	}
	switch noun {
	case "tool":
		if output := judgeTool(entry, l.revision, at); !repeated {
			l.outputs[key] = output
		}
	case "prompt":
		judgeArguments(entry.Get("arguments"), at)
	case "resource":
		if !hasScheme.MatchString(key) {
			at.flag(malformedEntry, "Its uri has no scheme, such as file:.")
		}
	case "template":
		if _, err := uritemplate.New(key); err != nil {
			at.flag(malformedEntry, "Its uriTemplate is not a URI template of RFC 6570.")
		}
	}
}

func judgeArguments(arguments rawjson.Value, at site) {
	seen := map[string]bool{}
	for _, argument := range rawjson.Elements(arguments) {
		name := rawjson.Text(rawjson.Get(argument, "name"))
		if seen[name] && name != "" {
			at.showing(arguments).flag(duplicateEntry, "It has two arguments named "+name+".")
		}
		seen[name] = true
	}
}

package check

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/template"
)

const (
	// maxPages and maxEntries are where our client stops listing.
	maxPages   = 10_000
	maxEntries = 100_000
	// maxPaging limits the unfinished listings, since a client may never ask for the next page.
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
	schema.MethodListSkills:    {"skill", "skills", "uri"},
}

// listing is one pass through the pages of a list.
type listing struct {
	*report
	kind    listKind
	version schema.Revision
	// next is the cursor of the next page.
	next           string
	cursors, keys  map[string]bool
	entries, bytes int
	outputs        map[string]*schema.Validator
	// views has the URIs that tools name as their views.
	views map[string]bool
	// skillFiles has the files of the skills that are within skillBudget, by URI.
	skillFiles  map[string][]skillFile
	skillBudget skillBudget
}

func (r *run) takePage(kind listKind, req *request, version schema.Revision, result rawjson.Object, at site) {
	list := r.listingFor(kind, req.cursor)
	if list == nil {
		return
	}
	list.version = version
	at.report = list.report
	entries, tooMany := rawjson.ElementsUpTo(result.Get(kind.member), maxEntries-list.entries)
	for _, entry := range entries {
		list.checkEntry(entry, at.withEvidence(entry))
	}
	next := result.Get("nextCursor")
	list.next = rawjson.Plain(next)
	switch {
	case tooMany:
		at.add(cannotCheck, fmt.Sprintf("The list has more than the limit of %d entries.", maxEntries))
	case next == nil || rawjson.Kind(next) == 'n' || list.next == "" && !version.Stateless(): // the last page
	case list.cursors[list.next]:
		at.withEvidence(next).add(cursorLoop, "The server returned the same cursor twice, so pagination never ends.")
	case len(list.cursors)+1 == maxPages:
		at.withEvidence(next).add(cursorLoop, fmt.Sprintf("The list has not ended after %d pages.", maxPages))
	default:
		list.cursors[list.next] = true
		r.paging = append(r.paging[max(0, len(r.paging)-maxPaging):], list)
		return
	}
	if kind.noun == "tool" && list.bytes > largeToolList {
		at.evidence = []byte(human.Count(list.entries, "tool"))
		at.add(largeDefinition, "Together, the tools take "+human.Size(int64(list.bytes))+" of a model's context.")
	}
	list.cursors = nil
	list.keys = nil
	r.listed[req.method] = list
}

// listingFor returns the listing that a page belongs to, or nil for an unknown cursor.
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

func (l *listing) checkEntry(raw rawjson.Value, at site) {
	l.entries++
	entry := rawjson.Members(raw)
	noun := l.kind.noun
	key := entry.Text(l.kind.key)
	at.subject = noun + " " + key
	if key == "" {
		at.subject = fmt.Sprintf("%s number %d", noun, l.entries)
	}
	if problem := shapeViolation(noun, raw); problem != "" {
		at.add(malformedEntry, "The entry is malformed at "+problem+".")
	} else if key == "" {
		at.add(malformedEntry, "The "+l.kind.key+" is empty.")
	}
	checkCharacters(raw, at)
	if key == "" {
		return
	}
	repeated := l.keys[key]
	l.keys[key] = true
	if repeated {
		at.add(duplicateEntry, "An earlier entry has the same "+l.kind.key+".")
	}

	if noun == "skill" {
		l.checkSkill(raw, at)
		return
	}

	// Icons and _meta are not sent to a model.
	size := len(rawjson.Compact(entry.With("icons", nil).With("_meta", nil).Raw()))
	l.bytes += size
	if size > largeEntry {
		at.add(largeDefinition, "The definition takes "+human.Size(int64(size))+".")
	}
	if (noun == "tool" || noun == "prompt") && strings.TrimSpace(entry.Text("description")) == "" {
		at.add(missingDescription, "The "+noun+" has no description.")
	}
	switch noun {
	case "tool":
		l.checkAppTool(raw, at)
		output := checkTool(entry, l.version, at)
		if !repeated {
			l.outputs[key] = output
		}
	case "prompt":
		checkArguments(entry.Get("arguments"), at)
	case "resource":
		checkAppResource(raw, at)
		if !hasScheme.MatchString(key) {
			at.add(malformedEntry, "The uri has no scheme (such as file:).")
		}
	case "template":
		parsed, err := template.Parse(key)
		if err != nil {
			at.add(malformedEntry, "The uriTemplate is "+err.Error()+".")
		} else if warning := parsed.Warning(); warning != "" {
			at.add(templateName, warning+".")
		}
	}
}

func checkArguments(arguments rawjson.Value, at site) {
	seen := map[string]bool{}
	for _, argument := range rawjson.Elements(arguments) {
		name := rawjson.Text(rawjson.Get(argument, "name"))
		if seen[name] && name != "" {
			at.withEvidence(arguments).add(duplicateEntry, "The prompt has two arguments named "+name+".")
		}
		seen[name] = true
	}
}

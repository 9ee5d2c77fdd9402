package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/template"
)

const (
	maxPages   = 10_000
	maxEntries = 100_000
	// maxListBytes bounds the pages of one list together, since their entries and cursors are kept.
	maxListBytes = 128 << 20
	// maxNotedFaults keeps a list that is wrong throughout from flooding the log.
	maxNotedFaults = 20
)

// List is the entries of all pages of a list.
type List[T any] struct {
	Entries []Entry[T]
	// Fault says why the list may be incomplete, if it may.
	Fault string
	// Rest is the first page's result without its entries and cursor: cache hints, and _meta.
	Rest json.RawMessage
}

// Entry is one entry of a list. Where it has a fault, Value holds what could be read.
type Entry[T any] struct {
	Value T
	Raw   json.RawMessage
	// Key is the name, URI or template that identifies the entry.
	Key   string
	Fault string
	// Dropped marks a tool that the protocol forbids a client to offer or call.
	Dropped bool
}

// listing describes one kind of list.
type listing[T any] struct {
	method string
	// member names the result's array, and key the member that identifies an entry.
	member, key string
	// check, if it is not nil, finds further faults in an entry.
	check func(*connection, *Entry[T]) error
}

// ListTools returns the server's tools, and notes their schemas for later calls.
func (c *Client) ListTools(ctx context.Context, options ...CallOption) (List[schema.Tool], error) {
	tools := listing[schema.Tool]{method: schema.MethodListTools, member: "tools", key: "name", check: checkTool}
	conn, list, failure := tools.fetch(ctx, c, options)
	if failure == nil {
		conn.learnTools(list.Entries)
	}
	return list, asError(failure)
}

// ListResources returns the server's resources.
func (c *Client) ListResources(ctx context.Context, options ...CallOption) (List[schema.Resource], error) {
	resources := listing[schema.Resource]{method: schema.MethodListResources, member: "resources", key: "uri"}
	_, list, failure := resources.fetch(ctx, c, options)
	return list, asError(failure)
}

// ListResourceTemplates returns the server's resource templates.
func (c *Client) ListResourceTemplates(ctx context.Context, options ...CallOption) (List[schema.ResourceTemplate], error) {
	templates := listing[schema.ResourceTemplate]{
		method: schema.MethodListTemplates, member: "resourceTemplates", key: "uriTemplate", check: checkTemplate,
	}
	_, list, failure := templates.fetch(ctx, c, options)
	return list, asError(failure)
}

// ListPrompts returns the server's prompts.
func (c *Client) ListPrompts(ctx context.Context, options ...CallOption) (List[schema.Prompt], error) {
	prompts := listing[schema.Prompt]{method: schema.MethodListPrompts, member: "prompts", key: "name"}
	_, list, failure := prompts.fetch(ctx, c, options)
	return list, asError(failure)
}

func checkTemplate(_ *connection, entry *Entry[schema.ResourceTemplate]) error {
	parsed, err := template.Parse(entry.Key)
	if err != nil {
		return fmt.Errorf("it is %w", err)
	}
	if warning := parsed.Warning(); warning != "" {
		return errors.New(warning)
	}
	return nil
}

func (l listing[T]) fetch(ctx context.Context, client *Client, options []CallOption) (*connection, List[T], *Error) {
	var list List[T]
	var params rawjson.Object
	cursors := map[string]bool{}
	keys := map[string]bool{}
	faults := 0
	size := 0
	for {
		conn, page, failure := client.request(ctx, l.method, params, options)
		if failure != nil {
			return nil, list, failure
		}
		result := rawjson.Members(page.result)
		entries := result.Get(l.member)
		if rawjson.Kind(entries) != '[' {
			return nil, list, page.malformed(errors.New(l.member + " is " + rawjson.Describe(entries) + ", not an array"))
		}
		if list.Rest == nil {
			list.Rest = result.With(l.member, nil).With("nextCursor", nil).Raw()
		}
		size += len(page.result)
		elements, tooMany := rawjson.ElementsUpTo(entries, maxEntries-len(list.Entries))
		for _, raw := range elements {
			entry := l.read(conn, raw, keys)
			list.Entries = append(list.Entries, entry)
			if entry.Fault == "" {
				continue
			}
			faults++
			if faults <= maxNotedFaults {
				conn.note(page.exchange, fmt.Sprintf("Entry %d of %s (%s): %s",
					len(list.Entries), l.member, human.Line(entry.Key, 120), entry.Fault))
			}
		}

		next := result.Get("nextCursor")
		cursor := rawjson.Plain(next)
		switch {
		case tooMany:
			list.Fault = fmt.Sprintf("Listing stopped at the limit of %d entries.", maxEntries)
		// Only 2026-07-28 says that "" is a cursor. Older servers write it for "no more".
		case next == nil || rawjson.Kind(next) == 'n' || cursor == "" && !conn.serverInfo().Revision.Stateless():
			return conn, list, nil
		case cursors[cursor]:
			list.Fault = fmt.Sprintf("Listing stopped at a loop: the server repeated the cursor %.80q.", cursor)
		case size > maxListBytes:
			list.Fault = "Listing stopped at the limit of " + human.Size(maxListBytes) + "."
		case len(cursors)+1 == maxPages:
			list.Fault = fmt.Sprintf("Listing stopped at the limit of %d pages.", maxPages)
		}
		if list.Fault != "" {
			conn.note(page.exchange, list.Fault)
			return conn, list, nil
		}
		cursors[cursor] = true
		params = rawjson.Object{{Name: "cursor", Value: next}}
	}
}

func (l listing[T]) read(conn *connection, raw json.RawMessage, keys map[string]bool) Entry[T] {
	key := rawjson.Get(raw, l.key)
	entry := Entry[T]{Raw: raw, Key: rawjson.Text(key)}
	err := rawjson.Decode(raw, &entry.Value)
	if err == nil && entry.Key == "" {
		err = errors.New("it has no " + l.key)
	}
	if err == nil && l.check != nil {
		err = l.check(conn, &entry)
	}
	if err == nil && keys[entry.Key] {
		err = errors.New("an earlier entry has the same " + l.key)
	}
	keys[entry.Key] = true
	if err != nil {
		entry.Fault = human.Sentence(err.Error())
	}
	return entry
}

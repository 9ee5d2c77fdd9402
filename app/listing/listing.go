// Package listing reads a server's tools, resources, templates, prompts, skills and events into one shape.
package listing

import (
	"context"
	"strings"

	"mcploupe/app/cost"
	"mcploupe/app/output"
	"mcploupe/app/problem"
	"mcploupe/core/client"
	"mcploupe/internal/base/rawjson"
)

// Listing is one of a server's lists.
type Listing struct {
	Entries []Definition
	// Fault says why the list may be incomplete.
	Fault string
	// Cache says how long the server considers it fresh.
	Cache string
}

// CatalogKinds are the lists that need no extension.
var CatalogKinds = []Kind{Tool, Resource, Template, Prompt}

// OfferedBy reports whether a server declares the capability or the extension that the list needs.
func (k Kind) OfferedBy(server client.Server) bool {
	switch k {
	case Tool:
		return server.Capabilities.Tools != nil
	case Resource, Template:
		return server.Capabilities.Resources != nil
	case Prompt:
		return server.Capabilities.Prompts != nil
	}
	return server.HasExtension(k.Extension())
}

// FetchOffered is Fetch, with an empty list for a kind that the server does not offer.
func FetchOffered(ctx context.Context, server *client.Client, kind Kind) (Listing, error) {
	// Without a connection, Fetch fails. An empty list would count as one that was emptied.
	if declared := server.Server(); declared.Revision != "" && !kind.OfferedBy(declared) {
		return Listing{}, nil
	}
	list, err := Fetch(ctx, server, kind)
	// Many servers with resources have no handler for templates.
	if kind == Template && problem.IsUnknownMethod(err) {
		return Listing{}, nil
	}
	return list, err
}

// Fetch requests all pages of one of a server's lists.
func Fetch(ctx context.Context, server *client.Client, kind Kind) (Listing, error) {
	switch kind {
	case Tool:
		return fetch(ctx, server.ListTools, defineTool)
	case Resource:
		return fetch(ctx, server.ListResources, defineResource)
	case Template:
		return fetch(ctx, server.ListResourceTemplates, defineTemplate)
	case Skill:
		return fetch(ctx, server.ListSkills, defineSkill)
	case Event:
		return fetch(ctx, server.ListEvents, defineEvent)
	}
	return fetch(ctx, server.ListPrompts, definePrompt)
}

type listMethod[T any] func(context.Context, ...client.CallOption) (client.List[T], error)

func fetch[T any](ctx context.Context, request listMethod[T], define func(T) Definition) (Listing, error) {
	list, err := request(ctx)
	definitions := make([]Definition, len(list.Entries))
	for i, entry := range list.Entries {
		definition := define(entry.Value)
		definition.Key = entry.Key
		definition.Raw = entry.Raw
		definition.Fault = entry.Fault
		definition.Dropped = entry.Dropped
		if definition.Tokens == 0 {
			definition.Tokens = cost.Tokens(entry.Raw)
		}
		definitions[i] = definition
	}
	return Listing{Entries: definitions, Fault: list.Fault, Cache: output.CacheHint(rawjson.Members(list.Rest))}, err
}

// Capabilities describes each capability of a server, such as "resources: subscribe, listChanged".
func Capabilities(server client.Server) []string {
	var lines []string
	for _, capability := range rawjson.Members(rawjson.Get(server.Raw, "capabilities")) {
		var features []string
		for _, feature := range rawjson.Members(capability.Value) {
			if string(feature.Value) != "false" {
				features = append(features, feature.Name)
			}
		}
		line := capability.Name
		if len(features) > 0 {
			line += ": " + strings.Join(features, ", ")
		}
		lines = append(lines, line)
	}
	return lines
}

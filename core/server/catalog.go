package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"mcploupe/core/capture"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/mcpheader"
	"mcploupe/internal/core/template"
)

// A handler's context ends when its request is cancelled. If it returns a
// *schema.Error, the client gets that; any other error or a panic gives -32603.
// A tool that ran and failed should return a result with IsError instead.
type (
	// ToolHandler runs a tool, whose arguments have been checked against its schema.
	ToolHandler func(context.Context, *Call) (schema.ToolResult, error)
	// Preflight runs before a tool's handler, and before its call becomes a task.
	// The handler gets the answers to its questions by asking under the same keys.
	Preflight func(context.Context, *Call) error
	// ResourceHandler reads a resource, or a URI that matches a template.
	ResourceHandler func(context.Context, *Call) (schema.ResourceResult, error)
	// PromptHandler fills in a prompt. Its required arguments have been checked to be present.
	PromptHandler func(context.Context, *Call) (schema.PromptResult, error)
)

type (
	tool struct {
		arguments   *schema.Validator
		mirrored    []mcpheader.Param
		handle      ToolHandler
		preflights  []Preflight
		taskSupport schema.TaskSupport
	}
	resource         struct{ handle ResourceHandler }
	resourceTemplate struct {
		pattern    template.Template
		handle     ResourceHandler
		completers []Completer
	}
	prompt struct {
		arguments  []schema.PromptArgument
		handle     PromptHandler
		completers []Completer
	}
)

// registry is a list in the order of adding. The server's lock guards it.
type registry[T any] struct {
	entries []entry[T]
}

type entry[T any] struct {
	// key is the name or URI.
	key string
	// listed is the definition as a list result shows it.
	listed rawjson.Value
	value  T
}

func (r *registry[T]) index(key string) int {
	return slices.IndexFunc(r.entries, func(entry entry[T]) bool { return entry.key == key })
}

func add[T, D any](s *Server, list *registry[T], event capture.Event, key string, definition D, value T) error {
	listed, err := rawjson.Encode(definition)
	if err != nil || key == "" {
		return cmp.Or(err, errors.New("an entry needs a name or a URI"))
	}
	s.changeList(event, func() bool {
		if at := list.index(key); at >= 0 {
			list.entries[at] = entry[T]{key, listed, value}
		} else {
			list.entries = append(list.entries, entry[T]{key, listed, value})
		}
		return true
	})
	return nil
}

func remove[T any](s *Server, list *registry[T], event capture.Event, key string) bool {
	return s.changeList(event, func() bool {
		at := list.index(key)
		if at >= 0 {
			list.entries = slices.Delete(list.entries, at, at+1)
		}
		return at >= 0
	})
}

func find[T any](s *Server, list *registry[T], key string) (value T, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if at := list.index(key); at >= 0 {
		return list.entries[at].value, true
	}
	return value, false
}

func entries[T any](s *Server, list *registry[T]) []entry[T] {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(list.entries)
}

// AddTool adds a tool, or overwrites the one of that name. With no input schema it takes any object.
// If its Execution.TaskSupport allows, the handler may run as a task, which outlasts the request.
func (s *Server) AddTool(definition schema.Tool, handle ToolHandler, preflights ...Preflight) error {
	if definition.InputSchema == nil {
		definition.InputSchema = rawjson.Value(`{"type":"object"}`)
	}
	arguments, schemaErr := schema.Compile(definition.InputSchema)
	mirrored, headerErr := mcpheader.Params(definition.InputSchema)
	if err := cmp.Or(schemaErr, headerErr); err != nil {
		return fmt.Errorf("invalid input schema for the tool %s: %w", definition.Name, err)
	}
	return add(s, &s.tools, capture.EventToolsChanged, definition.Name, definition, tool{
		arguments:   arguments,
		mirrored:    mirrored,
		handle:      handle,
		preflights:  slices.Clone(preflights),
		taskSupport: definition.Execution.TaskSupport,
	})
}

// RemoveTool removes a tool, and reports whether there was one.
func (s *Server) RemoveTool(name string) bool {
	return remove(s, &s.tools, capture.EventToolsChanged, name)
}

// AddResource adds a resource, or overwrites the one with that URI.
func (s *Server) AddResource(definition schema.Resource, handle ResourceHandler) error {
	return add(s, &s.resources, capture.EventResourcesChanged, definition.URI, definition, resource{handle})
}

// RemoveResource removes a resource, and reports whether there was one.
func (s *Server) RemoveResource(uri string) bool {
	return remove(s, &s.resources, capture.EventResourcesChanged, uri)
}

// AddResourceTemplate adds a template of RFC 6570, or overwrites the same one.
// It also accepts variable names that the RFC forbids but servers use, such as user-id.
func (s *Server) AddResourceTemplate(
	definition schema.ResourceTemplate, handle ResourceHandler, completers ...Completer,
) error {
	pattern, err := template.Parse(definition.URITemplate)
	if err != nil {
		return fmt.Errorf("invalid URI template %s: %w", definition.URITemplate, err)
	}
	added := resourceTemplate{pattern, handle, slices.Clone(completers)}
	return add(s, &s.templates, capture.EventTemplatesChanged, definition.URITemplate, definition, added)
}

// RemoveResourceTemplate removes a template, and reports whether there was one.
func (s *Server) RemoveResourceTemplate(uriTemplate string) bool {
	return remove(s, &s.templates, capture.EventTemplatesChanged, uriTemplate)
}

// AddPrompt adds a prompt, or overwrites the one of that name.
func (s *Server) AddPrompt(definition schema.Prompt, handle PromptHandler, completers ...Completer) error {
	added := prompt{slices.Clone(definition.Arguments), handle, slices.Clone(completers)}
	return add(s, &s.prompts, capture.EventPromptsChanged, definition.Name, definition, added)
}

// RemovePrompt removes a prompt, and reports whether there was one.
func (s *Server) RemovePrompt(name string) bool {
	return remove(s, &s.prompts, capture.EventPromptsChanged, name)
}

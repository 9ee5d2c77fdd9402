package catalog

import (
	"bytes"
	"cmp"
	"errors"
	"strings"

	"mcploupe/app/form"
	"mcploupe/app/listing"
	"mcploupe/app/runs"
	"mcploupe/app/variables"
	"mcploupe/app/workspace"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// Mark is a change to an item that the user has not looked at yet.
type Mark string

// The marks.
const (
	MarkNew          Mark = "new"
	MarkChanged      Mark = "changed"
	MarkUpdated      Mark = "updated" // a subscribed resource has changed since it was read
	MarkUnsubscribed Mark = "unsubscribed"
)

const invalidArguments = "Invalid JSON in the arguments"

// Item is a tool, resource, template, prompt, skill or event, with what the user has done with it.
type Item struct {
	listing.Definition
	Catalog *Catalog
	Runs    *runs.History
	Mark    Mark
	// Subscription is the URI that is subscribed to, if any.
	Subscription string
	// AsTask says that the user wants the tool run as a task.
	AsTask bool

	form *form.Form
	// lowerName and lowerText are prepared for the search.
	lowerName, lowerText string
}

func (c *Catalog) newItem(definition listing.Definition) *Item {
	item := &Item{Definition: definition, Catalog: c}
	key := item.workspaceKey()
	item.Runs = c.runner.NewHistory(key)
	item.AsTask = c.settings.Item(key).AsTask
	return item
}

func (i *Item) workspaceKey() string { return string(i.Kind) + " " + i.Key }

func (i *Item) setDefinition(definition listing.Definition) {
	schemaChanged := !bytes.Equal(i.Schema, definition.Schema)
	i.Definition = definition
	if schemaChanged && i.form != nil {
		i.newForm(i.form.JSON())
	}
	i.lowerName = strings.ToLower(i.Key)
	i.lowerText = i.lowerName + " " + strings.ToLower(i.Title+" "+i.Description)
}

// IsResource reports whether the item is a resource or a resource template.
func (i *Item) IsResource() bool { return i.Kind == listing.Resource || i.Kind == listing.Template }

// Label is the item's name in a list.
func (i *Item) Label() string {
	if i.IsResource() || i.Kind == listing.Skill {
		return human.Line(cmp.Or(i.Title, i.Key, "(no URI)"), 200)
	}
	return human.Line(cmp.Or(i.Key, "(no name)"), 200)
}

// Form returns the item's arguments.
func (i *Item) Form() *form.Form {
	if i.form == nil {
		i.newForm(i.Catalog.settings.Item(i.workspaceKey()).Arguments)
	}
	return i.form
}

func (i *Item) newForm(arguments string) {
	i.form = form.New(i.Schema)
	i.form.Variables = i.Catalog.runner.Variables
	i.form.TextOnly = i.Kind == listing.Prompt
	if arguments != "" {
		i.form.SetJSON(arguments)
	}
}

// Save saves the arguments and AsTask after the user has changed them.
func (i *Item) Save() {
	arguments := i.Form()
	asTask := i.AsTask
	i.Catalog.settings.EditItem(i.workspaceKey(), func(saved *workspace.Item) {
		saved.AsTask = asTask
		saved.Arguments = ""
		if arguments.Filled() {
			saved.Arguments = arguments.JSON()
		}
	})
}

// URI returns the URI of a resource, or of a template with its variables filled in.
func (i *Item) URI() (string, error) {
	if i.Kind != listing.Template {
		return i.Key, nil
	}
	arguments, err := i.ResolvedArguments()
	if err != nil {
		return "", err
	}
	return listing.Expand(i.Key, arguments)
}

// Run calls the tool, reads the resource or gets the prompt, connecting first if needed.
func (i *Item) Run() {
	request, err := i.request()
	if err != nil {
		i.Runs.Reject(invalidArguments, err)
		return
	}
	if request.Name == "" {
		i.Runs.Reject("Could not send the request", errors.New("the entry has no name or URI"))
		return
	}
	i.Mark = ""
	i.Catalog.runner.RepeatLast = func(allows runs.Gate) {
		operation := runs.Operation{Method: request.Method}
		if i.Kind == listing.Tool {
			operation.Tool = i.Key
		}
		if allows(operation) {
			i.Run()
		}
	}
	i.Catalog.rowsChanged()
	i.Runs.StartUsing(request, i.variablesUsed())
}

// ResolvedArguments returns the form's value with its variables put in.
// A credential in one of them is masked for this server from then on, since the caller may show it.
func (i *Item) ResolvedArguments() (rawjson.Value, error) {
	arguments, use, err := i.Form().Resolved()
	i.Catalog.runner.MaskVariables(use.Names)
	return arguments, err
}

// variablesUsed is for arguments that request has accepted, so nothing here can fail.
func (i *Item) variablesUsed() variables.Use {
	_, use, _ := i.Form().Resolved()
	if i.Kind != listing.Template {
		return use
	}
	typed, _ := i.Form().Value()
	typedURI, _ := listing.Expand(i.Key, typed)
	return use.ForURI(i.Key, typedURI)
}

func (i *Item) request() (workspace.Request, error) {
	arguments, _, err := i.Form().Resolved()
	if err != nil {
		return workspace.Request{}, err
	}
	switch i.Kind {
	case listing.Tool:
		return workspace.Request{Method: schema.MethodCallTool, Name: i.Key, Arguments: arguments, AsTask: i.RunsAsTask()}, nil
	case listing.Prompt:
		return workspace.Request{Method: schema.MethodGetPrompt, Name: i.Key, Arguments: arguments}, nil
	}
	uri, err := i.URI()
	return workspace.Request{Method: schema.MethodReadResource, Name: uri}, err
}

// ReadLink reads a resource that one of the item's results links to, as a new run of the item.
func (i *Item) ReadLink(uri string) {
	i.Runs.Start(workspace.Request{Method: schema.MethodReadResource, Name: uri})
}

// CanRunAsTask reports whether the tool can run as a task. From 2026-07-28 on, the server decides that at each call.
func (i *Item) CanRunAsTask() bool {
	server := i.Catalog.connection.Info
	declared := i.Task == schema.TaskOptional || i.Task == schema.TaskRequired
	return i.Kind == listing.Tool && server.OffersTasks() && (server.Revision.Stateless() || declared)
}

// RunsAsTask reports whether the next call asks for a task.
func (i *Item) RunsAsTask() bool {
	return i.CanRunAsTask() && (i.AsTask || i.Task == schema.TaskRequired)
}

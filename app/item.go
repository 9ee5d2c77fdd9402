package app

import (
	"bytes"
	"cmp"
	"context"
	"strings"

	"mcploupe/app/document"
	"mcploupe/app/form"
	"mcploupe/app/output"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/human"
	"mcploupe/internal/rawjson"
)

// Updated is the mark of a subscribed resource that has changed since it was read.
const Updated = "updated"

// Item is a tool, resource, template or prompt, with what the user has done with it.
type Item struct {
	Definition
	Catalog *Catalog
	Runs    Runs
	// Mark is news that the user has not seen: "new", "changed" or Updated.
	Mark string
	// Subscription is the URI that is subscribed to, if any.
	Subscription string
	// AsTask says that the user wants the tool run as a task.
	AsTask bool

	form                 *form.Form
	lowerName, lowerText string
}

func (i *Item) redefine(definition Definition) {
	if old := i.form; old != nil && !bytes.Equal(i.Schema, definition.Schema) {
		i.form = form.New(definition.Schema)
		i.form.SetJSON(old.JSON())
	}
	i.Definition = definition
	i.lowerName = strings.ToLower(i.Key)
	i.lowerText = i.lowerName + " " + strings.ToLower(i.Title+" "+i.Description)
}

// Label is the item's name in a list.
func (i *Item) Label() string {
	if i.Kind == Resource || i.Kind == Template {
		return human.Line(cmp.Or(i.Title, i.Key, "(no URI)"), 200)
	}
	return human.Line(cmp.Or(i.Key, "(no name)"), 200)
}

// Form returns the item's arguments.
func (i *Item) Form() *form.Form {
	if i.form == nil {
		i.form = form.New(i.Schema)
	}
	return i.form
}

// URI returns the address of a resource, or of a template with its variables filled in.
func (i *Item) URI() (string, error) {
	if i.Kind != Template {
		return i.Key, nil
	}
	arguments, err := i.Form().Value()
	if err != nil {
		return "", err
	}
	return expand(i.Key, arguments)
}

// Run calls the tool, reads the resource or gets the prompt, connecting first if need be.
func (i *Item) Run() {
	arguments, err := i.Form().Value()
	name := i.Key
	if err == nil {
		name, err = i.URI()
	}
	server := i.Catalog.Server
	if err != nil {
		i.Runs.refuse(server, "The arguments are not finished", err)
		return
	}
	i.Mark = ""
	i.Catalog.touch()
	switch i.Kind {
	case Tool:
		server.start(&i.Runs, callTool(name, arguments, i.RunsAsTask()))
	case Prompt:
		server.start(&i.Runs, getPrompt(name, arguments))
	default:
		server.start(&i.Runs, readResource(name))
	}
}

// ReadLink reads a resource that one of the item's results links to, and shows it in their place.
func (i *Item) ReadLink(uri string) { i.Catalog.Server.start(&i.Runs, readResource(uri)) }

// MayBeTask reports whether the tool can run as a task. From 2026-07-28 on, the server decides that at each call.
func (i *Item) MayBeTask() bool {
	server := i.Catalog.Server.Info
	return i.Kind == Tool && server.OffersTasks() && (server.Revision.Stateless() || i.Task == schema.TaskOptional || i.Task == schema.TaskRequired)
}

// RunsAsTask reports whether a task is asked for.
func (i *Item) RunsAsTask() bool { return i.MayBeTask() && (i.AsTask || i.Task == schema.TaskRequired) }

func callTool(name string, arguments rawjson.Value, asTask bool) job {
	return func(ctx context.Context, server *client.Client, options []client.CallOption) (finish, error) {
		if asTask {
			options = append(options, client.AsTask())
		}
		answer, err := server.CallTool(ctx, name, arguments, options...)
		return func(blocks output.Builder) Result {
			result := Result{Blocks: blocks.Contents(answer.Content), raw: answer.Raw, IsError: answer.IsError, Checked: answer.Checked, Warnings: answer.Warnings}
			if answer.StructuredContent != nil {
				result.Structured = document.JSON(blocks.Secrets.Bytes(answer.StructuredContent))
			}
			return result
		}, err
	}
}

func readResource(uri string) job {
	return func(ctx context.Context, server *client.Client, options []client.CallOption) (finish, error) {
		answer, err := server.ReadResource(ctx, uri, options...)
		return func(blocks output.Builder) Result {
			return Result{Blocks: blocks.Resources(answer.Contents), raw: answer.Raw, Cache: output.CacheHint(rawjson.Members(answer.Raw))}
		}, err
	}
}

func getPrompt(name string, arguments rawjson.Value) job {
	return func(ctx context.Context, server *client.Client, options []client.CallOption) (finish, error) {
		answer, err := server.GetPrompt(ctx, name, arguments, options...)
		return func(blocks output.Builder) Result {
			return Result{Blocks: blocks.Messages(answer.Messages), raw: answer.Raw}
		}, err
	}
}

// CanSubscribe reports whether the server would tell of changes to the item.
func (i *Item) CanSubscribe() bool {
	offer := i.Catalog.capability()
	return (i.Kind == Resource || i.Kind == Template) && offer != nil && offer.Subscribe && i.Catalog.Server.State == Connected
}

// ToggleSubscription subscribes to the resource, or ends its subscription.
func (i *Item) ToggleSubscription() {
	if !i.CanSubscribe() {
		return
	}
	server := i.Catalog.Server
	if uri := i.Subscription; uri != "" {
		i.Subscription = ""
		server.link.updates.Delete(uri)
		server.attempt(func(current *link) error { return current.client.Unsubscribe(current.ctx, uri) }, func() {})
	} else if uri, err := i.URI(); err != nil {
		i.Runs.refuse(server, "The arguments are not finished", err)
	} else {
		i.subscribe(uri)
	}
	i.Catalog.touch()
}

func (i *Item) subscribe(uri string) {
	server := i.Catalog.Server
	i.Subscription = uri
	server.link.updates.Store(uri, new(latest))
	server.attempt(func(current *link) error { return current.client.Subscribe(current.ctx, uri) }, func() { i.Catalog.subscriptionEnded(uri) })
}

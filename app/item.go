package app

import (
	"bytes"
	"cmp"
	"errors"
	"strings"

	"mcploupe/app/form"
	"mcploupe/app/workspace"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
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
	reshaped := i.form != nil && !bytes.Equal(i.Schema, definition.Schema)
	if i.Definition = definition; reshaped {
		i.newForm(i.form.JSON())
	}
	if server := i.Catalog.Server; i.Runs.server == nil {
		i.Runs, i.AsTask = Runs{server: server, key: i.key()}, server.record.Items[i.key()].AsTask
	}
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
		i.newForm(i.Catalog.Server.record.Items[i.key()].Arguments)
	}
	return i.form
}

func (i *Item) newForm(arguments string) {
	if i.form = form.New(i.Schema); arguments != "" {
		i.form.SetJSON(arguments)
	}
}

// key is the item's place in the workspace.
func (i *Item) key() string { return string(i.Kind) + " " + i.Key }

// Remember saves the arguments and AsTask, which the user has changed.
func (i *Item) Remember() {
	server := i.Catalog.Server
	server.edited[i] = true
	server.remember()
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
	request := workspace.Request{Method: schema.MethodCallTool, Arguments: arguments, AsTask: i.RunsAsTask()}
	if err == nil {
		request.Name, err = i.URI()
	}
	if err != nil || request.Name == "" {
		i.Runs.refuse("The arguments are not finished", cmp.Or(err, errors.New("there is no name or URI to ask for")))
		return
	}
	if i.Kind == Prompt {
		request.Method = schema.MethodGetPrompt
	} else if i.Kind != Tool {
		request.Method, request.Arguments = schema.MethodReadResource, nil
	}
	i.Mark, i.Catalog.Server.lastCall = "", i.Run
	i.Catalog.touch()
	i.Runs.start(request)
}

// ReadLink reads a resource that one of the item's results links to, and shows it in their place.
func (i *Item) ReadLink(uri string) {
	i.Runs.start(workspace.Request{Method: schema.MethodReadResource, Name: uri})
}

// MayBeTask reports whether the tool can run as a task. From 2026-07-28 on, the server decides that at each call.
func (i *Item) MayBeTask() bool {
	server := i.Catalog.Server.Info
	return i.Kind == Tool && server.OffersTasks() && (server.Revision.Stateless() || i.Task == schema.TaskOptional || i.Task == schema.TaskRequired)
}

// RunsAsTask reports whether a task is asked for.
func (i *Item) RunsAsTask() bool { return i.MayBeTask() && (i.AsTask || i.Task == schema.TaskRequired) }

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
		i.Runs.refuse("The arguments are not finished", err)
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

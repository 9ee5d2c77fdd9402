package app

import (
	"time"

	"mcploupe/app/form"
	"mcploupe/core/client"
)

// typingPause is how long typing must rest before the server is asked for suggestions.
const typingPause = 150 * time.Millisecond

// CanComplete reports whether the server suggests values for the item's arguments.
func (i *Item) CanComplete() bool {
	server := i.Catalog.Server
	return (i.Kind == Prompt || i.Kind == Template) && server.State == Connected && server.Info.Capabilities.Completions != nil
}

// Complete asks for suggestions for an argument as it stands. Then hears only the newest answer.
func (i *Item) Complete(field *form.Field, then func(values []string)) {
	server := i.Catalog.Server
	server.completions++
	number := server.completions
	server.app.After(typingPause, func() {
		if number != server.completions || !i.CanComplete() {
			return
		}
		what := client.Completing{Template: i.Key, Argument: field.Name, Typed: field.Text(), Others: map[string]string{}}
		if i.Kind == Prompt {
			what.Prompt, what.Template = i.Key, ""
		}
		for _, other := range i.Form().Root.Children {
			if other != field && other.Text() != "" {
				what.Others[other.Name] = other.Text()
			}
		}
		current := server.link
		Background(server.app, func() []string {
			// A failure is in the log, and must not get in the way of typing.
			if result, err := current.client.Complete(current.ctx, what); err == nil {
				return result.Values
			}
			return nil
		}, func(values []string) {
			if number == server.completions {
				then(values)
			}
		})
	})
}

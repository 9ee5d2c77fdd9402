package catalog

import (
	"time"

	"mcploupe/app/connection"
	"mcploupe/app/form"
	"mcploupe/app/listing"
	"mcploupe/app/ui"
	"mcploupe/core/client"
)

// completionDelay is how long typing must pause before the server is asked for completions.
const completionDelay = 150 * time.Millisecond

// CanComplete reports whether the server suggests values for the item's arguments.
func (i *Item) CanComplete() bool {
	conn := i.Catalog.connection
	hasArguments := i.Kind == listing.Prompt || i.Kind == listing.Template
	return hasArguments && conn.State == connection.Connected && conn.Info.Capabilities.Completions != nil
}

// Complete asks the server for completions of an argument. Show gets only the newest answer.
func (i *Item) Complete(field *form.Field, show func(values []string)) {
	c := i.Catalog
	c.completions++
	number := c.completions
	c.ui.After(completionDelay, func() {
		if number != c.completions || !i.CanComplete() {
			return
		}
		link := c.connection.Link()
		asked := i.completing(field)
		fetch := func() []string {
			result, err := link.Client.Complete(link.Context, asked)
			if err != nil {
				return nil // the log shows it, and it must not interrupt typing
			}
			return result.Values
		}
		ui.Background(c.ui, fetch, func(values []string) {
			if number == c.completions {
				show(values)
			}
		})
	})
}

func (i *Item) completing(field *form.Field) client.Completing {
	asked := client.Completing{Argument: field.Name, Typed: field.Text(), Others: map[string]string{}}
	if i.Kind == listing.Prompt {
		asked.Prompt = i.Key
	} else {
		asked.Template = i.Key
	}
	for _, other := range i.Form().Root.Children {
		if other != field && other.Text() != "" {
			asked.Others[other.Name] = other.Text()
		}
	}
	return asked
}

package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"mcploupe/app/feed"
	"mcploupe/app/listing"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// listenFlags are the flags of the listen command.
type listenFlags struct {
	arguments argumentFlags
	count     int
	delivery  string
}

func listenCommand(console *console) *cobra.Command {
	var flags listenFlags
	cmd := &cobra.Command{
		Use:     "listen EVENT [--args JSON] [--count N] TARGET",
		Short:   "Subscribe to an event, and print its occurrences until Ctrl+C",
		Example: "  mcploupe listen build.finished --arg branch=main --count 1 --json http://localhost:3001/mcp",
	}
	flags.arguments.register(cmd)
	cmd.Flags().IntVar(&flags.count, "count", 0, "stop after this `number` of occurrences")
	cmd.Flags().StringVar(&flags.delivery, "delivery", "", "use this `mode`: push or poll (default push, if the event offers it)")
	return withConnection(console, cmd, 1, func(args []string) (action, error) {
		if cmd.Flags().Changed("count") && flags.count < 1 {
			return nil, usage(cmd, "--count must be at least 1")
		}
		if !slices.Contains([]feed.Mode{"", feed.Push, feed.Poll}, feed.Mode(flags.delivery)) {
			return nil, usage(cmd, fmt.Sprintf("--delivery: %q is not a mode: choose push or poll", flags.delivery))
		}
		arguments, err := flags.arguments.read(console)
		return func(ctx context.Context, server *client.Client) error {
			asked, err := flags.subscription(ctx, server, args[0], arguments)
			if err != nil {
				return err
			}
			return flags.listen(ctx, console, server, asked)
		}, err
	})
}

// subscription looks the event up, for its modes and the types of its arguments.
func (f *listenFlags) subscription(
	ctx context.Context, server *client.Client, name string, arguments rawjson.Value,
) (feed.Subscription, error) {
	const hint = "See the events and their delivery modes with `mcploupe list events`."
	asked := feed.Subscription{Name: name, Mode: feed.Mode(f.delivery)}
	events, err := fetchList(ctx, server, listing.Event)
	if err != nil {
		return asked, err
	}
	at := slices.IndexFunc(events.Entries, func(event listing.Definition) bool { return event.Key == name })
	if at < 0 {
		return asked, usageError{fmt.Errorf("the server has no event named %q", name), hint}
	}
	event := events.Entries[at]
	modes, err := feed.Modes(event.Badges)
	switch {
	case err != nil:
		return asked, usageError{err, hint}
	case asked.Mode == "":
		asked.Mode = modes[0]
	case !slices.Contains(modes, asked.Mode):
		return asked, usageError{errors.New("this event does not offer " + f.delivery + " delivery"), hint}
	}
	asked.Arguments, err = addPairs(arguments, f.arguments.pairs, event.Schema)
	return asked, err
}

func (f *listenFlags) listen(ctx context.Context, console *console, server *client.Client, asked feed.Subscription) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	printed := 0
	_, err := feed.Watch(ctx, server, asked, func(update feed.Update) {
		if ctx.Err() != nil {
			return
		}
		printUpdate(console, update)
		if update.Occurrence != nil {
			printed++
		}
		// finish reports a failure to write, unless the reader has just gone away.
		writeErr := console.out.Flush()
		if writeErr != nil || f.count > 0 && printed == f.count {
			stop()
		}
	})
	switch {
	case err != nil || ctx.Err() != nil:
		return err
	case f.count > 0:
		return &client.Error{
			Kind:    client.ErrRequest,
			Summary: "The server closed the stream of " + schema.MethodStreamEvents,
			Detail:  fmt.Sprintf("Only %d of %s arrived.", printed, human.Count(f.count, "occurrence")),
		}
	}
	console.warn("the server closed the stream")
	return nil
}

func printUpdate(console *console, update feed.Update) {
	switch {
	case update.Warning != "":
		console.warn(update.Warning)
	case update.Status != "" && !console.json:
		console.printErr(dim, update.Status+" Press Ctrl+C to stop.\n")
	case update.Occurrence != nil:
		printOccurrence(console, update.Occurrence)
	}
}

func printOccurrence(console *console, occurrence rawjson.Value) {
	if fault := feed.Fault(occurrence); fault != "" {
		console.warn(fault)
	}
	if console.json {
		console.printRaw(rawjson.Compact(occurrence))
		return
	}
	timestamp, data := feed.Summary(occurrence)
	console.print(dim, human.Line(timestamp, 60)+"  ")
	console.println(plain, data)
}

package connection

import (
	"context"

	"mcploupe/app/problem"
	"mcploupe/app/target"
	"mcploupe/core/client"
	"mcploupe/core/schema"
)

// SendOrRevert sends a request in the background. If it fails, it calls undo and shows the error.
// State must be Connected.
func (c *Connection) SendOrRevert(send func(context.Context, *client.Client) error, undo func()) {
	link := c.link
	c.ui.Go(func() {
		err := send(link.Context, link.Client)
		if err == nil {
			return
		}
		failure := link.Explain(err)
		link.Post(func() {
			undo()
			c.OnError(failure)
		})
	})
	c.ui.Changed()
}

// SetLogLevel asks the server for log messages of that level and above, now and after a restart.
func (c *Connection) SetLogLevel(level schema.LogLevel) {
	c.Settings.LogLevel = level
	c.Settings.Save()
	if c.State != Connected {
		return
	}
	link := c.link
	send := func(ctx context.Context, server *client.Client) error {
		err := server.SetLogLevel(ctx, level)
		if problem.IsUnknownMethod(err) {
			link.Post(func() { c.ui.Announce("The server does not know logging/setLevel, so it uses its own log level") })
			return nil
		}
		return err
	}
	c.SendOrRevert(send, func() { c.Settings.LogLevel = "" })
}

// SetRoots takes one folder or URI on each line, and notifies the server if its protocol version allows that.
func (c *Connection) SetRoots(lines string) {
	c.Settings.Target.Roots = target.Entries(lines)
	c.Settings.Save()
	if c.State != Connected {
		return
	}
	c.link.roots.Store(new(c.Settings.Target.ListRoots()))
	c.ui.Announce("Roots updated. The server gets them when it next asks")
	if c.Info.Revision.Stateless() {
		return
	}
	send := func(ctx context.Context, server *client.Client) error { return server.NotifyRootsChanged(ctx) }
	c.SendOrRevert(send, func() {})
}

package connection

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"mcploupe/app/change"
	"mcploupe/app/problem"
	"mcploupe/app/profile"
	"mcploupe/app/target"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/about"
)

// SetProfile connects again as another client. The zero profile is our default client.
func (c *Connection) SetProfile(next target.Profile) {
	c.Settings.WhenLoaded(func() {
		c.Settings.Target.Profile = next
		if next.Revision != "" {
			c.Settings.Target.Revision = "" // it would take the place of the profile's
		}
		c.Connect()
	})
}

// CompareWithDefault finds how this connection's catalog differs from the one that our default client gets.
// That takes a second connection, which is not recorded.
func (c *Connection) CompareWithDefault(done func([]change.Change)) {
	compare := func() {
		link := c.link
		c.ui.Announce("Comparing with the default client's catalog…")
		c.ui.Go(func() {
			changes, err := link.compareWithDefault()
			err = link.withoutSecrets(err)
			link.Post(func() {
				if err != nil {
					c.ui.Report("Could not compare with the default client", err)
					return
				}
				done(changes)
			})
		})
	}
	c.WhenConnected(compare, func(*problem.Problem) {}) // the connection shows its own failure
}

func (l *Link) withoutSecrets(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(l.connection.Settings.Secrets.Text(err.Error()))
}

func (l *Link) compareWithDefault() ([]change.Change, error) {
	server := l.resolved
	server.Profile = target.Profile{}
	byDefault, err := unattendedClient(server, l.route)
	if err != nil {
		return nil, err
	}
	defer byDefault.Close()
	if err := byDefault.Connect(l.Context); err != nil {
		return nil, err
	}
	return profile.Compare(l.Context, byDefault, l.Client)
}

// unattendedClient declares what the window's client would, but asks the user nothing.
func unattendedClient(server target.Target, route transport.Transport, extra ...client.Option) (*client.Client, error) {
	elicit := func(context.Context, client.Question) (schema.ElicitResult, error) {
		return schema.ElicitResult{Action: schema.ElicitCancel}, nil
	}
	sample := func(context.Context, client.Sampling) (json.RawMessage, error) {
		return nil, errors.New("no user attends this connection")
	}
	roots := func(context.Context) ([]schema.Root, error) { return server.ListRoots(), nil }
	options := append(server.ClientOptions(),
		client.WithElicitation(elicit), client.WithSampling(sample), client.WithRoots(roots))
	return client.New(about.Client(), route, append(options, extra...)...)
}

// Declaration returns what the window would tell a server about itself, with credentials masked.
// Negotiated is the protocol version of the last connection, or "".
func Declaration(server target.Target, negotiated schema.Revision) (rawjson.Value, error) {
	anywhere := transport.Stdio{Command: "server"} // it is never started
	unconnected, err := unattendedClient(server, anywhere)
	if err != nil {
		return nil, err
	}
	revision := cmp.Or(server.Revision, server.Profile.Revision, negotiated, schema.Revisions()[0])
	info, capabilities := unconnected.Declared(revision)
	declaration := rawjson.Object{{Name: "protocolVersion", Value: rawjson.Quote(string(revision))}}
	declaration = declaration.With("clientInfo", info).With("capabilities", capabilities)
	return declaration.With("_meta", server.Masked().Profile.ForClient().Meta).Raw(), nil
}

package connection

import (
	"context"
	"encoding/json"
	"errors"
	"sync/atomic"

	"mcploupe/app/problem"
	"mcploupe/app/target"
	"mcploupe/core/client"
	"mcploupe/core/client/oauth"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/core/about"
	"mcploupe/internal/core/tracer"
)

// Link is one connection from its start to its end. Background work keeps the Link that it started on.
type Link struct {
	Client *client.Client
	// Context ends when the link does.
	Context context.Context

	connection *Connection
	target     target.Target
	cancel     context.CancelFunc
	// resolved is the target with its variables filled in, and route its transport without tracing.
	resolved target.Target
	route    transport.Transport
	// tracer is nil unless the server is traced.
	tracer *tracer.Tracer
	// dialed is closed when connecting has succeeded or failed.
	dialed chan struct{}
	roots  atomic.Pointer[[]schema.Root]
}

// Link returns the current link. Its Client can be used while State is Connected.
func (c *Connection) Link() *Link { return c.link }

// Post runs work on the UI thread, unless the link has ended by then.
func (l *Link) Post(work func()) {
	l.connection.ui.Post(func() {
		if l.connection.link == l {
			work()
		}
	})
}

// Explain describes an error for the user, and returns nil for nil. It reads the capture, so call it off the UI thread.
func (l *Link) Explain(err error) *problem.Problem {
	if err == nil {
		return nil
	}
	return problem.From(err, l.target, l.connection.Settings.Secrets, l.connection.capture)
}

func (c *Connection) dial() {
	link := &Link{connection: c, target: c.Settings.Target, dialed: make(chan struct{})}
	link.Context, link.cancel = context.WithCancel(c.ui.Context())
	c.link = link
	previousEnded := c.ended
	preparation := c.newPreparation(link)
	c.ui.Go(func() {
		defer close(link.dialed)
		<-previousEnded
		resolved, err := preparation.run()
		if errors.Is(err, errDeclined) {
			link.Post(c.Disconnect)
			return
		}
		if err == nil {
			err = c.handshake(link, resolved)
		}
		failure := link.Explain(err)
		link.Post(func() { c.dialed(failure) })
	})
}

func (c *Connection) dialed(failure *problem.Problem) {
	if failure == nil {
		c.connected()
		return
	}
	c.fail(failure)
	if !c.quiet {
		c.OnError(failure)
	}
}

// handshake runs off the UI thread.
func (c *Connection) handshake(link *Link, server target.Target) error {
	secrets := c.Settings.Secrets
	secrets.Add(server.Credentials()...)
	link.roots.Store(new(server.ListRoots()))
	config := oauth.Config{Vault: c.Settings.Vault(), Capture: c.capture, Secrets: secrets, Visit: c.showSignInPage}
	route, authorizer, err := server.Open(config)

	var signIn *SignIn
	if overHTTP, ok := route.(transport.HTTP); ok {
		signIn = &SignIn{Authorizer: authorizer, link: link}
		overHTTP.Authorizer = signIn
		route = overHTTP
	}
	link.Post(func() { c.SignIn = signIn })
	if err != nil {
		return err
	}

	link.resolved = server
	link.route = route
	if command, ok := route.(transport.Stdio); ok && server.Trace {
		link.tracer, err = tracer.Start(c.Listeners, c.capture)
		if err != nil {
			return err
		}
		route = link.tracer.Transport(command)
	}

	options := append(server.ClientOptions(), c.handlers(link)...)
	link.Client, err = client.New(about.Client(), route, options...)
	if err != nil {
		return err
	}
	return link.Client.Connect(link.Context)
}

func (c *Connection) handlers(link *Link) []client.Option {
	return []client.Option{
		client.WithCapture(c.capture),
		client.WithElicitation(c.Asker.Elicit),
		client.WithSampling(c.Asker.Sample),
		client.WithRoots(func(context.Context) ([]schema.Root, error) { return *link.roots.Load(), nil }),
		client.OnAttempt(func(number int) {
			link.Post(func() { c.Attempt = number })
		}),
		client.OnDisconnect(func(reason *client.Error) {
			failure := link.Explain(reason)
			link.Post(func() { c.fail(failure) })
		}),
		client.OnNotification(func(method string, params json.RawMessage) {
			for _, observer := range c.observers {
				observer.Notified(method, params)
			}
		}),
		client.OnSubscriptionEnd(func(uri string, _ error) {
			for _, observer := range c.observers {
				link.Post(func() { observer.SubscriptionEnded(uri) })
			}
		}),
	}
}

// closeLink closes the current link in the background.
func (c *Connection) closeLink() {
	link := c.link
	if link == nil {
		return
	}
	ended := make(chan struct{})
	c.link = nil
	c.ended = ended
	c.ui.Go(func() {
		defer close(ended)
		<-link.dialed
		if link.tracer != nil {
			link.tracer.ResumeAll() // a paused server could not end by itself
			defer link.tracer.Close()
		}
		if link.Client != nil {
			link.Client.Close()
		}
		link.cancel()
	})
}

// ConnectAnother opens a second connection to the link's server, which for a command is a second process.
// It is not traced, and asks the user nothing. Call it off the UI thread, and close the client.
func (l *Link) ConnectAnother(ctx context.Context, record bool) (*client.Client, error) {
	var options []client.Option
	if record {
		options = append(options, client.WithCapture(l.connection.capture))
	}
	another, err := unattendedClient(l.resolved, l.route, options...)
	if err != nil {
		return nil, err
	}
	if err := another.Connect(ctx); err != nil {
		another.Close()
		return nil, err
	}
	return another, nil
}

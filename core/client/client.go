// Package client is an MCP client for every protocol version. It keeps the exact
// bytes that a server sent, and stays connected when a server breaks the protocol.
// Every error is an *Error, which says what failed and holds the evidence.
package client

import (
	"context"
	"encoding/json"
	"sync"

	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/appmeta"
)

// Client talks to one server. It is safe for concurrent use.
type Client struct {
	info      schema.Implementation
	transport transport.Transport
	settings  settings

	// connecting is held for the whole of Connect, so that Close can wait for it.
	connecting sync.Mutex

	mu           sync.Mutex
	conn         *connection
	abortConnect context.CancelFunc
	logLevel     schema.LogLevel
}

// Server is the details that a server sends while connecting.
type Server struct {
	Revision     schema.Revision
	Info         schema.Implementation
	Instructions string
	Capabilities schema.ServerCapabilities
	// SSE is set if the server uses the HTTP+SSE transport.
	SSE bool
	// ClosesConnections is set if an HTTP server closes its connection after each response, as
	// servers with a single worker do. A subscription's stream may block such a server.
	ClosesConnections bool
	// Redirect is the URL that the server redirected to while connecting, with credentials masked, or "".
	Redirect string
	// Raw is the result of initialize or server/discover.
	Raw json.RawMessage
}

// New returns a client that is not yet connected.
func New(info schema.Implementation, server transport.Transport, options ...Option) (*Client, error) {
	client := &Client{info: info, transport: server, settings: settings{
		connectTimeout: DefaultConnectTimeout,
		requestTimeout: DefaultRequestTimeout,
		retries:        DefaultRetries,
		maxMessage:     DefaultMaxMessage,
		fallback:       schema.Revision20251125,
	}}
	for _, option := range options {
		option(&client.settings)
	}
	_, infoErr := rawjson.Encode(info)
	for _, err := range []error{client.settings.validate(), server.Validate(), infoErr} {
		if err != nil {
			return nil, invalidArgument("A connection setting is invalid", err)
		}
	}
	return client, nil
}

// Server returns the connected server's details, or the zero value.
func (c *Client) Server() Server {
	conn, failure := c.current()
	if failure != nil {
		return Server{}
	}
	return conn.serverInfo()
}

func (c *Client) current() (*connection, *Error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.conn == nil {
		return nil, notConnected(nil)
	}
	return c.conn, nil
}

// Close ends the connection, or the attempt to make one. When it returns, no
// process or goroutine of the client is left. Connect may be called again.
func (c *Client) Close() {
	c.mu.Lock()
	if c.abortConnect != nil {
		c.abortConnect()
	}
	c.mu.Unlock()
	c.connecting.Lock()
	defer c.connecting.Unlock()
	c.disconnect()
}

func (c *Client) disconnect() {
	c.mu.Lock()
	conn := c.conn
	c.conn = nil
	c.mu.Unlock()
	if conn != nil {
		conn.close()
	}
}

// capabilities returns the client's capabilities, as a protocol version writes them.
func (c *Client) capabilities(revision schema.Revision) json.RawMessage {
	var offered rawjson.Object
	switch {
	case c.settings.elicit == nil:
	case revision >= schema.Revision20251125:
		offered = offered.With("elicitation", rawjson.Value(`{"form":{},"url":{}}`))
	case revision >= schema.Revision20250618:
		offered = offered.With("elicitation", rawjson.Value(`{}`))
	}
	if c.settings.apps {
		offered = offered.With("extensions", rawjson.Set(nil, rawjson.Value(appmeta.Capability), appmeta.Extension))
	}
	if c.settings.sample != nil {
		offered = offered.With("sampling", rawjson.Value(`{}`))
	}
	if c.settings.roots != nil && revision.Stateless() {
		offered = offered.With("roots", rawjson.Value(`{}`))
	} else if c.settings.roots != nil {
		offered = offered.With("roots", rawjson.Value(`{"listChanged":true}`))
	}
	if revision == schema.Revision20251125 {
		offered = offered.With("tasks", c.hostedTaskCapability())
	}
	return offered.Raw()
}

// meta returns the _meta that every request carries in a stateless protocol version.
func (c *Client) meta(revision schema.Revision) rawjson.Object {
	if !revision.Stateless() {
		return nil
	}
	info, capabilities := c.Declared(revision)
	meta := withoutAbsent(rawjson.Object{
		{Name: schema.MetaRevision, Value: rawjson.Quote(string(revision))},
		{Name: schema.MetaClientInfo, Value: info},
		{Name: schema.MetaCapabilities, Value: capabilities},
	})
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.logLevel != "" {
		meta = meta.With(schema.MetaLogLevel, rawjson.Quote(string(c.logLevel)))
	}
	return meta
}

// asError keeps a nil *Error from becoming an error that is not nil.
func asError(failure *Error) error {
	if failure == nil {
		return nil
	}
	return failure
}

// Package profile takes a real client's profile from a capture, and finds what a profile changes in a server's catalog.
package profile

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mcploupe/app/target"
	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/adapters"
	"mcploupe/internal/core/exchange"
)

const (
	// maxClients limits the different clients that are read from one capture.
	maxClients = 100
	// maxProfile limits the bytes of a client's clientInfo and capabilities together, and those of its _meta.
	maxProfile = 64 << 10
	// maxConnections limits the open connections that are tracked.
	maxConnections = 4096
)

// Client is a client that a capture has seen.
type Client struct {
	Profile target.Profile
	// Server is how that client's server was reached, with credentials masked. It is nil if the capture does not say.
	Server *target.Target
	// Requests counts what the client sent.
	Requests int

	// constant has the members of _meta that were the same in each of the sampled requests.
	constant rawjson.Object
	sampled  int
	// onlyProbed is set while the client has sent nothing but server/discover.
	onlyProbed bool
}

// Describe tells a client from the others in its capture.
func (c *Client) Describe() string {
	var names []string
	for _, capability := range rawjson.Members([]byte(c.Profile.Capabilities)) {
		names = append(names, capability.Name)
	}
	if len(names) == 0 {
		names = []string{"no capabilities"}
	}
	parts := []string{string(c.Profile.Revision), human.Count(c.Requests, "request"), strings.Join(names, ", ")}
	return human.Line(strings.Join(parts, " · "), 120)
}

// identity is what makes two connections those of one client.
type identity struct {
	profile target.Profile
	address string
}

type connection struct {
	firstSeq int64
	address  string
	process  *capture.Process
	client   *Client
}

type reader struct {
	clients     []*Client
	byIdentity  map[identity]*Client
	connections map[string]*connection
}

// Clients returns the different clients of a capture, in the order in which they first spoke. It fails if there is none.
func Clients(ctx context.Context, store *capture.Store) ([]*Client, error) {
	r := reader{byIdentity: map[identity]*Client{}, connections: map[string]*connection{}}
	records := make([]capture.Record, 256)
	end := store.Len()
	for position := int64(1); position <= end; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		count, err := store.ReadRecords(position, records)
		if err != nil {
			return nil, fmt.Errorf("cannot read the capture: %w", err)
		}
		for _, record := range records[:count] {
			r.addRecord(record)
		}
		position += int64(count)
	}
	if len(r.clients) == 0 {
		return nil, errors.New("no client has introduced itself in this capture: record a tap from before its client connects")
	}
	for _, client := range r.clients {
		// One request cannot show that a value is constant.
		if client.sampled > 1 && len(client.constant) > 0 {
			client.Profile.Meta = string(client.constant.Raw())
		}
	}
	return r.clients, nil
}

func (r *reader) connectionOf(record capture.Record) *connection {
	conn := r.connections[record.Connection]
	if conn == nil {
		exchange.DropOldest(r.connections, maxConnections, func(c *connection) int64 { return c.firstSeq })
		conn = &connection{firstSeq: record.Seq}
		r.connections[record.Connection] = conn
	}
	return conn
}

func (r *reader) addRecord(record capture.Record) {
	switch record.Kind {
	case capture.KindConnect:
		r.connectionOf(record).address = string(record.Raw)
	case capture.KindProcess:
		r.connectionOf(record).process = record.Process
	case capture.KindDisconnect:
		delete(r.connections, record.Connection)
	case capture.KindMessage:
		if record.Dir != capture.ToServer {
			return
		}
		messages, _, _ := jsonrpc.Parse(record.Raw) // what is not a message declares nothing
		for _, message := range messages {
			if message.Kind == jsonrpc.Request {
				r.addRequest(r.connectionOf(record), message)
			}
		}
	}
}

func (r *reader) addRequest(conn *connection, request jsonrpc.Message) {
	params := rawjson.Members(request.Params)
	meta := rawjson.Members(params.Get("_meta"))
	client := conn.client
	switch {
	case request.Method == schema.MethodInitialize:
		declared := target.ExactProfile(params)
		declared.Handshake = declared.Revision.Stateless()
		r.dropFailedProbe(declared)
		client = r.clientFor(conn, declared)
		conn.client = client
	case meta.Has(schema.MetaRevision):
		client = r.clientFor(conn, target.Profile{
			Info:         string(meta.Get(schema.MetaClientInfo)),
			Capabilities: string(meta.Get(schema.MetaCapabilities)),
			Exact:        true,
			Revision:     schema.Revision(meta.Text(schema.MetaRevision)),
		})
	}
	if client == nil {
		return
	}
	client.Requests++
	client.onlyProbed = client.onlyProbed && request.Method == schema.MethodDiscover
	// An SDK sends these by itself, so they may lack what its application adds to the others.
	bySDK := slices.Contains([]string{schema.MethodInitialize, schema.MethodDiscover, schema.MethodPing}, request.Method)
	if !bySDK {
		client.sampleMeta(params)
	}
}

// dropFailedProbe forgets the server/discover of a client that has gone on to initialize.
func (r *reader) dropFailedProbe(declared target.Profile) {
	for key, client := range r.byIdentity {
		if client.onlyProbed && client.Profile.Name() == declared.Name() {
			delete(r.byIdentity, key)
			r.clients = slices.DeleteFunc(r.clients, func(other *Client) bool { return other == client })
		}
	}
}

// clientFor returns nil past the limits.
func (r *reader) clientFor(conn *connection, declared target.Profile) *Client {
	key := identity{declared, conn.address}
	if known := r.byIdentity[key]; known != nil {
		return known
	}
	if len(r.clients) == maxClients || len(declared.Info)+len(declared.Capabilities) > maxProfile {
		return nil
	}
	client := &Client{Profile: declared, Server: conn.server(), onlyProbed: true}
	r.byIdentity[key] = client
	r.clients = append(r.clients, client)
	return client
}

func (c *Client) sampleMeta(params rawjson.Object) {
	raw := exchange.OwnMeta(params).Raw()
	if len(raw) > maxProfile {
		raw = nil
	}
	meta := rawjson.Members(raw)
	if c.sampled == 0 {
		c.constant = meta
	}
	c.sampled++
	differs := func(member rawjson.Member) bool { return !rawjson.Equal(member.Value, meta.Get(member.Name)) }
	c.constant = slices.DeleteFunc(slices.Clone(c.constant), differs)
}

// server returns nil for a server that was neither started as a command nor reached by URL.
func (c *connection) server() *target.Target {
	server, err := target.Default().WithLine(c.address)
	if err != nil || server.URL == "" && c.process == nil {
		return nil
	}
	if c.process != nil {
		server.Env = adapters.OwnEnv(c.process.Env)
		server.Dir = c.process.Dir
	}
	return &server
}

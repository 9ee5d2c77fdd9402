package proxy

import (
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/core/wire"
)

// conversation is one client's traffic: a stdio connection, an HTTP session, or an HTTP request that has none.
type conversation struct {
	tap     *Tap
	link    *wire.Link
	session *dispatch.Session
	// handshake is the id of an open initialize. The recorder guards it.
	handshake jsonrpc.ID
	// recordedState is followed only while Relay copies bytes, in case of a restart. The recorder guards it.
	recordedState *sessionState
	questions     questions
	// onRecord, if set, sees each record that is not a packet.
	onRecord func(capture.Record)

	mu sync.Mutex
	// calls are the requests that listeners have seen, until their replies have gone on.
	calls map[jsonrpc.ID]*call
}

func (t *Tap) newConversation() *conversation {
	return &conversation{
		tap:     t,
		link:    wire.NewLink(t.config.Capture, t.config.MaxMessage).Masking(t.config.Secrets),
		session: dispatch.NewSession(dispatch.Identity{ID: uuid.NewString()}),
		calls:   map[jsonrpc.ID]*call{},
	}
}

// passThrough reports whether bytes may be forwarded unparsed, because no listener needs to see them.
func (c *conversation) passThrough() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.calls) == 0 && c.tap.config.Listeners.Empty() && c.tap.replays.waiting.Load() == 0
}

// record appends a record at once, and returns its Seq.
func (c *conversation) record(record capture.Record) (seq int64) {
	if c.onRecord != nil {
		c.onRecord(record)
	}
	c.tap.recorder.now(func() { seq = c.link.Record(record) })
	return seq
}

func (c *conversation) recordLater(record capture.Record) {
	c.tap.recorder.later(len(record.Raw), func(arrived time.Time) {
		record.Time = arrived
		c.link.Record(record)
	})
}

// observe records a packet at once.
func (c *conversation) observe(dir capture.Direction, packet wire.Packet) (frame wire.Frame) {
	c.tap.recorder.now(func() { frame = c.recordPacket(dir, packet, time.Now()) })
	return frame
}

func (c *conversation) observeLater(dir capture.Direction, packet wire.Packet) {
	c.tap.recorder.queue(len(packet.Raw), entry{conversation: c, dir: dir, packet: packet})
}

// recordPacket records a packet. Only the recorder runs it.
func (c *conversation) recordPacket(dir capture.Direction, packet wire.Packet, arrived time.Time) wire.Frame {
	packet.Time = arrived
	frame := c.link.Observe(dir, packet)
	c.learn(&frame)
	return frame
}

// learn follows the handshake and the tool list, for listeners that are added later.
func (c *conversation) learn(frame *wire.Frame) {
	dir := frame.Dir
	if dir == capture.ToClient && frame.Start.Kind == jsonrpc.Response {
		c.cancelCall(frame.Start.ID) // a reply past the limit has no event
	}
	for _, message := range frame.Messages {
		if c.recordedState != nil {
			c.recordedState.observe(dir, &message.Message)
		}
		switch {
		case dir == capture.ToServer && message.Method == schema.MethodInitialize:
			params := rawjson.Members(message.Params)
			identity := c.session.Identity()
			_ = rawjson.Decode(params.Get("clientInfo"), &identity.ClientInfo) // optional, and only displayed
			identity.Capabilities = params.Get("capabilities")
			c.handshake = message.ID.Key()
			c.session.Identify(identity)
		case dir == capture.ToServer || message.Kind != jsonrpc.Response:
		case c.handshake != "" && message.ID.Key() == c.handshake:
			identity := c.session.Identity()
			identity.Revision = schema.Revision(rawjson.Text(rawjson.Get(message.Result, "protocolVersion")))
			c.handshake = ""
			c.session.Identify(identity)
			c.link.SetSession(identity.ID)
		default:
			c.tap.learnTools(message.Result)
		}
	}
}

// setSessionID adopts the server's Mcp-Session-Id.
func (c *conversation) setSessionID(id string) {
	c.tap.recorder.later(0, func(time.Time) {
		identity := c.session.Identity()
		identity.ID = id
		c.session.Identify(identity)
		c.link.SetSession(id)
	})
}

// serverLink returns the link for the transport to the server. It also copies the server's stderr to ours.
func (c *conversation) serverLink() *wire.Link {
	return wire.NewRelayLink(c.link.MaxMessage, func(record capture.Record) int64 {
		if record.Kind == capture.KindStderr {
			_, _ = c.tap.config.Stderr.Write(slices.Concat(record.Raw, []byte(record.EOL))) // still recorded if this fails
		}
		return c.record(record)
	})
}

func (c *conversation) recordConnect(server transport.Transport) {
	c.recordLater(capture.Record{Kind: capture.KindConnect, Raw: []byte(server.String()), Note: "through a tap"})
}

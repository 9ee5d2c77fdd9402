// Package goadapter connects a Go server to the tracer that started it. docs/adapter-protocol.md describes what they say.
package goadapter

import (
	"bufio"
	"net"
	"net/url"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/traceline"
)

const (
	dialTimeout = 2 * time.Second
	// writeTimeout is how long a tracer that does not read may hold up the server.
	writeTimeout = 10 * time.Second
	// maxUnsent is how much is buffered before lines are written without a flush.
	maxUnsent = 64 << 10
)

// Conn is the connection to a tracer. It is safe for concurrent use. Once it has failed, it ignores every line.
type Conn struct {
	socket   net.Conn
	secret   string
	lastFlow atomic.Int64
	// closed is closed when the tracer has gone away.
	closed chan struct{}

	writing sync.Mutex
	unsent  *bufio.Writer

	mu sync.Mutex
	// replies has a channel for each open flow.
	replies map[int64]chan traceline.Reply
}

var connect = sync.OnceValue(func() *Conn { return dial(os.Getenv(traceline.Variable)) })

// Connect returns this process's connection. It returns nil if no tracer is named, or if it cannot be reached.
// Send a Hello before anything else.
func Connect() *Conn { return connect() }

func dial(address string) *Conn {
	tracer, err := url.Parse(address)
	if err != nil || tracer.Scheme != "tcp" {
		return nil
	}
	socket, err := net.DialTimeout("tcp", tracer.Host, dialTimeout)
	if err != nil {
		return nil
	}
	secret, _ := tracer.User.Password()
	c := &Conn{
		socket:  socket,
		secret:  secret,
		closed:  make(chan struct{}),
		unsent:  bufio.NewWriterSize(socket, maxUnsent),
		replies: map[int64]chan traceline.Reply{},
	}
	go c.readReplies()
	return c
}

// Hello names the SDK, and lists the listeners in the order in which they run.
func (c *Conn) Hello(sdk, version string, listeners []traceline.Listener) {
	c.send(traceline.Line{
		Type:       traceline.Hello,
		Version:    traceline.Version,
		Secret:     c.secret,
		Language:   "go",
		PID:        os.Getpid(),
		Responds:   true,
		SDK:        sdk,
		SDKVersion: version,
		Listeners:  listeners,
	})
	c.flush()
}

// Open reports whether the tracer is still there. A nil Conn is not open.
func (c *Conn) Open() bool {
	if c == nil {
		return false
	}
	select {
	case <-c.closed:
		return false
	default:
		return true
	}
}

// send buffers a line until the next flush.
func (c *Conn) send(line traceline.Line) {
	text, err := rawjson.Encode(line)
	if err != nil {
		line.Message = nil // only the message can be invalid
		text = rawjson.MustEncode(line)
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	if len(text) >= c.unsent.Available() {
		_ = c.socket.SetWriteDeadline(time.Now().Add(writeTimeout))
	}
	// The writer keeps its first error for flush.
	_, _ = c.unsent.Write(text)
	_ = c.unsent.WriteByte('\n')
}

func (c *Conn) flush() {
	c.writing.Lock()
	defer c.writing.Unlock()
	_ = c.socket.SetWriteDeadline(time.Now().Add(writeTimeout))
	if err := c.unsent.Flush(); err != nil {
		_ = c.socket.Close() // this ends readReplies
	}
}

func (c *Conn) readReplies() {
	defer close(c.closed)
	defer func() { _ = c.socket.Close() }()
	reader := bufio.NewReader(c.socket)
	for {
		text, err := reader.ReadBytes('\n')
		if err != nil {
			return
		}
		var reply traceline.Reply
		if err := rawjson.Decode(text, &reply); err != nil {
			return
		}
		c.mu.Lock()
		replies := c.replies[reply.Flow]
		c.mu.Unlock()
		select {
		case replies <- reply:
		default: // the flow has ended, or no longer waits
		}
	}
}

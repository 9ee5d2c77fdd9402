package tracer

import (
	"bufio"
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"

	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/traceline"
	"mcploupe/internal/core/wire"
)

const (
	// Until a connection has shown the secret, it gets little time and memory.
	helloTimeout = 10 * time.Second
	maxHello     = 1 << 20

	writeTimeout = 10 * time.Second
	// keptStart is how much of a refused line is recorded.
	keptStart = 4 << 10
)

// connection is one socket of an adapter. One goroutine reads it, and handles its lines in order.
type connection struct {
	tracer *Tracer
	socket net.Conn
	// ctx ends with the connection.
	ctx      context.Context
	cancel   context.CancelFunc
	language string
	flows    map[int64]*flow
	waiting  sync.WaitGroup
	writing  sync.Mutex
	// hearsReplies says that the last hello listed listeners on responses and on errors.
	hearsReplies bool
	// responds says that the adapter can answer a request for the user.
	responds bool
}

func newConnection(t *Tracer, socket net.Conn) *connection {
	c := &connection{tracer: t, socket: socket, flows: map[int64]*flow{}}
	c.ctx, c.cancel = context.WithCancel(t.ctx)
	return c
}

func (c *connection) close() { _ = c.socket.Close() }

func (c *connection) serve() {
	defer c.close()
	defer c.waiting.Wait()
	defer c.cancel()
	reader := bufio.NewReader(c.socket)
	greeted := c.readHello(reader)
	if !greeted {
		return
	}
	wire.ReadLines(reader, traceline.MaxLine, func(packet wire.Packet) {
		if err := c.handleLine(packet); err != nil {
			c.refuse(packet.Raw, err)
		}
	})
	for _, open := range c.flows {
		c.endFlow(open, nil, "the server's process ended here")
	}
}

// readHello reports whether the first line has the secret and a version that we speak.
// Without the secret nothing is recorded, since any local program can reach the port.
func (c *connection) readHello(reader *bufio.Reader) bool {
	_ = c.socket.SetReadDeadline(time.Now().Add(helloTimeout))
	text, err := readLine(reader, maxHello)
	_ = c.socket.SetReadDeadline(time.Time{})
	var hello traceline.Line
	if err != nil || rawjson.Decode(text, &hello) != nil || hello.Type != traceline.Hello {
		return false
	}
	if subtle.ConstantTimeCompare([]byte(hello.Secret), []byte(c.tracer.secret)) != 1 {
		return false
	}
	if hello.Version != traceline.Version {
		hello.Problem = fmt.Sprintf("The adapter speaks version %d of the tracing protocol, and this release speaks %d.",
			hello.Version, traceline.Version)
	}
	c.hello(hello)
	return hello.Version == traceline.Version
}

func readLine(reader *bufio.Reader, limit int) ([]byte, error) {
	var line []byte
	for len(line) <= limit {
		piece, err := reader.ReadSlice('\n')
		line = append(line, piece...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
	return nil, io.ErrShortBuffer
}

func (c *connection) hello(hello traceline.Line) {
	if hello.Language == "" && hello.Problem == "" {
		return // an extra connection, on which to wait
	}
	t := c.tracer
	c.language = human.Line(hello.Language, 20)
	c.responds = hello.Responds
	c.hearsReplies = listensTo(hello, capture.EventResponse) && listensTo(hello, capture.EventError)
	if hello.Problem != "" {
		t.addProblem(human.Line(hello.Problem, 400))
	}
	hello.Secret = ""
	record := capture.Record{Kind: capture.KindAdapter, Language: c.language, Note: hello.Problem, Raw: rawjson.MustEncode(hello)}

	// PHP over HTTP says hello for every request. Only a different hello is worth a record.
	hello.PID = 0
	content := string(rawjson.MustEncode(hello))
	t.mu.Lock()
	repeated := content == t.lastHello
	t.lastHello = content
	t.mu.Unlock()
	if !repeated {
		t.link.Record(record)
	}
}

func listensTo(hello traceline.Line, event capture.Event) bool {
	isOnEvent := func(listener traceline.Listener) bool { return slices.Contains(listener.Events, event) }
	return slices.ContainsFunc(hello.Listeners, isOnEvent)
}

func (c *connection) handleLine(packet wire.Packet) error {
	if packet.Truncated {
		return fmt.Errorf("it is longer than the limit of %s", human.Size(traceline.MaxLine))
	}
	var line traceline.Line
	if err := rawjson.Decode(packet.Raw, &line); err != nil {
		return fmt.Errorf("it is not valid: %w", err)
	}
	if line.Message != nil && rawjson.Kind(line.Message) == 'n' {
		line.Message = nil
	}
	if line.Message != nil && rawjson.Kind(line.Message) != '{' {
		return errors.New("its message is not a JSON object")
	}
	switch line.Type {
	case traceline.Hello:
		c.hello(line)
		return nil
	case traceline.Begin:
		return c.beginFlow(line)
	case traceline.Wait:
		c.wait(line)
		return nil
	}
	open := c.flows[line.Flow]
	if open == nil {
		return fmt.Errorf("flow %d has not begun", line.Flow)
	}
	return c.continueFlow(open, line)
}

// enterPrefix recognizes a line whose adapter waits for a reply, even if the rest cannot be read.
var enterPrefix = regexp.MustCompile(`^\{\s*"type":\s*"enter",\s*"flow":\s*(\d{1,18})`)

// refuse records a line that cannot be used, and lets its server continue.
func (c *connection) refuse(line []byte, cause error) {
	start := line[:min(len(line), keptStart)]
	c.tracer.link.Record(capture.Record{
		Kind:      capture.KindAdapter,
		Language:  c.language,
		Error:     "refused a line from the adapter: " + cause.Error(),
		Raw:       c.tracer.withoutSecret(start),
		Truncated: len(start) < len(line),
	})
	if match := enterPrefix.FindSubmatch(start); match != nil {
		number, _ := strconv.ParseInt(string(match[1]), 10, 64) // the pattern allows only numbers that fit
		c.reply(traceline.Reply{Flow: number, Action: traceline.Continue})
	}
}

// reply closes the connection if the adapter does not read, so that nothing piles up here.
func (c *connection) reply(reply traceline.Reply) {
	c.writing.Lock()
	defer c.writing.Unlock()
	_ = c.socket.SetWriteDeadline(time.Now().Add(writeTimeout))
	if _, err := c.socket.Write(append(rawjson.MustEncode(reply), '\n')); err != nil {
		c.close()
	}
}

//go:build linux

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"time"
)

// turns says how two callers alternate.
type turns struct {
	count, trips int
	pause        time.Duration
}

// caller is a client of raw lines. It keeps its first error.
type caller struct {
	input   io.Writer
	replies *bufio.Reader
	id      int
	err     error
}

func newCaller(input io.Writer, output io.Reader) *caller {
	c := &caller{input: input, replies: bufio.NewReaderSize(output, 64<<10)}
	c.call(`"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},`+
		`"clientInfo":{"name":"bench","version":"1"}}`, "serverInfo")
	if c.err == nil {
		_, c.err = io.WriteString(input, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n")
	}
	return c
}

func (c *caller) call(request, want string) {
	c.id++
	if c.err == nil {
		_, c.err = fmt.Fprintf(c.input, `{"jsonrpc":"2.0","id":%d,"method":%s}`+"\n", c.id, request)
	}
	for c.err == nil {
		var reply []byte
		reply, c.err = c.replies.ReadSlice('\n')
		if bytes.Contains(reply, []byte(want)) {
			return
		}
		if bytes.Contains(reply, []byte(`"id"`)) {
			c.err = fmt.Errorf("unexpected response: %.200q", reply)
		}
	}
}

func (c *caller) echo() {
	c.call(`"tools/call","params":{"name":"echo","arguments":{"message":"hello"}}`, "Echo: hello")
}

// interleave has two callers take turns, so that both meet the same load, and
// returns each one's round-trip time: the median of its turns' means.
func (t turns) interleave(first, second *caller) (a, b float64, err error) {
	var means [2][]float64
	for range t.count {
		for side, c := range []*caller{first, second} {
			began := time.Now()
			for range t.trips {
				c.echo()
			}
			if c.err != nil {
				return 0, 0, c.err
			}
			means[side] = append(means[side], time.Since(began).Seconds()/float64(t.trips))
			time.Sleep(t.pause)
		}
	}
	return median(means[0]), median(means[1]), nil
}

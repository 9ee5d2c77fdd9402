package main

import (
	"fmt"
	"os"
	"time"

	"mcploupe/core/capture"
)

const (
	// landmarks is how many exchanges have the method prompts/get, and how many the word
	// Deadlock. They are spread from the start to the end, so a filter must read the whole file.
	landmarks = 6
	// closingLines of stderr end the capture. They fill a page that the bench can tell from all others.
	closingLines = 50
)

// writeCapture writes a session of calls, with notifications, stderr and failures among them.
func writeCapture(path string, count int) error {
	if _, err := os.Stat(path); err == nil {
		return fmt.Errorf("%s exists already", path)
	}
	store, err := capture.Create(path)
	if err != nil {
		return err
	}
	s := &session{store: store, clock: time.Date(2026, 1, 1, 9, 0, 0, 0, time.UTC)}
	s.connect()
	traffic := count - closingLines
	landmark := 0
	for id := 2; s.written < traffic; id++ {
		if landmark < landmarks && s.written >= landmark*(traffic-10)/(landmarks-1) {
			s.landmark(id)
			landmark++
		} else {
			s.ordinary(id)
		}
	}
	for s.written < count {
		s.add(capture.KindStderr, "", 0, "stopping")
	}
	return store.Close()
}

// session appends made-up records to a capture.
type session struct {
	store   *capture.Store
	clock   time.Time
	written int
}

func (s *session) add(kind capture.Kind, dir capture.Direction, exchange int64, raw string) int64 {
	s.written++
	s.clock = s.clock.Add(time.Duration(300+s.written*37%2000) * time.Microsecond)
	return s.store.Append(capture.Record{
		Time: s.clock, Kind: kind, Connection: "7f3c9a52-6d1e-4b08-9c47-2a5e8d0b1f63",
		Exchange: exchange, Dir: dir, Raw: []byte(raw), EOL: "\n",
	})
}

func (s *session) message(dir capture.Direction, exchange int64, members string) int64 {
	return s.add(capture.KindMessage, dir, exchange, `{"jsonrpc":"2.0",`+members+"}")
}

// exchange adds a request and its response, whose result or error member is reply.
func (s *session) exchange(id int, method, params, reply string) {
	members := fmt.Sprintf(`"id":%d,"method":%q,"params":%s`, id, method, params)
	request := s.message(capture.ToServer, capture.NewExchange, members)
	s.message(capture.ToClient, request, fmt.Sprintf(`"id":%d,%s`, id, reply))
}

func (s *session) callTool(id int, reply string) {
	tool := 5 + id%76
	params := fmt.Sprintf(`{"name":%q,"arguments":{"%s_id":"%d","limit":20}}`, toolName(tool), nouns[tool%len(nouns)], id)
	s.exchange(id, "tools/call", params, reply)
}

func (s *session) connect() {
	const params = `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"agent","version":"1.0.0"}}`
	s.add(capture.KindConnect, "", 0, "bench-server")
	s.exchange(0, "initialize", params, `"result":`+initializeResult)
	s.message(capture.ToServer, capture.NewExchange, `"method":"notifications/initialized"`)
	s.exchange(1, "tools/list", "{}", `"result":`+string(toolList(80)))
}

func (s *session) landmark(id int) {
	const prompt = `"result":{"messages":[{"role":"user","content":{"type":"text","text":"Review this."}}]}`
	s.exchange(-id, "prompts/get", `{"name":"review"}`, prompt)
	s.callTool(id, `"result":{"content":[{"type":"text","text":"Done."}],`+
		`"_meta":{"warning":"Tried again after a Deadlock."}}`)
}

func (s *session) ordinary(id int) {
	noun := nouns[id%len(nouns)]
	switch {
	case id%1009 == 0:
		s.callTool(id, `"result":{"content":[{"type":"text","text":"The quota is exhausted."}],"isError":true}`)
	case id%53 == 0:
		s.callTool(id, `"error":{"code":-32602,"message":"No such `+noun+`"}`)
	case id%17 == 0:
		s.add(capture.KindStderr, "", 0, fmt.Sprintf(`level=info msg="cache refreshed" entries=%d`, id))
	case id%13 == 0:
		uri := fmt.Sprintf(`"uri":"file:///data/%s/%d.md"`, noun, id)
		const content = `"mimeType":"text/markdown","text":"# Notes\n\nNothing has changed since the last review."`
		s.exchange(id, "resources/read", "{"+uri+"}", `"result":{"contents":[{`+uri+","+content+"}]}")
	case id%5 == 0:
		params := fmt.Sprintf(`{"level":"info","logger":"worker","data":"processed item %d"}`, id)
		s.message(capture.ToClient, capture.NewExchange, `"method":"notifications/message","params":`+params)
	default:
		text := fmt.Sprintf("Found %s %d, which is open and was last changed %d days ago.", noun, id, id%90)
		s.callTool(id, `"result":`+string(textResult(text)))
	}
}

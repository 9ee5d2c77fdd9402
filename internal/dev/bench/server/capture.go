package main

import (
	"fmt"
	"os"
	"time"

	"mcploupe/core/capture"
)

// landmarks is how many exchanges have the method prompts/get, and how many the word
// Deadlock. They lie from the start to the very end, so a filter must read it all.
const landmarks = 6

// writeCapture writes a session of calls, with notifications, stderr and failures among them.
func writeCapture(path string, count int) error {
	if _, err := os.Stat(path); err == nil {
		return fmt.Errorf("%s exists already", path)
	}
	store, err := capture.Create(path)
	if err != nil {
		return err
	}
	clock, written := time.Date(2026, 1, 1, 9, 0, 0, 0, time.UTC), 0
	add := func(kind capture.Kind, dir capture.Direction, exchange int64, raw string) int64 {
		if written++; written > count {
			return 0
		}
		clock = clock.Add(time.Duration(300+written*37%2000) * time.Microsecond)
		return store.Append(capture.Record{Time: clock, Kind: kind, Connection: "7f3c9a52-6d1e-4b08-9c47-2a5e8d0b1f63", Exchange: exchange, Dir: dir, Raw: []byte(raw), EOL: "\n"})
	}
	message := func(dir capture.Direction, exchange int64, members string) int64 {
		return add(capture.KindMessage, dir, exchange, `{"jsonrpc":"2.0",`+members+"}")
	}
	ask := func(id int, method, params, reply string) {
		request := message(capture.ToServer, capture.NewExchange, fmt.Sprintf(`"id":%d,"method":%q,"params":%s`, id, method, params))
		message(capture.ToClient, request, fmt.Sprintf(`"id":%d,%s`, id, reply))
	}

	add(capture.KindConnect, "", 0, "bench-server")
	ask(0, "initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"agent","version":"1.0.0"}}`, `"result":`+introduction)
	message(capture.ToServer, capture.NewExchange, `"method":"notifications/initialized"`)
	ask(1, "tools/list", "{}", `"result":`+string(toolList(80)))
	for id, landmark := 2, 0; written < count; id++ {
		noun := nouns[id%len(nouns)]
		call := fmt.Sprintf(`{"name":%q,"arguments":{"%s_id":"%d","limit":20}}`, toolName(5+id%76), nouns[(5+id%76)%len(nouns)], id)
		switch {
		case landmark < landmarks && written >= landmark*(count-10)/(landmarks-1):
			landmark++
			ask(-id, "prompts/get", `{"name":"review"}`, `"result":{"messages":[{"role":"user","content":{"type":"text","text":"Review this."}}]}`)
			ask(id, "tools/call", call, `"result":{"content":[{"type":"text","text":"Done."}],"_meta":{"warning":"Tried again after a Deadlock."}}`)
		case id%1009 == 0:
			ask(id, "tools/call", call, `"result":{"content":[{"type":"text","text":"The quota is exhausted."}],"isError":true}`)
		case id%53 == 0:
			ask(id, "tools/call", call, `"error":{"code":-32602,"message":"No such `+noun+`"}`)
		case id%17 == 0:
			add(capture.KindStderr, "", 0, fmt.Sprintf("level=info msg=\"cache refreshed\" entries=%d", id))
		case id%13 == 0:
			uri := fmt.Sprintf(`"uri":"file:///data/%s/%d.md"`, noun, id)
			ask(id, "resources/read", "{"+uri+"}", `"result":{"contents":[{`+uri+`,"mimeType":"text/markdown","text":"# Notes\n\nNothing has changed since the last review."}]}`)
		case id%5 == 0:
			message(capture.ToClient, capture.NewExchange, fmt.Sprintf(`"method":"notifications/message","params":{"level":"info","logger":"worker","data":"processed item %d"}`, id))
		default:
			ask(id, "tools/call", call, `"result":`+string(textResult(fmt.Sprintf("Found %s %d, which is open and was last changed %d days ago.", noun, id, id%90))))
		}
	}
	return store.Close()
}

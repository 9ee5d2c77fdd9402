package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"strconv"
	"sync"
)

const initializeResult = `{"protocolVersion":"2025-11-25","capabilities":{"tools":{},"logging":{}},` +
	`"serverInfo":{"name":"bench","version":"1.0.0"}}`

type server struct {
	tools, big, bigJSON func() []byte
	burst               int
}

type request struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params struct {
		Name      string `json:"name"`
		Arguments struct {
			Message string `json:"message"`
			Count   int    `json:"count"`
		} `json:"arguments"`
	} `json:"params"`
}

func newServer(tools, size, burst int) *server {
	return &server{
		tools:   sync.OnceValue(func() []byte { return toolList(tools) }),
		big:     sync.OnceValue(func() []byte { return textResult(logText(size)) }),
		bigJSON: sync.OnceValue(func() []byte { return textResult(jsonText(size)) }),
		burst:   burst,
	}
}

func (s *server) serve(input io.Reader, output io.Writer) error {
	lines := bufio.NewScanner(input)
	out := bufio.NewWriterSize(output, 64<<10)
	lines.Buffer(nil, 64<<20)
	for lines.Scan() {
		var r request
		err := json.Unmarshal(lines.Bytes(), &r)
		if r.ID == nil || r.Method == "" {
			continue
		}
		member := "error"
		value := []byte(`{"code":-32602,"message":"Invalid params"}`)
		if err == nil {
			member, value = s.answer(r, out)
		}
		_, _ = out.WriteString(`{"jsonrpc":"2.0","id":` + string(r.ID) + `,"` + member + `":`)
		_, _ = out.Write(value)
		_, _ = out.WriteString("}\n")
		if err := out.Flush(); err != nil { // a writer keeps its first error
			return err
		}
	}
	return lines.Err()
}

func (s *server) answer(r request, out *bufio.Writer) (member string, value []byte) {
	switch r.Method {
	case "initialize":
		return "result", []byte(initializeResult)
	case "ping", "logging/setLevel":
		return "result", []byte("{}")
	case "tools/list":
		return "result", s.tools()
	case "tools/call":
		return "result", s.call(r, out)
	}
	return "error", []byte(`{"code":-32601,"message":"Method not found"}`)
}

func (s *server) call(r request, out *bufio.Writer) []byte {
	switch r.Params.Name {
	case "big":
		return s.big()
	case "big_json":
		return s.bigJSON()
	case "burst":
		count := cmp.Or(r.Params.Arguments.Count, s.burst)
		for n := range count {
			line := append(out.AvailableBuffer(), `{"jsonrpc":"2.0","method":"notifications/message",`+
				`"params":{"level":"info","logger":"worker","data":"processed item `...)
			_, _ = out.Write(append(strconv.AppendInt(line, int64(n+1), 10), " of the batch\"}}\n"...))
		}
		return textResult("sent " + strconv.Itoa(count) + " notifications")
	}
	return textResult("Echo: " + r.Params.Arguments.Message)
}

func textResult(text string) []byte {
	quoted, _ := json.Marshal(text) // a string always can be
	return append(append([]byte(`{"content":[{"type":"text","text":`), quoted...), "}]}"...)
}

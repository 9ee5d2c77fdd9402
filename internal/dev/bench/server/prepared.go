package main

import (
	"bufio"
	"errors"
	"io"

	"mcploupe/internal/base/rawjson"
)

// servePrepared does as little as a server can, so that under load the client is what is measured.
func servePrepared(input io.Reader, output io.Writer) error {
	answers := map[string]string{
		`"initialize"`: `,"result":` + initializeResult,
		`"tools/list"`: `,"result":{"tools":[` + workingTools + `]}`,
		`"tools/call"`: `,"result":` + string(textResult("Echo: hello")),
	}
	in := bufio.NewReaderSize(input, 64<<10)
	out := bufio.NewWriterSize(output, 64<<10)
	var room rawjson.Room
	for {
		line, err := in.ReadSlice('\n')
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		request := rawjson.MembersIn(line, &room)
		if id := request.Get("id"); id != nil {
			answer, known := answers[string(request.Get("method"))]
			if !known {
				answer = `,"error":{"code":-32601,"message":"Method not found"}`
			}
			reply := append(append(out.AvailableBuffer(), `{"jsonrpc":"2.0","id":`...), id...)
			_, _ = out.Write(append(append(reply, answer...), "}\n"...)) // Flush reports a failure
		}
		if in.Buffered() > 0 {
			continue
		}
		if err := out.Flush(); err != nil {
			return err
		}
	}
}

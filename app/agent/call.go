package agent

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"mcploupe/app/output"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/core/server"
	"mcploupe/internal/base/rawjson"
)

var textBlocks = output.Builder{TextOnly: true}

func (s *session) call(ctx context.Context, call *server.Call) answer {
	name := call.Text("tool")
	return s.request(ctx, call, schema.MethodCallTool+" "+name, func(options []client.CallOption) (answer, error) {
		result, err := s.client.CallTool(ctx, name, rawjson.Get(call.Arguments(), "arguments"), options...)
		if err != nil {
			return answer{}, err
		}
		text := string(result.Raw)
		if !wantsRaw(call) {
			text = resultText(result)
		}
		for _, warning := range result.Warnings {
			text += "\nWarning: " + warning
		}
		return answer{text: text, failed: result.IsError}, nil
	})
}

func (s *session) read(ctx context.Context, call *server.Call) answer {
	uri := call.Text("uri")
	return s.request(ctx, call, schema.MethodReadResource+" "+uri, func(options []client.CallOption) (answer, error) {
		result, err := s.client.ReadResource(ctx, uri, options...)
		switch {
		case err != nil:
			return answer{}, err
		case wantsRaw(call) || len(result.Contents) == 0:
			return success(string(result.Raw)), nil
		}
		return success(blockLines(textBlocks.Resources(result.Contents))...), nil
	})
}

// request runs send with progress passed on and the server's questions answered. It adds what else happened meanwhile.
func (s *session) request(
	ctx context.Context, call *server.Call, label string, send func([]client.CallOption) (answer, error),
) answer {
	if err := s.ensureStarted(ctx); err != nil {
		return s.explain(err)
	}
	progress, stopProgress := s.relayProgress(call)
	defer stopProgress()
	replies := s.questions.begin(label, call)
	began := recorded(s.link)
	var exchange int64
	onSent := client.OnSent(func(sent int64) { exchange = cmp.Or(exchange, sent) })

	result, err := send([]client.CallOption{progress, onSent})
	notes := s.questions.end(replies)
	if err != nil {
		result = s.explain(err)
	}
	// The explanation of a crash has its stderr already.
	withStderr := result.failed && s.down.Load() == nil
	return result.withNotes(append(notes, s.sideEffects(ctx, began, exchange, withStderr)...)...)
}

// relayProgress passes progress on without blocking the connection. An agent that reads slowly misses some of it.
func (s *session) relayProgress(call *server.Call) (_ client.CallOption, stop func()) {
	const maxWaiting = 256
	waiting := make(chan schema.Progress, maxWaiting)
	stopping := make(chan struct{})
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case progress := <-waiting:
				call.Progress(progress)
			case <-stopping:
				for range len(waiting) {
					call.Progress(<-waiting)
				}
				return
			}
		}
	}()
	option := client.OnProgress(func(progress schema.Progress) {
		progress.Message = s.line(progress.Message)
		select {
		case waiting <- progress:
		default:
		}
	})
	return option, func() {
		close(stopping)
		<-stopped
	}
}

// resultText has the structured content only if no text block repeats it.
func resultText(result *client.ToolResult) string {
	lines := blockLines(textBlocks.Contents(result.Content))
	structured := result.StructuredContent
	repeats := func(line string) bool { return rawjson.Valid([]byte(line)) && rawjson.Equal([]byte(line), structured) }
	if structured != nil && !slices.ContainsFunc(lines, repeats) {
		lines = append(lines, "structuredContent: "+string(rawjson.Compact(structured)))
	}
	if text := strings.Join(lines, "\n"); text != "" {
		return text
	}
	return string(result.Raw)
}

// blockLines has text as it is, and a label for each other block.
func blockLines(blocks []output.Block) (lines []string) {
	for _, block := range blocks {
		if block.Text == nil || block.Link != "" {
			lines = append(lines, strings.TrimSpace("["+block.Label+"] "+block.Remark))
		}
		if block.Text != nil {
			lines = append(lines, string(block.Text.Text))
		}
	}
	for _, warning := range output.Warnings(blocks) {
		lines = append(lines, "Warning: "+warning)
	}
	return lines
}

package proxy

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/human"
	"mcploupe/internal/core/wire"
)

func (r *reloader) announceRestart(reason string) { r.say("restarting the server: " + reason) }

// explain adds the line of stderr that says why, and what to do. The process is closed, or nil.
func (r *reloader) explain(what string, cause error, p *serverProcess) error {
	text := what + ": " + cause.Error()
	if p != nil {
		if reason := reasonIn(p.stderr.Lines()); reason != "" {
			text += ": " + strings.TrimSuffix(reason, ".")
		}
	}
	if r.tap.config.Watched {
		return errors.New(text + ". Fix the code and save it, and the tap restarts the server")
	}
	return errors.New(text + ". Fix the code and restart the server")
}

// errorReply is the reply to a call that a restart or a failure keeps from being answered.
func (r *reloader) errorReply(id jsonrpc.ID, cause error) []byte {
	message := human.Sentence(r.tap.config.Secrets.Text(cause.Error()))
	return jsonrpc.NewError(id, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: message})
}

// reasonIn returns the line that says why a process ended, or else the last one.
func reasonIn(stderr []string) string {
	if reason := wire.StderrReason(stderr); reason != "" {
		return reason
	}
	for _, line := range slices.Backward(stderr) {
		if strings.TrimSpace(line) != "" {
			return human.Line(line, 300)
		}
	}
	return ""
}

// say reports a step of a restart, on stderr and in the capture.
func (r *reloader) say(text string) {
	text = r.print(text)
	r.record(capture.Record{Kind: capture.KindNote, Note: human.Sentence(text)})
}

// warn is say for what went wrong.
func (r *reloader) warn(text string) {
	text = r.print(text)
	r.record(capture.Record{Kind: capture.KindNote, Note: human.Sentence(text), Fault: human.Sentence(text)})
}

func (r *reloader) print(text string) (printed string) {
	printed = human.Line(r.tap.config.Secrets.Text(text), 1000)
	_, _ = fmt.Fprintln(r.tap.config.Stderr, "mcploupe tap: "+printed) // still recorded if this fails
	return printed
}

// tellClient delivers a message of the tap's own. The caller does not hold the lock.
func (r *reloader) tellClient(raw []byte) {
	r.peer.Deliver(wire.Frame{
		Dir:      capture.ToClient,
		Messages: []wire.Message{{Message: envelope(raw)}},
		Packet:   wire.Packet{Raw: raw, EOL: "\n"},
	})
}

// tellClientLater is tellClient for a caller that holds the lock.
func (r *reloader) tellClientLater(raw []byte) {
	r.background.start(len(raw), func() { r.tellClient(raw) })
}

package app

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"mcploupe/app/eventlog"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
)

// Hold is a message that waits at a listener of the local server or of a tap.
type Hold struct {
	dispatch.Pause
	// Title says what waits where.
	Title string

	debugger *Debugger
	decision chan dispatch.Decision
}

// hold runs on the goroutine that handles the message, and waits there for the user.
func (d *Debugger) hold(ctx context.Context, held dispatch.Pause) (decision dispatch.Decision) {
	name := rawjson.Text(rawjson.Get([]byte(held.Message), "params", "name"))
	hold := &Hold{Pause: held, debugger: d, decision: make(chan dispatch.Decision, 1)}
	hold.Title = human.Line(held.Method+" "+name+" waits at "+held.Listener+", on "+eventlog.EventTitle(held.Event), 300)
	mail := &d.owner.app.mail
	mail.put(func() { d.Holds = append(d.Holds, hold) })
	defer mail.put(hold.remove)
	select {
	case decision = <-hold.decision:
	case <-ctx.Done():
	case <-d.ctx.Done():
	}
	return decision
}

func (h *Hold) remove() {
	h.debugger.Holds = slices.DeleteFunc(h.debugger.Holds, func(other *Hold) bool { return other == h })
}

// Waiting reports whether the message is still held.
func (h *Hold) Waiting() bool { return slices.Contains(h.debugger.Holds, h) }

func (h *Hold) decide(decision dispatch.Decision) {
	if h.Waiting() {
		h.remove()
		h.decision <- decision
	}
}

// Continue lets the message go on.
func (h *Hold) Continue() { h.decide(dispatch.Decision{}) }

// Step lets it go on as far as the next listener.
func (h *Hold) Step() { h.decide(dispatch.Decision{Step: true}) }

// CanEdit is false for a change of a list, which has no message.
func (h *Hold) CanEdit() bool { return dispatch.HasMessage(h.Event) }

// Edit lets another message go on in its place. If the text is not one, it stays held.
func (h *Hold) Edit(text string, step bool) error {
	edited, err := rawjson.Standardize([]byte(text))
	if err == nil {
		_, err = dispatch.ParseReplacement(h.Event, edited)
	}
	if err == nil {
		h.decide(dispatch.Decision{Step: step, Message: edited})
	}
	return err
}

// Fail fails the listener with an error of the user's choosing.
func (h *Hold) Fail(code, message string) error {
	number, err := parseCode(code)
	if err == nil {
		h.decide(dispatch.Decision{Fail: &jsonrpc.Error{Code: number, Message: message}})
	}
	return err
}

func parseCode(text string) (int64, error) {
	code, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	if err != nil {
		return 0, errors.New("the error's code must be a whole number")
	}
	return code, nil
}

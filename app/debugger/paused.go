package debugger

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

// Paused is a message that waits at a breakpoint.
type Paused struct {
	dispatch.Pause
	// Title says what is paused, and where.
	Title string

	debugger *Debugger
	decision chan dispatch.Decision
	onResume func()
}

// Wait is a dispatch.Debugger. It runs on the goroutine that handles the message, and waits there for the user.
func (d *Debugger) Wait(ctx context.Context, pause dispatch.Pause) dispatch.Decision {
	subject := pause.Method + " " + rawjson.Text(rawjson.Get([]byte(pause.Message), "params", "name"))
	place := " at " + pause.Listener
	if pause.AtResponse {
		place = ""
	}
	paused := &Paused{
		Pause:    pause,
		Title:    human.Line(strings.TrimSpace(subject)+place+", on "+eventlog.EventTitle(pause.Event), 300),
		debugger: d,
		decision: make(chan dispatch.Decision, 1),
	}
	d.ui.Post(paused.add)
	defer d.ui.Post(paused.remove)
	select {
	case decision := <-paused.decision:
		return decision
	case <-ctx.Done():
	case <-d.ctx.Done():
	}
	return dispatch.Decision{}
}

func (p *Paused) add() {
	p.debugger.Paused = append(p.debugger.Paused, p)
	if p.debugger.OnPause != nil {
		p.onResume = p.debugger.OnPause()
	}
}

// Warning is what the user should know about this pause, or "".
func (p *Paused) Warning() string {
	switch {
	case p.Refused != "":
		return human.Line("The server refused the edit: "+p.Refused, 400)
	case p.Language == "php":
		return "The whole PHP process waits meanwhile."
	}
	return ""
}

func (p *Paused) remove() {
	if p.onResume != nil {
		p.onResume()
		p.onResume = nil
	}
	p.debugger.Paused = slices.DeleteFunc(p.debugger.Paused, func(other *Paused) bool { return other == p })
}

// Waiting reports whether the message is still paused.
func (p *Paused) Waiting() bool { return slices.Contains(p.debugger.Paused, p) }

func (p *Paused) resume(decision dispatch.Decision) {
	if p.Waiting() {
		p.remove()
		p.decision <- decision
	}
}

// Continue resumes the message.
func (p *Paused) Continue() { p.resume(dispatch.Decision{}) }

// Step resumes the message, and pauses it again at the next listener.
func (p *Paused) Step() { p.resume(dispatch.Decision{Step: true}) }

// CanStepToResponse is true for a client's request, unless a traced server has no listeners on its way back.
func (p *Paused) CanStepToResponse() bool { return p.TakesToResponse }

// StepToResponse resumes a request, and pauses again at its response or error.
func (p *Paused) StepToResponse() { p.resume(dispatch.Decision{ToResponse: true}) }

// CanRespond is true for a request, unless it is paused in a traced server whose adapter cannot answer.
func (p *Paused) CanRespond() bool { return p.TakesResult }

// Respond answers a request without its handler or server. If the text is not a valid result, the request stays paused.
func (p *Paused) Respond(resultJSON string) error {
	if !p.CanRespond() {
		return errors.New("this message cannot be answered here")
	}
	text, err := rawjson.Standardize([]byte(resultJSON))
	if err != nil {
		return err
	}
	result, err := dispatch.ParseResult(text)
	if err != nil {
		return err
	}
	p.resume(dispatch.Decision{Result: result})
	return nil
}

// CanEdit is false for a list change, which has no message.
func (p *Paused) CanEdit() bool { return dispatch.HasMessage(p.Event) }

// Edit resumes with another message. If the text is not a valid replacement, the message stays paused.
func (p *Paused) Edit(text string, step bool) error {
	return p.resumeEdited(text, dispatch.Decision{Step: step})
}

// EditToResponse is StepToResponse with another message, which it checks as Edit does.
func (p *Paused) EditToResponse(text string) error {
	return p.resumeEdited(text, dispatch.Decision{ToResponse: true})
}

func (p *Paused) resumeEdited(text string, decision dispatch.Decision) error {
	edited, err := rawjson.Standardize([]byte(text))
	if err != nil {
		return err
	}
	if _, err := dispatch.ParseReplacement(p.Event, edited); err != nil {
		return err
	}
	decision.Message = edited
	p.resume(decision)
	return nil
}

// Fail fails the listener with an error of the user's choice.
func (p *Paused) Fail(code, message string) error {
	number, err := parseErrorCode(code)
	if err != nil {
		return err
	}
	p.resume(dispatch.Decision{Fail: &jsonrpc.Error{Code: number, Message: message}})
	return nil
}

func parseErrorCode(text string) (int64, error) {
	code, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	if err != nil {
		return 0, errors.New("the error code must be an integer")
	}
	return code, nil
}

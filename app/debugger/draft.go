package debugger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"mcploupe/app/document"
	"mcploupe/app/eventlog"
	"mcploupe/app/timeline"
	"mcploupe/app/ui"
	"mcploupe/core/capture"
	"mcploupe/core/event/rule"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// Draft is a rule as it is being typed.
type Draft struct {
	Name, Priority        string
	On                    capture.Event
	When, Set, Log, Delay string
	Respond, After, Times string
	FailCode, FailMessage string
	Break                 bool
}

// DraftOf returns a rule for editing.
func DraftOf(spec rule.Spec) Draft {
	draft := Draft{
		Name:     spec.Name,
		Priority: strconv.Itoa(spec.Priority),
		On:       spec.On,
		When:     spec.When,
		Set:      spec.Set,
		Log:      spec.Log,
		Delay:    spec.Delay,
		Break:    spec.Break,
		Respond:  spec.Respond,
	}
	if spec.After != 0 {
		draft.After = fmt.Sprint(spec.After)
	}
	if spec.Times != nil {
		draft.Times = fmt.Sprint(*spec.Times)
	}
	if spec.Fail != nil {
		draft.FailCode = fmt.Sprint(cmp.Or(spec.Fail.Code, jsonrpc.CodeInternalError))
		draft.FailMessage = spec.Fail.Message
	}
	return draft
}

// Compile returns the rule that was typed. What the editor does not show is taken from old.
func (d Draft) Compile(old rule.Spec) (*rule.Rule, error) {
	priority, err := strconv.Atoi(cmp.Or(strings.TrimSpace(d.Priority), "0"))
	if err != nil {
		return nil, errors.New("the priority must be an integer")
	}
	spec := rule.Spec{
		Name:     strings.TrimSpace(d.Name),
		On:       d.On,
		Priority: priority,
		Enabled:  old.Enabled,
		Respond:  strings.TrimSpace(d.Respond),
		When:     strings.TrimSpace(d.When),
		Set:      strings.TrimSpace(d.Set),
		Log:      strings.TrimSpace(d.Log),
		Delay:    strings.TrimSpace(d.Delay),
		Break:    d.Break,
	}
	spec.After, err = strconv.ParseInt(cmp.Or(strings.TrimSpace(d.After), "0"), 10, 64)
	if err != nil {
		return nil, errors.New(`"after" must be an integer`)
	}
	if text := strings.TrimSpace(d.Times); text != "" {
		times, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return nil, errors.New(`"times" must be an integer`)
		}
		spec.Times = &times
	}
	if d.FailCode != "" || d.FailMessage != "" {
		code, err := parseErrorCode(cmp.Or(d.FailCode, fmt.Sprint(jsonrpc.CodeInternalError)))
		if err != nil {
			return nil, err
		}
		spec.Fail = &jsonrpc.Error{Code: code, Message: d.FailMessage}
		if old.Fail != nil {
			spec.Fail.Data = old.Fail.Data
		}
	}
	return rule.Compile(spec)
}

// Preview is what a draft would do to a message.
type Preview struct {
	ui.Verdict
	// Changes is the diff that it would make, or the result that it would answer, or nil.
	Changes *document.Document
}

// Preview tries a draft on the exchange of a trace. It can take a few seconds.
func (d Draft) Preview(ctx context.Context, trace timeline.Trace) Preview {
	compiled, err := d.Compile(rule.Spec{})
	if err != nil {
		return Preview{Verdict: ui.Verdict{Text: human.Sentence(err.Error()), Bad: true}}
	}
	input, ok := trace.Input(d.On, compiled.Name)
	if !ok {
		text := "Valid. For a preview, select an exchange that has a " + eventlog.EventTitle(d.On) + " event."
		return Preview{Verdict: ui.Verdict{Text: text}}
	}
	const prefix = "On the selected message: "
	trial, err := compiled.Try(ctx, input)
	if err != nil {
		return Preview{Verdict: ui.Verdict{Text: human.Ended(prefix + err.Error()), Bad: true}}
	}
	if !trial.Applies {
		return Preview{Verdict: ui.Verdict{Text: prefix + "the condition is false, so the listener is skipped."}}
	}

	var effects []string
	var changes *document.Document
	if d.Break {
		effects = append(effects, "pauses it")
	}
	switch {
	case trial.Result != nil:
		effects = append(effects, "answers it without the server")
		changes = document.JSON(trial.Result)
	case rawjson.Equal([]byte(input.Message), trial.After):
		effects = append(effects, "changes nothing")
	default:
		var places int
		changes, places = document.Diff([]byte(input.Message), trial.After)
		effects = append(effects, "makes "+human.Count(places, "change"))
	}
	if d.Log != "" {
		effects = append(effects, "logs "+strconv.Quote(human.Cut(trial.Logged, 80)))
	}
	if compiled.Fail != nil {
		effects = append(effects, fmt.Sprint("fails it with ", compiled.Fail.Code))
	}
	return Preview{Verdict: ui.Verdict{Text: prefix + strings.Join(effects, ", ") + ".", Good: true}, Changes: changes}
}

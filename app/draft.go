package app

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
	FailCode, FailMessage string
	Break                 bool
}

// DraftOf returns a rule for editing.
func DraftOf(spec rule.Spec) Draft {
	draft := Draft{Name: spec.Name, Priority: strconv.Itoa(spec.Priority), On: spec.On, When: spec.When, Set: spec.Set, Log: spec.Log, Delay: spec.Delay, Break: spec.Break}
	if spec.Fail != nil {
		draft.FailCode, draft.FailMessage = fmt.Sprint(cmp.Or(spec.Fail.Code, jsonrpc.CodeInternalError)), spec.Fail.Message
	}
	return draft
}

// Compile returns the rule that was typed. What the editor does not show is taken from old.
func (d Draft) Compile(old rule.Spec) (*rule.Rule, error) {
	spec := rule.Spec{
		Name: strings.TrimSpace(d.Name), On: d.On, Break: d.Break, Enabled: old.Enabled,
		When: strings.TrimSpace(d.When), Set: strings.TrimSpace(d.Set), Log: strings.TrimSpace(d.Log), Delay: strings.TrimSpace(d.Delay),
	}
	var err error
	if spec.Priority, err = strconv.Atoi(cmp.Or(strings.TrimSpace(d.Priority), "0")); err != nil {
		return nil, errors.New("the priority must be a whole number")
	}
	if d.FailCode != "" || d.FailMessage != "" {
		spec.Fail = &jsonrpc.Error{Message: d.FailMessage, Data: cmp.Or(old.Fail, new(jsonrpc.Error)).Data}
		if spec.Fail.Code, err = parseCode(cmp.Or(d.FailCode, fmt.Sprint(jsonrpc.CodeInternalError))); err != nil {
			return nil, err
		}
	}
	return rule.Compile(spec)
}

// Verdict is what became of trying a draft.
type Verdict struct {
	Text string
	// Good and Bad are both false where there was nothing to try it on, or it did not apply.
	Good, Bad bool
	// Changes is the diff that it would make, if any.
	Changes *document.Document
}

// Try checks a draft against the exchange of a trace. It may take a few seconds.
func (d Draft) Try(ctx context.Context, trace timeline.Trace) Verdict {
	compiled, err := d.Compile(rule.Spec{})
	if err != nil {
		return Verdict{Text: human.Sentence(err.Error()), Bad: true}
	}
	input, ok := trace.Input(d.On, compiled.Name)
	if !ok {
		return Verdict{Text: "Valid. To try it, select an exchange that has a " + eventlog.EventTitle(d.On) + " event."}
	}
	const tried = "Tried on the selected message: "
	trial, err := compiled.Try(ctx, input)
	switch {
	case err != nil:
		return Verdict{Text: human.Ended(tried + err.Error()), Bad: true}
	case !trial.Applies:
		return Verdict{Text: tried + "When is false, so it is skipped."}
	}
	verdict := Verdict{Good: true}
	effects := []string{"changes nothing"}
	if !rawjson.Equal([]byte(input.Message), trial.After) {
		var places int
		verdict.Changes, places = document.Diff([]byte(input.Message), trial.After)
		effects[0] = "changes " + human.Count(places, "place")
	}
	if d.Break {
		effects = append([]string{"holds it"}, effects...)
	}
	if d.Log != "" {
		effects = append(effects, "logs "+strconv.Quote(human.Cut(trial.Logged, 80)))
	}
	if compiled.Fail != nil {
		effects = append(effects, fmt.Sprint("fails it with ", compiled.Fail.Code))
	}
	verdict.Text = tried + strings.Join(effects, ", ") + "."
	return verdict
}

// Package rule makes listeners out of jq expressions, and keeps them in a file.
package rule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/human"
	"mcploupe/internal/core/dispatch"
)

// Spec is a listener as it is written. Any of its actions may be left out.
type Spec struct {
	Name     string        `json:"name"`
	On       capture.Event `json:"on"`
	Priority int           `json:"priority,omitzero"`
	When     string        `json:"when,omitzero"`
	// After is how many matches are passed over. Times, unless it is nil, is on how many the listener then acts.
	After int64  `json:"after,omitzero"`
	Times *int64 `json:"times,omitzero"`
	// The actions, in the order in which they are taken.
	Break   bool           `json:"break,omitzero"`
	Log     string         `json:"log,omitzero"`
	Delay   string         `json:"delay,omitzero"`
	Set     string         `json:"set,omitzero"`
	Respond string         `json:"respond,omitzero"`
	Fail    *jsonrpc.Error `json:"fail,omitzero"`
	// Enabled is nil for the default, which is true.
	Enabled *bool `json:"enabled,omitzero"`
}

// IsEnabled reports whether the listener runs.
func (s Spec) IsEnabled() bool { return s.Enabled == nil || *s.Enabled }

// Actions names what the listener does, such as "set, delay 250ms".
func (s Spec) Actions() string {
	var actions []string
	if s.Break {
		actions = append(actions, "break")
	}
	if s.Log != "" {
		actions = append(actions, "log")
	}
	if s.Delay != "" {
		actions = append(actions, "delay "+s.Delay)
	}
	if s.Set != "" {
		actions = append(actions, "set")
	}
	if s.Respond != "" {
		actions = append(actions, "respond")
	}
	if s.Fail != nil {
		actions = append(actions, "fail")
	}
	if s.After > 0 {
		actions = append(actions, fmt.Sprint("after ", s.After))
	}
	if s.Times != nil {
		actions = append(actions, fmt.Sprint("times ", *s.Times))
	}
	return cmp.Or(strings.Join(actions, ", "), "no action")
}

// FieldError is a mistake in one member of a listener.
type FieldError struct {
	Key string
	Err error
}

func (e *FieldError) Error() string { return fmt.Sprintf("%q %v", e.Key, e.Err) }

// Rule is a Spec that is ready to run.
type Rule struct {
	Spec
	// Source is the file and line where it is defined.
	Source string

	when, log, set, respond *expression
	delay                   time.Duration
	// matched counts the messages for which the condition was true.
	matched *atomic.Int64
}

// Compile checks a listener. Its error is a *FieldError.
func Compile(spec Spec) (*Rule, error) {
	spec.On = capture.Event(strings.ToLower(string(spec.On)))
	rule := &Rule{Spec: spec, matched: new(atomic.Int64)}
	switch {
	case strings.TrimSpace(spec.Name) == "":
		return nil, &FieldError{"name", errors.New("is missing")}
	case !slices.Contains(dispatch.Events(), spec.On):
		return nil, &FieldError{"on", fmt.Errorf("is %q, and must be one of %v", spec.On, dispatch.Events())}
	case spec.Set != "" && !dispatch.HasMessage(spec.On):
		return nil, &FieldError{"set", fmt.Errorf("has nothing to change: %s carries no message", spec.On)}
	case spec.Respond != "" && !dispatch.CanAnswer(spec.On):
		return nil, &FieldError{"respond", fmt.Errorf("has nothing to answer: %s carries no request", spec.On)}
	case spec.Respond != "" && spec.Fail != nil:
		return nil, &FieldError{"respond", errors.New(`cannot be used with "fail": a request gets one reply`)}
	case spec.After < 0:
		return nil, &FieldError{"after", errors.New("cannot be negative")}
	case spec.Times != nil && *spec.Times < 0:
		return nil, &FieldError{"times", errors.New("cannot be negative")}
	}
	var err error
	if spec.Delay != "" {
		rule.delay, err = human.ParseDuration(spec.Delay)
		if err != nil {
			return nil, &FieldError{"delay", err}
		}
	}
	rule.when, err = compile("when", spec.When)
	if err != nil {
		return nil, err
	}
	rule.log, err = compile("log", spec.Log)
	if err != nil {
		return nil, err
	}
	rule.set, err = compile("set", spec.Set)
	if err != nil {
		return nil, err
	}
	rule.respond, err = compile("respond", spec.Respond)
	if err != nil {
		return nil, err
	}
	return rule, nil
}

// listener returns the rule as a table runs it. Logged gets the lines that it logs.
func (r *Rule) listener(logged func(listener, line string)) *dispatch.Listener {
	return &dispatch.Listener{
		Name:     r.Name,
		On:       r.On,
		Priority: r.Priority,
		Source:   r.Source,
		Rule:     true,
		Run:      func(ctx context.Context, e *dispatch.Event) error { return r.run(ctx, e, logged) },
		Matches:  r.wouldAct,
	}
}

func inputOf(e *dispatch.Event) Input { return Input(e.Input()) }

// wouldAct reports whether run would take the actions. It does not count the match.
func (r *Rule) wouldAct(ctx context.Context, e *dispatch.Event) bool {
	applies, _ := r.when.isTrue(ctx, inputOf(e)) // run records the error
	return applies && r.passOver(r.matched.Load()+1) == ""
}

func (r *Rule) onlyObserves() bool {
	return r.delay == 0 && r.set == nil && r.respond == nil && r.Fail == nil
}

// run is act, except that a failing expression does not stop the message if the rule only observes.
func (r *Rule) run(ctx context.Context, e *dispatch.Event, logged func(listener, line string)) error {
	err := r.act(ctx, e, logged)
	if _, inExpression := errors.AsType[*FieldError](err); inExpression && r.onlyObserves() && ctx.Err() == nil {
		logged(r.Name, "failed, and the message went on: "+err.Error())
		return &dispatch.HarmlessError{Err: err}
	}
	return err
}

// act takes the rule's actions in order, if its condition is true.
func (r *Rule) act(ctx context.Context, e *dispatch.Event, logged func(listener, line string)) error {
	if applies, err := r.when.isTrue(ctx, inputOf(e)); err != nil || !applies {
		return cmp.Or(err, dispatch.ErrSkip)
	}
	match := r.matched.Add(1)
	if reason := r.passOver(match); reason != "" {
		e.Note(reason)
		return dispatch.ErrSkip
	}
	if r.Break {
		if err := e.Pause(ctx); err != nil {
			return err
		}
	}
	if r.log != nil {
		line, err := r.log.text(ctx, inputOf(e))
		if err != nil {
			return err
		}
		e.Note(line)
		logged(r.Name, line)
	}
	if r.delay > 0 {
		if err := e.Delay(ctx, r.delay); err != nil {
			return err
		}
	}
	if r.set != nil {
		changed, err := r.set.rewrite(ctx, inputOf(e))
		if err == nil {
			err = e.Replace(changed)
		}
		if err != nil {
			return err
		}
	}
	if r.respond != nil {
		result, err := r.respond.result(ctx, inputOf(e))
		if err != nil {
			return err
		}
		return e.Respond(result)
	}
	if r.Fail != nil {
		return r.failure()
	}
	return nil
}

func (r *Rule) failure() *jsonrpc.Error {
	return &jsonrpc.Error{
		Code:    cmp.Or(r.Fail.Code, jsonrpc.CodeInternalError),
		Message: cmp.Or(r.Fail.Message, "refused by the listener "+r.Name),
		Data:    r.Fail.Data,
	}
}

// Trial is what a rule would do to one message.
type Trial struct {
	Applies bool
	Logged  string
	// After is the message as the rule would leave it.
	After []byte
	// Result is what the rule would answer, or nil.
	Result []byte
}

// Try evaluates the rule's expressions on a message. It does not pause, delay or fail anything.
func (r *Rule) Try(ctx context.Context, input Input) (trial Trial, err error) {
	trial.After = []byte(input.Message)
	trial.Applies, err = r.when.isTrue(ctx, input)
	if err != nil || !trial.Applies {
		return trial, err
	}
	if r.log != nil {
		trial.Logged, err = r.log.text(ctx, input)
		if err != nil {
			return trial, err
		}
	}
	if r.set != nil {
		trial.After, err = r.set.rewrite(ctx, input)
		if err != nil {
			return trial, err
		}
		if _, err := dispatch.ParseReplacement(r.On, trial.After); err != nil {
			return trial, err
		}
	}
	if r.respond != nil {
		input.Message = string(trial.After)
		trial.Result, err = r.respond.result(ctx, input)
	}
	return trial, err
}

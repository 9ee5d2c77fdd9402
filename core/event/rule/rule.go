// Package rule makes listeners out of jq expressions, and keeps them in a file.
package rule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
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
	// The actions, in the order in which they are taken.
	Break bool           `json:"break,omitzero"`
	Log   string         `json:"log,omitzero"`
	Delay string         `json:"delay,omitzero"`
	Set   string         `json:"set,omitzero"`
	Fail  *jsonrpc.Error `json:"fail,omitzero"`
	// Enabled is true unless it says otherwise.
	Enabled *bool `json:"enabled,omitzero"`
}

// IsEnabled reports whether the listener runs.
func (s Spec) IsEnabled() bool { return s.Enabled == nil || *s.Enabled }

// Actions names what the listener does, such as "set, delay 250ms".
func (s Spec) Actions() string {
	var actions []string
	for _, action := range []struct {
		name string
		has  bool
	}{{"break", s.Break}, {"log", s.Log != ""}, {"delay " + s.Delay, s.Delay != ""}, {"set", s.Set != ""}, {"fail", s.Fail != nil}} {
		if action.has {
			actions = append(actions, action.name)
		}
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
	// Source is the file and line where it stands.
	Source string

	when, log, set *expression
	delay          time.Duration
}

// Compile checks a listener. Its error is a *FieldError.
func Compile(spec Spec) (*Rule, error) {
	spec.On = capture.Event(strings.ToLower(string(spec.On)))
	rule := &Rule{Spec: spec}
	switch {
	case strings.TrimSpace(spec.Name) == "":
		return nil, &FieldError{"name", errors.New("is missing")}
	case !slices.Contains(dispatch.Events(), spec.On):
		return nil, &FieldError{"on", fmt.Errorf("is %q, and must be one of %v", spec.On, dispatch.Events())}
	case spec.Set != "" && !dispatch.HasMessage(spec.On):
		return nil, &FieldError{"set", fmt.Errorf("has nothing to change: %s carries no message", spec.On)}
	}
	var err error
	if spec.Delay != "" {
		if rule.delay, err = human.ParseDuration(spec.Delay); err != nil {
			return nil, &FieldError{"delay", err}
		}
	}
	if rule.when, err = compile("when", spec.When); err != nil {
		return nil, err
	}
	if rule.log, err = compile("log", spec.Log); err != nil {
		return nil, err
	}
	if rule.set, err = compile("set", spec.Set); err != nil {
		return nil, err
	}
	return rule, nil
}

// listener returns the rule as a table runs it. Logged hears what it logs.
func (r *Rule) listener(logged func(listener, line string)) *dispatch.Listener {
	return &dispatch.Listener{Name: r.Name, On: r.On, Priority: r.Priority, Source: r.Source, Rule: true, Run: func(ctx context.Context, e *dispatch.Event) error {
		return r.run(ctx, e, logged)
	}}
}

func inputOf(e *dispatch.Event) Input {
	input := Input{Message: e.Message, Method: e.Method, Session: e.Session.JSON(), Request: e.Handled}
	if e.Name == capture.EventRequest {
		input.Request = e.Message
	}
	return input
}

func (r *Rule) run(ctx context.Context, e *dispatch.Event, logged func(listener, line string)) error {
	if applies, err := r.when.holds(ctx, inputOf(e)); err != nil || !applies {
		return cmp.Or(err, dispatch.ErrSkip)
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
	if r.Fail != nil {
		return r.failure()
	}
	return nil
}

func (r *Rule) failure() *jsonrpc.Error {
	return &jsonrpc.Error{Code: cmp.Or(r.Fail.Code, jsonrpc.CodeInternalError), Message: cmp.Or(r.Fail.Message, "refused by the listener "+r.Name), Data: r.Fail.Data}
}

// Trial is what a rule would do to one message.
type Trial struct {
	Applies bool
	Logged  string
	// After is the message as the rule would leave it.
	After []byte
}

// Try evaluates the rule's expressions, without waiting, holding or failing anything.
func (r *Rule) Try(ctx context.Context, input Input) (trial Trial, err error) {
	trial.After = []byte(input.Message)
	if trial.Applies, err = r.when.holds(ctx, input); err != nil || !trial.Applies {
		return trial, err
	}
	if r.log != nil {
		if trial.Logged, err = r.log.text(ctx, input); err != nil {
			return trial, err
		}
	}
	if r.set != nil {
		if trial.After, err = r.set.rewrite(ctx, input); err == nil {
			_, err = dispatch.ParseReplacement(r.On, trial.After)
		}
	}
	return trial, err
}

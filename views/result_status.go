package views

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"mcploupe/app"
	"mcploupe/app/cost"
	"mcploupe/core/client"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

func statusOf(run *app.Run) []widget.Span {
	outcome := func(sign, word string, color widget.Color, facts ...string) []widget.Span {
		return []widget.Span{widget.Styled(sign, widget.Code.In(color)), widget.Styled(word, widget.Style{Color: color}), widget.Styled(strings.Join(facts, " · "), widget.Secondary)}
	}
	switch {
	case run == nil:
		return outcome("", "The result appears here.", widget.Muted)
	case run.Running() && run.Task != nil:
		return outcome("◐", "Task "+human.Line(strings.ReplaceAll(string(run.Task.Status), "_", " "), 40), widget.Accent, human.Line(cmp.Or(run.Task.Message, run.Task.ID), 200))
	case run.Running() && run.Progress == nil:
		return outcome("◐", "Running", widget.Accent, "since "+run.Started.Format(time.TimeOnly))
	case run.Running():
		done := fmt.Sprint(run.Progress.Progress)
		if run.Progress.Total > 0 {
			done += fmt.Sprint(" of ", run.Progress.Total)
		}
		return outcome("◐", "Running", widget.Accent, human.Line(done+" "+run.Progress.Message, 200))
	case run.Problem != nil && run.Problem.Kind == client.ErrCancelled:
		return outcome("○", "Cancelled", widget.Foreground, "after "+human.Duration(run.Took))
	case run.Problem != nil && run.Took == 0:
		return outcome("✗", "Not sent", widget.Danger)
	case run.Problem != nil:
		return outcome("✗", "Failed", widget.Danger, human.Duration(run.Took))
	case run.Result.Size == 0:
		return outcome("✓", "Sent", widget.Success)
	}
	facts := []string{human.Duration(run.Took), human.Size(run.Result.Size)}
	switch {
	case run.Result.IsError:
		return outcome("✗", "Tool error", widget.Danger, facts...)
	case len(run.Result.Warnings) > 0:
		return outcome("⚠", "OK, with warnings", widget.Warning, facts...)
	}
	return outcome("✓", "OK", widget.Success, facts...)
}

// factsOf is what there is to say of a result besides its outcome.
func factsOf(run *app.Run) string {
	if run == nil || run.Result == nil || run.Result.Size == 0 {
		return ""
	}
	result, previous := run.Result, run.Previous()
	var facts []string
	say := func(holds bool, fact string) {
		if holds {
			facts = append(facts, fact)
		}
	}
	say(result.Tokens > 0, cost.Format(result.Tokens))
	if previous != nil {
		facts = append(facts, fmt.Sprint(map[bool]string{true: "same as run ", false: "differs from run "}[previous.Result.Digest == result.Digest], previous.Number))
	}
	say(run.Exchange == 0, "from "+run.When())
	say(run.Task != nil, "as a task")
	say(result.Cache != "", result.Cache)
	say(result.Checked && len(result.Warnings) == 0, "matches its output schema")
	return strings.Join(facts, " · ")
}

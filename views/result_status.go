package views

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"mcploupe/app/cost"
	"mcploupe/app/runs"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// runStatus is the line above a result, such as "✓ OK 12 ms · 80 B".
type runStatus struct {
	sign, word string
	color      widget.Color
	details    string
}

func (s runStatus) spans() []widget.Span {
	return []widget.Span{
		sign(s.sign, s.color),
		widget.Styled(s.word, widget.Style{Color: s.color}),
		widget.Styled(s.details, widget.Secondary),
	}
}

func statusOf(run *runs.Run) runStatus {
	switch {
	case run == nil:
		return runStatus{"", "No result yet.", widget.Muted, ""}
	case run.Waiting:
		return runStatus{"◐", "Waiting", widget.Accent, "for the server to connect"}
	case run.Running():
		return runningStatus(run)
	case run.Cancelled() && run.Took == 0:
		return runStatus{"○", "Cancelled", widget.Foreground, "before it was sent"}
	case run.Cancelled():
		return runStatus{"○", "Cancelled", widget.Foreground, "after " + human.Duration(run.Took)}
	case run.Problem != nil && run.Took == 0:
		return runStatus{"✗", "Not sent", widget.Danger, ""}
	case run.Problem != nil:
		return runStatus{"✗", "Failed", widget.Danger, human.Duration(run.Took)}
	case run.Result.Size == 0:
		return runStatus{"✓", "Sent", widget.Success, ""}
	}
	details := human.Duration(run.Took) + " · " + human.Size(run.Result.Size)
	switch {
	case run.Result.IsError:
		return runStatus{"✗", "Tool error", widget.Danger, details}
	case len(run.Result.Warnings) > 0:
		return runStatus{"⚠", "OK, with warnings", widget.Warning, details}
	}
	return runStatus{"✓", "OK", widget.Success, details}
}

func runningStatus(run *runs.Run) runStatus {
	status := runStatus{"◐", "Running", widget.Accent, "since " + run.Started.Format(time.TimeOnly)}
	if task := run.Task; task != nil {
		status.word = "Task " + human.Line(strings.ReplaceAll(string(task.Status), "_", " "), 40)
		status.details = human.Line(cmp.Or(task.Message, task.ID), 200)
	} else if progress := run.Progress; progress != nil {
		done := fmt.Sprint(progress.Progress)
		if progress.Total > 0 {
			done += fmt.Sprint(" of ", progress.Total)
		}
		status.details = human.Line(done+" "+progress.Message, 200)
	}
	return status
}

// factsOf is the second line above a result.
func factsOf(run *runs.Run) string {
	if run == nil || run.Result == nil || run.Result.Size == 0 {
		return ""
	}
	result := run.Result
	var facts []string
	if result.Tokens > 0 {
		facts = append(facts, cost.Format(result.Tokens))
	}
	if previous := run.Previous(); previous != nil {
		relation := "differs from"
		if previous.Result.Digest == result.Digest {
			relation = "same as"
		}
		facts = append(facts, fmt.Sprint(relation, " run ", previous.Number))
	}
	if run.Exchange == 0 {
		facts = append(facts, "from "+run.When())
	}
	if run.Task != nil {
		facts = append(facts, "as a task")
	}
	if result.Cache != "" {
		facts = append(facts, result.Cache)
	}
	if result.Checked && len(result.Warnings) == 0 {
		facts = append(facts, "matches its output schema")
	}
	return strings.Join(facts, " · ")
}

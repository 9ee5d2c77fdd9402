package query

import (
	"bytes"
	"context"
	"strings"

	"mcploupe/app/document"
	"mcploupe/app/table"
	"mcploupe/app/ui"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
)

// Live runs an expression as it is typed. It belongs to the UI thread, and evaluates in the background.
type Live struct {
	// Output is from the last expression that worked on this result, or nil.
	Output *Output
	// Problem says why the current expression does not work.
	Problem string

	ui         *ui.Thread
	secrets    secret.Set
	expression string
	input      *Input
	work       ui.Restartable
}

// Output is what an expression gave, ready for display.
type Output struct {
	Document *document.Document
	Tables   []table.Source
	// Values counts the values.
	Values int
}

// NewLive returns a filter with no expression and no result.
func NewLive(thread *ui.Thread, secrets secret.Set) *Live { return &Live{ui: thread, secrets: secrets} }

// SetResult gives the expression another input, or with nil none.
func (l *Live) SetResult(raw rawjson.Value) {
	l.input = nil
	if raw != nil {
		l.input = NewInput(raw)
	}
	l.Output = nil
	l.Problem = ""
	l.SetExpression(l.expression)
}

// SetExpression cancels the evaluation that is running, and starts another. A blank expression has no output.
func (l *Live) SetExpression(expression string) {
	l.expression = expression
	if l.input == nil || strings.TrimSpace(expression) == "" {
		l.work.Cancel()
		l.Output = nil
		l.Problem = ""
		return
	}
	type outcome struct {
		output *Output
		err    error
	}
	input := l.input
	work := func(ctx context.Context) outcome {
		output, err := evaluate(ctx, expression, input, l.secrets)
		return outcome{output, err}
	}
	ui.Restart(l.ui, &l.work, work, func(result outcome) {
		if result.err != nil {
			l.Problem = human.Line(l.secrets.Text("The expression "+result.err.Error()), 200)
			return
		}
		l.Output = result.output
		l.Problem = ""
	})
}

func evaluate(ctx context.Context, expression string, input *Input, secrets secret.Set) (*Output, error) {
	compiled, err := Compile(expression)
	if err != nil {
		return nil, err
	}
	values, err := compiled.Run(ctx, input)
	if err != nil {
		return nil, err
	}
	for i, value := range values {
		values[i] = secrets.Bytes(value) // fromjson can uncover one that the result had escaped twice
	}
	return &Output{Document: documentOf(values), Tables: table.WithRows(table.InOutputs(values)), Values: len(values)}, nil
}

// documentOf shows one string as its text, and several values as an array.
func documentOf(values []rawjson.Value) *document.Document {
	switch {
	case len(values) == 0:
		return document.Plain("The expression gives no values.")
	case len(values) > 1:
		return document.JSONLater(rawjson.Array(values))
	case rawjson.Kind(values[0]) == '"' && !bytes.Equal(values[0], []byte(`""`)):
		return document.Plain(rawjson.Text(values[0]))
	}
	return document.JSONLater(values[0])
}

package cli

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"

	"mcploupe/app/form"
	"mcploupe/app/sampling"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

type elicitHandler = func(context.Context, client.Question) (schema.ElicitResult, error)

// elicitation returns the handler for --elicit. Without the flag it asks on a
// terminal, and elsewhere there is no handler.
func (c *console) elicitation(flag string, person *interview) (elicitHandler, error) {
	switch action := schema.ElicitAction(strings.ToLower(flag)); action {
	case schema.ElicitAccept, schema.ElicitDecline, schema.ElicitCancel:
		return func(_ context.Context, question client.Question) (schema.ElicitResult, error) {
			if question.Mode == schema.ElicitURL {
				c.say(plain, question.Message+"\n"+question.URL+"\n")
			}
			return answerWithDefaults(action, question)
		}, nil
	case "":
		if person != nil {
			return person.ask, nil
		}
		return nil, nil
	}
	return nil, fmt.Errorf("--elicit: %q is not accept, decline or cancel", flag)
}

func answerWithDefaults(action schema.ElicitAction, question client.Question) (result schema.ElicitResult, err error) {
	if result.Action = action; action == schema.ElicitAccept && question.Mode != schema.ElicitURL {
		fields := form.New(question.RequestedSchema)
		fields.FillDefaults()
		result.Content, err = fields.Value()
	}
	return result, err
}

// interview puts a server's questions to the person at the terminal, one at a time.
type interview struct {
	*console
	turn  sync.Mutex
	input *bufio.Reader
	// typed is set while a line is being read. A withdrawn question leaves it to the next.
	typed chan *string
}

// interview returns nil unless there is a terminal.
func (c *console) interview() *interview {
	if input, ok := c.stdin.(*os.File); ok && isTerminal(input) && isTerminal(c.stderr) {
		return &interview{console: c, input: bufio.NewReader(input)}
	}
	return nil
}

func (i *interview) sample(ctx context.Context, asked client.Sampling) (json.RawMessage, error) {
	i.turn.Lock()
	defer i.turn.Unlock()
	i.say(bold, "The server asks for a model's reply to:\n")
	if reply, _ := i.line(ctx, sampling.Transcript(asked.Params)+"\nYour reply, or nothing to decline: "); reply != "" {
		return sampling.Reply(reply), nil
	}
	return nil, sampling.ErrDeclined
}

func (i *interview) ask(ctx context.Context, question client.Question) (schema.ElicitResult, error) {
	i.turn.Lock()
	defer i.turn.Unlock()
	i.say(bold, "The server asks: "+question.Message+"\n")
	if question.Mode == schema.ElicitURL {
		i.say(plain, "Open this address yourself if you trust it: "+question.URL+"\n")
	}
	choice, ok := i.line(ctx, "[a]ccept, [d]ecline or [c]ancel? ")
	action := map[string]schema.ElicitAction{"a": schema.ElicitAccept, "d": schema.ElicitDecline}[strings.ToLower(choice + " ")[:1]]
	result, err := answerWithDefaults(cmp.Or(action, schema.ElicitCancel), question)
	if result.Content == nil {
		return result, err
	}

	fields, answers := form.New(question.RequestedSchema), rawjson.Members(result.Content)
	for at := 0; ok && at < len(fields.Root.Children); at++ {
		field := fields.Root.Children[at]
		var text string
		if text, ok = i.line(ctx, prompt(field)); text == "" {
			continue
		}
		if value, err := fields.Argument(field.Name, text, nil); err != nil {
			i.warn(err.Error())
			at--
		} else {
			answers = answers.With(field.Name, value)
		}
	}
	if !ok {
		return schema.ElicitResult{Action: schema.ElicitCancel}, nil
	}
	return schema.ElicitResult{Action: schema.ElicitAccept, Content: answers.Raw()}, nil
}

func prompt(field *form.Field) string {
	text := cmp.Or(field.Title(), field.Name) + " (" + field.Hint() + ")"
	for _, choice := range field.Choices {
		text += " |" + choice.Label
	}
	if field.Default() != nil {
		text += " [" + rawjson.Plain(field.Default()) + "]"
	}
	return text + ": "
}

func (i *interview) line(ctx context.Context, prompt string) (text string, ok bool) {
	i.say(plain, prompt)
	if i.typed == nil {
		i.typed = make(chan *string, 1)
		go func(typed chan<- *string) {
			if line, err := i.input.ReadString('\n'); err == nil {
				typed <- new(strings.TrimRight(line, "\r\n"))
			}
			close(typed)
		}(i.typed)
	}
	select {
	case line := <-i.typed:
		if i.typed = nil; line != nil {
			return *line, true
		}
	case <-ctx.Done():
	}
	return "", false
}

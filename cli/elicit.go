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
func (c *console) elicitation(flag string, user *prompter) (elicitHandler, error) {
	switch action := schema.ElicitAction(strings.ToLower(flag)); action {
	case schema.ElicitAccept, schema.ElicitDecline, schema.ElicitCancel:
		return func(_ context.Context, question client.Question) (schema.ElicitResult, error) {
			if question.Mode == schema.ElicitURL {
				c.printErr(plain, question.Message+"\n"+question.URL+"\n")
			}
			return answerWithDefaults(action, question)
		}, nil
	case "":
		if user != nil {
			return user.ask, nil
		}
		return nil, nil
	}
	return nil, fmt.Errorf("--elicit: %q is not accept, decline or cancel", flag)
}

func answerWithDefaults(action schema.ElicitAction, question client.Question) (result schema.ElicitResult, err error) {
	result.Action = action
	if action == schema.ElicitAccept && question.Mode != schema.ElicitURL {
		fields := form.New(question.RequestedSchema)
		fields.FillDefaults()
		result.Content, err = fields.Value()
	}
	return result, err
}

// prompter asks the user at the terminal to answer a server's requests, one at a time.
type prompter struct {
	*console
	turn  sync.Mutex
	input *bufio.Reader
	// typed is set while a line is being read. If a question is cancelled, the next one gets the line.
	typed chan *string
}

// prompter returns nil unless there is a terminal.
func (c *console) prompter() *prompter {
	if input, ok := c.stdin.(*os.File); ok && isTerminal(input) && isTerminal(c.stderr) {
		return &prompter{console: c, input: bufio.NewReader(input)}
	}
	return nil
}

func (p *prompter) sample(ctx context.Context, asked client.Sampling) (json.RawMessage, error) {
	p.turn.Lock()
	defer p.turn.Unlock()
	p.printErr(bold, "The server asks for a model's reply to:\n")
	reply, _ := p.line(ctx, sampling.Transcript(asked.Params)+"\nYour reply (empty to decline): ")
	if reply != "" {
		return sampling.Reply(reply), nil
	}
	return nil, sampling.ErrDeclined
}

func (p *prompter) ask(ctx context.Context, question client.Question) (schema.ElicitResult, error) {
	p.turn.Lock()
	defer p.turn.Unlock()
	p.printErr(bold, "The server asks: "+question.Message+"\n")
	if question.Mode == schema.ElicitURL {
		p.printErr(plain, "Open this URL if you trust it: "+question.URL+"\n")
	}
	choice, ok := p.line(ctx, "[a]ccept, [d]ecline or [c]ancel? ")
	action := schema.ElicitCancel
	switch choice := strings.ToLower(choice); {
	case strings.HasPrefix(choice, "a"):
		action = schema.ElicitAccept
	case strings.HasPrefix(choice, "d"):
		action = schema.ElicitDecline
	}
	result, err := answerWithDefaults(action, question)
	if result.Content == nil {
		return result, err
	}

	fields := form.New(question.RequestedSchema)
	answers := rawjson.Members(result.Content)
	for at := 0; ok && at < len(fields.Root.Children); at++ {
		field := fields.Root.Children[at]
		var text string
		text, ok = p.line(ctx, prompt(field))
		if text == "" {
			continue
		}
		if value, err := fields.Argument(field.Name, text, nil); err != nil {
			p.warn(err.Error())
			at-- // ask again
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

func (p *prompter) line(ctx context.Context, prompt string) (text string, ok bool) {
	p.printErr(plain, prompt)
	if p.typed == nil {
		p.typed = make(chan *string, 1)
		go func(typed chan<- *string) {
			if line, err := p.input.ReadString('\n'); err == nil {
				typed <- new(strings.TrimRight(line, "\r\n"))
			}
			close(typed)
		}(p.typed)
	}
	select {
	case line := <-p.typed:
		p.typed = nil
		if line != nil {
			return *line, true
		}
	case <-ctx.Done():
	}
	return "", false
}

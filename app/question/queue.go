package question

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"mcploupe/app/form"
	"mcploupe/app/sampling"
	"mcploupe/app/ui"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
)

// Queue has the open questions of all servers.
type Queue struct {
	// Open is oldest first.
	Open []*Question

	ui *ui.Thread
}

// NewQueue returns an empty queue.
func NewQueue(thread *ui.Thread) *Queue { return &Queue{ui: thread} }

// SetPostponed postpones all open questions, or brings them back.
func (q *Queue) SetPostponed(postponed bool) {
	for _, question := range q.Open {
		question.Postponed = postponed
	}
}

// Next returns the oldest question that is not postponed, or nil.
func (q *Queue) Next() *Question {
	for _, question := range q.Open {
		if !question.Postponed {
			return question
		}
	}
	return nil
}

func (q *Queue) remove(question *Question) {
	q.Open = slices.DeleteFunc(q.Open, func(other *Question) bool { return other == question })
	q.ui.Changed()
}

// Asker puts one server's questions in a queue. Its methods can be called from any goroutine.
type Asker struct {
	Queue *Queue
	// ServerName is called on the UI thread.
	ServerName func() string
	Secrets    secret.Set
}

func (a Asker) newQuestion(kind Kind, asked client.Question) *Question {
	question := &Question{Kind: kind, Question: asked, asker: a, answer: make(chan schema.ElicitResult, 1)}
	hasForm := kind != Approval && kind != SignIn && asked.Mode != schema.ElicitURL
	if hasForm {
		question.Form = form.New(asked.RequestedSchema)
		question.Form.FillDefaults()
	}
	return question
}

func (a Asker) show(question *Question) {
	a.Queue.ui.Post(func() { a.Queue.Open = append(a.Queue.Open, question) })
}

// Ask shows a question and waits for the answer. If ctx ends first, the question is withdrawn.
func (a Asker) Ask(ctx context.Context, kind Kind, asked client.Question) (schema.ElicitResult, error) {
	question := a.newQuestion(kind, asked)
	a.show(question)
	select {
	case answer := <-question.answer:
		return answer, nil
	case <-ctx.Done():
		a.Queue.ui.Post(question.withdraw)
		return schema.ElicitResult{}, ctx.Err()
	}
}

// Elicit is a client's elicitation handler.
func (a Asker) Elicit(ctx context.Context, asked client.Question) (schema.ElicitResult, error) {
	return a.Ask(ctx, Elicitation, asked)
}

const samplingSchema = `{"properties":{"reply":{"type":"string","title":"Model reply"}},"required":["reply"]}`

// Sample is a client's sampling handler. The user writes the model's reply.
func (a Asker) Sample(ctx context.Context, asked client.Sampling) (json.RawMessage, error) {
	prompt := schema.Elicitation{Message: sampling.Transcript(asked.Params), RequestedSchema: rawjson.Value(samplingSchema)}
	answer, err := a.Ask(ctx, Sampling, client.Question{During: asked.During, Elicitation: prompt})
	if err != nil || answer.Action != schema.ElicitAccept {
		return nil, cmp.Or[error](err, sampling.ErrDeclined)
	}
	return sampling.Reply(rawjson.Plain(rawjson.Get(answer.Content, "reply"))), nil
}

// OfferURLs shows URLs that a server named in an error. Nothing waits for the answers.
func (a Asker) OfferURLs(elicitations []schema.Elicitation) {
	for _, elicitation := range elicitations {
		a.show(a.newQuestion(Elicitation, client.Question{Elicitation: elicitation}))
	}
}

// ShowSignIn shows a sign-in page's URL until ctx ends. Cancel is called if the user gives up.
func (a Asker) ShowSignIn(ctx context.Context, url string, cancel func()) {
	question := a.newQuestion(SignIn, client.Question{Elicitation: schema.Elicitation{URL: url}})
	question.cancel = cancel
	a.show(question)
	context.AfterFunc(ctx, func() { a.Queue.ui.Post(question.withdraw) })
}

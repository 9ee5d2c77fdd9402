package app

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"mcploupe/app/form"
	"mcploupe/app/sampling"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// QuestionKind is what the user is asked for.
type QuestionKind uint8

// The kinds of question.
const (
	Eliciting QuestionKind = iota
	Sampling               // with the conversation as its Message
	SigningIn              // at its URL
	Approving              // an imported server, with what would run as its Message
	Filling                // the variables of a server's settings
)

// Question is something that waits for the user.
type Question struct {
	Kind QuestionKind
	client.Question
	Server *Server
	// Form is nil where the user is sent to a URL.
	Form *form.Form
	// Aside is set while the user has put it away to look at something else.
	Aside bool

	answer chan schema.ElicitResult
	giveUp func()
}

func (s *Server) newQuestion(asked client.Question) *Question {
	question := &Question{Question: asked, Server: s, answer: make(chan schema.ElicitResult, 1)}
	if asked.Mode != schema.ElicitURL {
		question.Form = form.New(asked.RequestedSchema)
		question.Form.FillDefaults()
	}
	return question
}

// ask runs on a goroutine of the client, and waits there for the user.
func (s *Server) ask(ctx context.Context, asked client.Question) (schema.ElicitResult, error) {
	return s.await(ctx, s.newQuestion(asked))
}

// sample has the user write the model's reply.
func (s *Server) sample(ctx context.Context, asked client.Sampling) (json.RawMessage, error) {
	question := s.newQuestion(client.Question{During: asked.During, Elicitation: schema.Elicitation{
		Message:         sampling.Transcript(asked.Params),
		RequestedSchema: rawjson.Value(`{"properties":{"reply":{"type":"string","title":"The model's reply"}},"required":["reply"]}`),
	}})
	question.Kind = Sampling
	answer, err := s.await(ctx, question)
	if err != nil || answer.Action != schema.ElicitAccept {
		return nil, cmp.Or[error](err, sampling.ErrDeclined)
	}
	return sampling.Reply(rawjson.Plain(rawjson.Get(answer.Content, "reply"))), nil
}

func (s *Server) await(ctx context.Context, question *Question) (schema.ElicitResult, error) {
	s.app.mail.put(func() { s.app.Questions = append(s.app.Questions, question) })
	select {
	case answer := <-question.answer:
		return answer, nil
	case <-ctx.Done():
		s.app.mail.put(question.remove)
		return schema.ElicitResult{}, ctx.Err()
	}
}

// Offer shows addresses that the server named in an error. Nothing waits for the answers.
func (s *Server) Offer(visits []schema.Elicitation) {
	for _, visit := range visits {
		s.app.Questions = append(s.app.Questions, s.newQuestion(client.Question{Elicitation: visit}))
	}
	s.app.changed()
}

func (q *Question) remove() {
	app := q.Server.app
	app.Questions = slices.DeleteFunc(app.Questions, func(other *Question) bool { return other == q })
	app.changed()
}

// Answer sends the user's answer. It fails only where some JSON in the form is half written.
func (q *Question) Answer(action schema.ElicitAction) (err error) {
	if q.giveUp != nil {
		q.giveUp()
	}
	result := schema.ElicitResult{Action: action}
	if action == schema.ElicitAccept && q.Form != nil {
		if result.Content, err = q.Form.Value(); err != nil {
			return err
		}
	}
	select {
	case q.answer <- result:
	default: // answered twice in one frame
	}
	q.remove()
	return nil
}

// Heading says who asks, and why.
func (q *Question) Heading() (title, subtitle string) {
	name, during := q.Server.Name, "It is not part of any call."
	if q.During != "" {
		during = "During " + q.During
	}
	switch q.Kind {
	case Sampling:
		return name + " asks for a model's reply", during
	case SigningIn:
		return "Sign in to " + name, "This closes by itself once you have signed in."
	case Approving:
		return "Do you trust " + name + "?", q.During
	case Filling:
		return name + " needs these values", q.During
	}
	return name + " asks", during
}

package app

import (
	"context"
	"slices"

	"mcploupe/app/form"
	"mcploupe/core/client"
	"mcploupe/core/schema"
)

// Question is an elicitation that waits for the user.
type Question struct {
	client.Question
	Server *Server
	// Form is nil where the user is sent to a URL.
	Form *form.Form
	// Aside is set while the user has put it away to look at something else.
	Aside bool

	answer chan schema.ElicitResult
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
	question := s.newQuestion(asked)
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

// Package question holds what waits for the user's answer: elicitation, sampling, sign-in and approval.
package question

import (
	"mcploupe/app/form"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/secret"
)

// Kind is what the user is asked for.
type Kind uint8

// The kinds of question.
const (
	Elicitation Kind = iota
	Sampling         // Message is the conversation
	SignIn           // URL is the sign-in page
	Approval         // Message is what an imported server would run
	Variables        // the form has the variables of a server's settings
)

// Question is something that waits for the user.
type Question struct {
	Kind Kind
	client.Question
	// Form is nil when there is nothing to fill in.
	Form *form.Form
	// Postponed is set while the user looks at something else.
	Postponed bool

	asker  Asker
	answer chan schema.ElicitResult
	// cancel, if set, is called on any answer.
	cancel func()
}

// Secrets are the credentials to mask in the question's text.
func (q *Question) Secrets() secret.Set { return q.asker.Secrets }

// Answer sends the user's answer. It fails only if the form holds invalid JSON.
func (q *Question) Answer(action schema.ElicitAction) error {
	if q.cancel != nil {
		q.cancel()
	}
	result := schema.ElicitResult{Action: action}
	if action == schema.ElicitAccept && q.Form != nil {
		content, err := q.Form.Value()
		if err != nil {
			return err
		}
		result.Content = content
	}
	select {
	case q.answer <- result:
	default: // answered twice in one frame
	}
	q.withdraw()
	return nil
}

func (q *Question) withdraw() { q.asker.Queue.remove(q) }

// Heading says who asks, and why.
func (q *Question) Heading() (title, subtitle string) {
	server := q.asker.ServerName()
	during := "This request is not part of a call."
	if q.During != "" {
		during = "During " + q.During
	}
	switch q.Kind {
	case Sampling:
		return server + " requests sampling", during
	case SignIn:
		return "Sign in to " + server, "This dialog closes when you have signed in."
	case Approval:
		return "Do you trust " + server + "?", q.During
	case Variables:
		return server + " needs these values", q.During
	}
	return server + " requests input", during
}

package app

import (
	"errors"
	"maps"

	"mcploupe/app/target"
	"mcploupe/app/workspace"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// errNotAgreed ends an attempt to connect at the user's wish.
var errNotAgreed = errors.New("the user did not agree")

// preparation turns a saved server into one that can be dialled. It runs off
// the UI thread, and waits there for the user.
type preparation struct {
	server  *Server
	link    *link
	target  target.Target
	record  workspace.Server
	answers map[string]string
}

func (s *Server) newPreparation(current *link) *preparation {
	p := &preparation{server: s, link: current, target: s.Target, record: s.record, answers: map[string]string{}}
	maps.Copy(p.answers, s.record.Answers)
	maps.Copy(p.answers, s.secretAnswers)
	return p
}

func (p *preparation) run() (target.Target, error) {
	if p.record.Imported && p.target.Origin != nil {
		if err := p.approve(); err != nil {
			return p.target, err
		}
	}
	for {
		ready, err := p.target.Resolve(p.answers)
		missing, ok := errors.AsType[*target.MissingError](err)
		if !ok {
			return ready, err
		}
		if err := p.askFor(missing.Variables); err != nil {
			return p.target, err
		}
	}
}

// approve reads the server's file again, and asks unless the user has agreed to just that.
func (p *preparation) approve() error {
	s := p.server
	now, unread := reread(p.target, p.record.Calls)
	if now.Fingerprint() != p.record.Approved {
		question := s.newQuestion(client.Question{})
		question.Kind, question.Form, question.Message = Approving, nil, whatRuns(now)
		if question.During = "It comes from " + now.Origin.File + ". A command runs with your rights, and variables are filled from your environment."; p.record.Approved != "" {
			question.During = "It has changed in " + now.Origin.File + " since you agreed to it."
		}
		if answer, err := s.await(p.link.ctx, question); err != nil || answer.Action != schema.ElicitAccept {
			return errNotAgreed
		}
	}
	p.target = now
	s.onLink(p.link, func() {
		s.Target, s.record.Approved = now, now.Fingerprint()
		if s.remember(); unread != nil {
			s.app.announce(human.Line("The saved settings are used: "+unread.Error(), 300))
		}
	})
	return nil
}

func (p *preparation) askFor(variables []target.Variable) error {
	var properties rawjson.Object
	var names []rawjson.Value
	for _, variable := range variables {
		property := rawjson.Object{{Name: "type", Value: rawjson.Quote("string")}, {Name: "description", Value: rawjson.Quote(variable.Description)}}
		if variable.Secret {
			property = property.With("format", rawjson.Quote("password"))
		}
		if variable.Default != "" {
			property = property.With("default", rawjson.Quote(variable.Default))
		}
		properties, names = properties.With(variable.Name, property.Raw()), append(names, rawjson.Quote(variable.Name))
	}
	s := p.server
	question := s.newQuestion(client.Question{
		During:      "Secret values go to the system keyring, or else last until you quit.",
		Elicitation: schema.Elicitation{RequestedSchema: rawjson.Object{{Name: "properties", Value: properties.Raw()}, {Name: "required", Value: rawjson.Array(names)}}.Raw()},
	})
	question.Kind = Filling
	answer, err := s.await(p.link.ctx, question)
	if err != nil || answer.Action != schema.ElicitAccept {
		return errNotAgreed
	}
	for _, variable := range variables {
		value := rawjson.Plain(rawjson.Members(answer.Content).Get(variable.Name))
		p.answers[variable.Name] = value
		s.onLink(p.link, func() { s.keepAnswer(variable, value) })
	}
	return nil
}

func (s *Server) keepAnswer(variable target.Variable, value string) {
	answers := &s.record.Answers
	if variable.Secret {
		answers = &s.secretAnswers
	}
	if *answers == nil {
		*answers = map[string]string{}
	}
	(*answers)[variable.Name] = value
	s.remember()
}

// HasAnswers reports whether the user has given values for the server's variables.
func (s *Server) HasAnswers() bool { return len(s.record.Answers)+len(s.secretAnswers) > 0 }

// AskAgain forgets the values of the server's variables, and connects.
func (s *Server) AskAgain() {
	s.record.Answers, s.secretAnswers = nil, nil
	s.Connect()
}

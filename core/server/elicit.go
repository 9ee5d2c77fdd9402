package server

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// Elicit asks the user, and returns the answer. If it returns an error, the
// handler must return that error.
//
// On 2026-07-28 a server cannot wait for an answer: the request ends, and the
// handler runs again from its start once the client has one. So do nothing before
// Elicit that must not be done twice, and give each question of a call its own key.
// To ask several in one round, ask them all and return errors.Join of the errors.
// A task does wait, in every protocol version; its questions are open together if goroutines ask them.
func (c *Call) Elicit(
	ctx context.Context, key string, question schema.Elicitation,
) (answer schema.ElicitResult, err error) {
	if err := c.checkCanElicit(question.Mode); err != nil {
		return answer, err
	}
	if c.stateless {
		question.ID = ""
	} else if question.Mode == schema.ElicitURL && question.ID == "" {
		question.ID = uuid.NewString()
	}
	raw, err := askClient(ctx, c, key, schema.MethodElicit, question)
	if err != nil {
		return answer, err
	}
	err = rawjson.Decode(raw, &answer)
	actions := []schema.ElicitAction{schema.ElicitAccept, schema.ElicitDecline, schema.ElicitCancel}
	if err != nil || !slices.Contains(actions, answer.Action) {
		return answer, invalidParams("The answer to %q needs an action: accept, decline or cancel", key)
	}
	if answer.Action != schema.ElicitAccept || question.RequestedSchema == nil {
		return answer, nil
	}
	if answer.Content == nil {
		answer.Content = rawjson.Value(`{}`)
	}
	form, err := schema.Compile(question.RequestedSchema)
	if err != nil {
		return answer, err
	}
	if violations := form.Validate(answer.Content); len(violations) > 0 {
		return answer, invalidParams("The answer to %q does not fit the form, at %s", key, violations[0])
	}
	return answer, nil
}

func (c *Call) checkCanElicit(mode schema.ElicitMode) error {
	if mode == "" {
		mode = schema.ElicitForm
	}
	offered := rawjson.Get(c.flow.Session.Identity().Capabilities, "elicitation")
	modes := rawjson.Members(offered)
	formByDefault := offered != nil && len(modes) == 0 // an empty capability means forms
	if modes.Has(string(mode)) || formByDefault && mode == schema.ElicitForm {
		return nil
	}
	return c.missingCapability("elicitation by "+string(mode), "elicitation", string(mode))
}

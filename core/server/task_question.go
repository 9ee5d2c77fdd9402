package server

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"mcploupe/internal/base/rawjson"
)

// openQuestion is what keeps a task at input_required.
type openQuestion struct {
	key     string
	request rawjson.Value
	answer  chan rawjson.Value
}

// relayed is a request on its way to a session's client. Sent gets the result of sending it.
type relayed struct {
	raw  []byte
	sent chan error
}

// askInTask waits for the answer, which tasks/update brings to a stateless task.
func (c *Call) askInTask(ctx context.Context, key, method string, params rawjson.Value) (rawjson.Value, error) {
	t := c.task
	question := &openQuestion{key: key, request: inputRequest(method, params), answer: make(chan rawjson.Value, 1)}
	opened := t.update(func() {
		if t.usedKeys[key] { // a late answer to the earlier question must not count for this one
			question.key += "-" + uuid.NewString()
		}
		t.usedKeys[key] = true
		t.questions = append(t.questions, question)
	})
	if !opened {
		return nil, context.Canceled
	}
	defer func() {
		if t.lifetime.Err() == nil {
			t.update(func() {
				t.questions = slices.DeleteFunc(t.questions, func(other *openQuestion) bool { return other == question })
			})
		}
	}()
	if !c.stateless {
		return c.ask(ctx, t.sendViaResult(ctx), method, t.related(params))
	}
	select {
	case answer := <-question.answer:
		return answer, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// answer passes on the responses to open questions, and ignores the rest.
func (t *task) answer(responses rawjson.Object) {
	t.update(func() {
		t.questions = slices.DeleteFunc(t.questions, func(question *openQuestion) bool {
			response := responses.Get(question.key)
			if response != nil {
				question.answer <- response
			}
			return response != nil
		})
	})
}

// sendViaResult returns a sendFunc that waits for a tasks/result request to carry the message, since
// over HTTP that may be the client's only open stream. The function returns nil if none came.
func (t *task) sendViaResult(ctx context.Context) sendFunc {
	return func(raw []byte) <-chan error {
		message := relayed{raw, make(chan error, 1)}
		for {
			select {
			case t.relay <- message:
				err := <-message.sent
				if err == nil {
					return alreadySent()
				}
			case <-t.owner.inputEnded:
				return nil
			case <-ctx.Done():
				return nil
			}
		}
	}
}

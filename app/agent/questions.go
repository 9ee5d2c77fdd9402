package agent

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"mcploupe/app/sampling"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/core/server"
	"mcploupe/internal/base/rawjson"
)

// maxQuestionBytes bounds the questions that one answer quotes. The log has the others.
const maxQuestionBytes = 64 << 10

// questions answers a server's elicitation and sampling requests at once, with what the agent put in its call.
type questions struct {
	mu   sync.Mutex
	open []*replies
}

// replies is what one request answers with, and what it was asked.
type replies struct {
	label  string
	form   rawjson.Value
	sample rawjson.Value
	notes  []string
	bytes  int
}

func (r *replies) note(text string) {
	if r.bytes < maxQuestionBytes {
		r.bytes += len(text)
		r.notes = append(r.notes, text)
	}
}

func (q *questions) begin(label string, call *server.Call) *replies {
	arguments := rawjson.Members(call.Arguments())
	r := &replies{label: label, form: arguments.Get("elicit"), sample: arguments.Get("sample")}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.open = append(q.open, r)
	return r
}

// end returns a note for each question that the request was asked.
func (q *questions) end(r *replies) []string {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.open = slices.DeleteFunc(q.open, func(other *replies) bool { return other == r })
	return r.notes
}

// during returns the newest request with that label, or else the newest of all. The caller holds the lock.
func (q *questions) during(label string) *replies {
	for _, r := range slices.Backward(q.open) {
		if r.label == label {
			return r
		}
	}
	if len(q.open) == 0 {
		return new(replies)
	}
	return q.open[len(q.open)-1]
}

func (q *questions) elicit(_ context.Context, question client.Question) (schema.ElicitResult, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	r := q.during(question.During)
	asked := "The server asked the user: " + question.Message + "\n"
	if question.Mode == schema.ElicitURL {
		asked += "URL, which was not opened: " + question.URL
	} else {
		asked += "Schema: " + string(rawjson.Compact(question.RequestedSchema))
	}
	if r.form == nil {
		r.note(asked + "\nDeclined. To accept, pass the form's values as elicit to the call tool.")
		return schema.ElicitResult{Action: schema.ElicitDecline}, nil
	}
	r.note(asked + "\nAccepted with your elicit.")
	if question.Mode == schema.ElicitURL {
		return schema.ElicitResult{Action: schema.ElicitAccept}, nil
	}
	return schema.ElicitResult{Action: schema.ElicitAccept, Content: r.form}, nil
}

func (q *questions) sample(_ context.Context, request client.Sampling) (json.RawMessage, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	r := q.during(request.During)
	asked := "The server asked for a model's reply to:\n" + sampling.Transcript(request.Params)
	if r.sample == nil {
		r.note(asked + "\nRefused. To reply, pass the text as sample to the call tool.")
		return nil, sampling.ErrDeclined
	}
	r.note(asked + "\nAnswered with your sample.")
	return sampling.Reply(rawjson.Text(r.sample)), nil
}

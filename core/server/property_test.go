package server_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"mcploupe/core/event"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// ledger has, for each request and event, the message as the last listener left it.
type ledger struct {
	mu       sync.Mutex
	left     map[string]event.Message
	mistakes []string
}

// turn plays one listener's part, and checks what it was handed.
func (l *ledger) turn(key, action string, got event.Message, set func(event.Message) error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if left, ok := l.left[key]; ok && left != got {
		l.mistakes = append(l.mistakes, fmt.Sprintf("%s was left as %s, and arrived as %s", key, left, got))
	}
	l.left[key] = got
	changes := map[string]event.Message{
		"mark": got.WithText(got.Text("mark")+"x", "mark"), "change the id": got.With([]byte(`"other"`), "id"),
		"drop the id": got.With(nil, "id"), "spoil": got[:len(got)/2], "change and fail": got.WithText("lost", "mark"),
	}
	changed, changing := changes[action]
	if changing && set(changed) == nil && action != "change and fail" {
		l.left[key] = changed
	}
	if action == "panic" {
		panic("on purpose")
	}
	return map[string]error{"skip": event.ErrSkip, "change and fail": errors.New("on purpose"), "refuse": &schema.Error{Code: 1}}[action]
}

func TestAnyChainOfListenersGivesEachRequestOneReply(t *testing.T) {
	s := newSubject(t)
	actions := rapid.SampledFrom([]string{"look", "skip", "mark", "mark", "change the id", "drop the id", "spoil", "change and fail", "refuse", "panic"})
	rapid.Check(t, func(t *rapid.T) {
		book := &ledger{left: map[string]event.Message{}}
		for i := range rapid.IntRange(0, 8).Draw(t, "listeners") {
			name, action, priority := fmt.Sprint(i), actions.Draw(t, "action"), event.Priority(rapid.IntRange(-1, 1).Draw(t, "priority"))
			switch rapid.IntRange(0, 2).Draw(t, "event") {
			case 0:
				defer s.events.OnRequest(name, func(_ context.Context, e *event.Request) error {
					return book.turn("request "+e.Request().Text("tag"), action, e.Request(), e.SetRequest)
				}, priority)()
			case 1:
				defer s.events.OnResponse(name, func(_ context.Context, e *event.Response) error {
					return book.turn("response "+e.Request().Text("tag"), action, e.Response(), e.SetResponse)
				}, priority)()
			default:
				defer s.events.OnError(name, func(_ context.Context, e *event.Error) error {
					return book.turn("error "+e.Request().Text("tag"), action, e.ErrorResponse(), e.SetError)
				}, priority)()
			}
		}

		p, awaited := s.pipe(), map[string]bool{}
		for i, tool := range rapid.SliceOfN(rapid.SampledFrom([]string{"echo", "fail", "crash", "nothing"}), 1, 5).Draw(t, "tools") {
			id := rapid.SampledFrom([]string{`%d`, `"%d"`, `900719925474099%d`}).Draw(t, "id")
			id = fmt.Sprintf(id, i)
			awaited[id] = true
			p.write(string(event.Message(call(0, tool, `{"message":""}`)).With([]byte(id), "id").WithText(id, "tag")))
		}
		for _, reply := range p.rest() {
			members := rawjson.Members([]byte(reply))
			id := string(members.Get("id"))
			if !awaited[id] || members.Has("result") == members.Has("error") {
				t.Fatalf("the reply %s was not awaited", reply)
			}
			delete(awaited, id)
		}
		if len(awaited) > 0 || book.mistakes != nil {
			t.Fatalf("unanswered: %v; %v", awaited, book.mistakes)
		}
	})
}

func BenchmarkListenerThatChangesNothing(b *testing.B) {
	for _, count := range []int{0, 10} {
		b.Run(fmt.Sprint(count, " listeners"), func(b *testing.B) {
			s := newSubject(b)
			for range count {
				s.events.OnRequest("idle", func(context.Context, *event.Request) error { return nil })
			}
			for p := s.pipe(); b.Loop(); {
				p.ask(echo(1, "a"))
			}
		})
	}
}

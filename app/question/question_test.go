package question_test

import (
	"testing"

	"mcploupe/app/apptest"
	"mcploupe/app/question"
	"mcploupe/app/ui"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

func askerOf(f *apptest.Fixture) question.Asker {
	return question.Asker{Queue: f.Questions, ServerName: func() string { return "shop" }}
}

func TestSamplingReturnsTheTypedReply(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	var reply rawjson.Value
	sample := func() (rawjson.Value, error) { return askerOf(f).Sample(f.UI.Context(), client.Sampling{}) }
	ui.Try(f.UI, "Could not sample", sample, func(result rawjson.Value) { reply = result })
	f.Until("the question", func() bool { return f.Questions.Next() != nil })
	asked := f.Questions.Next()
	title, _ := asked.Heading()
	mcptest.Equal(t, "the title", title, "shop requests sampling")

	asked.Form.SetJSON(`{"reply":`)
	if asked.Answer(schema.ElicitAccept) == nil || f.Questions.Next() != asked {
		t.Fatal("invalid JSON was accepted")
	}
	asked.Form.SetJSON(`{"reply":"Paris"}`)
	mcptest.Equal(t, "the error", asked.Answer(schema.ElicitAccept), nil)
	f.Until("the reply", func() bool { return reply != nil })
	mcptest.Contains(t, string(reply), `"text":"Paris"`)
}

func TestANewQuestionComesBeforeAPostponedOne(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	offer := func(message string) {
		askerOf(f).OfferURLs([]schema.Elicitation{{Mode: schema.ElicitURL, Message: message}})
		f.UI.Deliver()
	}
	offer("old")
	f.Questions.SetPostponed(true)
	mcptest.Equal(t, "the next of none", f.Questions.Next(), nil)
	offer("new")
	mcptest.Equal(t, "the next", f.Questions.Next().Message, "new")
	f.Questions.SetPostponed(false)
	mcptest.Equal(t, "the next of both", f.Questions.Next().Message, "old")
}

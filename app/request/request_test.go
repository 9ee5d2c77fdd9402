package request_test

import (
	"fmt"
	"strings"
	"testing"

	"mcploupe/app/request"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/dev/mcptest"
)

func TestPrepareMasksSecretsInEveryView(t *testing.T) {
	const raw = `{"content":[{"type":"text","text":"key s3cret-value"}],"structuredContent":{"a":"key s3cret-value"}}`
	result := request.ParseReply([]byte(raw)).Prepare(secret.NewSet([]string{"s3cret-value"}))
	mcptest.Equal(t, "the size", result.Size, int64(len(raw)))
	for _, text := range [][]byte{result.Blocks[0].Text.Text, result.Raw.Whole().Text, result.Structured.Whole().Text} {
		mcptest.Contains(t, string(text), "key ")
		if strings.Contains(string(text), "s3cret") {
			t.Errorf("not masked: %s", text)
		}
	}
}

func TestCompareLooksAtRawJSONOnlyIfTheContentIsTheSame(t *testing.T) {
	result := func(text string, page int) *request.Result {
		raw := fmt.Appendf(nil, `{"content":[{"type":"text","text":%q}],"page":%d}`, text, page)
		return request.ParseReply(raw).Prepare(secret.NewSet(nil))
	}
	before := result("a", 1)
	mcptest.Equal(t, "places in equal results", request.Compare(before, result("a", 1)).Places, 0)
	mcptest.Contains(t, string(request.Compare(before, result("a", 2)).Diff.Text), `"page": 2`)
	content := request.Compare(before, result("b", 2))
	if content.Places != 1 || strings.Contains(string(content.Diff.Text), "page") {
		t.Errorf("%d places in %s", content.Places, content.Diff.Text)
	}
}

func TestCompareSaysWhenItCouldNotSeeEverything(t *testing.T) {
	secrets := secret.NewSet(nil)
	secrets.Add("first-password", "second-password")
	result := func(text string) *request.Result {
		return request.ParseReply([]byte(`{"content":[{"type":"text","text":"` + text + `"}]}`)).Prepare(secrets)
	}
	notification := request.Reply{}.Prepare(secrets)
	lost := result("a")
	lost.Lost = true
	mcptest.Equal(t, "equal results", request.Compare(result("a"), result("a")).Summary, "No differences.")
	mcptest.Contains(t, request.Compare(notification, notification).Summary, "Nothing was compared")
	mcptest.Contains(t, request.Compare(nil, result("a")).Summary, "a run has no result")
	mcptest.Contains(t, request.Compare(lost, lost).Summary, "no longer in the history")
	mcptest.Contains(t, request.Compare(result("first-password"), result("second-password")).Summary, "masked")
}

package eventlog

import (
	"testing"

	"mcploupe/core/jsonrpc"
	"mcploupe/internal/dev/mcptest"
)

func TestAFailedTaskHasNoTick(t *testing.T) {
	for taskStatus, want := range map[string]Status{"failed": ToolError, "working": OK} {
		reply := jsonrpc.Message{Result: []byte(`{"taskId":"1","status":"` + taskStatus + `"}`)}
		status, _ := summarizeReply("tasks/get", &reply)
		mcptest.Equal(t, taskStatus, status, want)
	}
}

func TestSkillsAndEventsAreSummarized(t *testing.T) {
	for _, c := range []struct{ method, result, want string }{
		{"skills/list", `{"skills":[{},{}]}`, "2 skills"},
		{"skills/get", `{"skill":{"frontmatter":{"name":"refunds"}}}`, "refunds"},
		{"events/list", `{"events":[{}]}`, "1 event"},
		{"events/poll", `{"events":[],"truncated":true}`, "0 occurrences · events were missed"},
	} {
		_, summary := summarizeReply(c.method, &jsonrpc.Message{Result: []byte(c.result)})
		mcptest.Equal(t, c.method, summary, c.want)
	}
	for method, want := range map[string]string{"event": `{"n":1}`, "active": "subscribed", "terminated": "7 revoked"} {
		params := []byte(`{"data":{"n":1},"error":{"code":7,"message":"revoked"}}`)
		message := jsonrpc.Message{Kind: jsonrpc.Notification, Method: "notifications/events/" + method, Params: params}
		mcptest.Equal(t, method, summarizeCall(&message), want)
	}
}

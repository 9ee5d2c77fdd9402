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

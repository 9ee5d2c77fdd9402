package eventlog

import (
	"cmp"
	"fmt"
	"strings"

	"mcploupe/app/output"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// summarizeCall gives the gist of a request or notification.
func summarizeCall(message *jsonrpc.Message) string {
	if message.Kind != jsonrpc.Notification && message.Method != schema.MethodElicit {
		return ""
	}
	params := rawjson.MembersIn(message.Params, new(rawjson.Room))
	switch message.Method {
	case schema.NotifyProgress:
		done := string(params.Get("progress"))
		if total := params.Get("total"); total != nil {
			done += " of " + string(total)
		}
		return done + " " + params.Text("message")
	case schema.NotifyTask, schema.NotifyTaskStatus:
		return params.Text("status") + " " + params.Text("statusMessage")
	case schema.NotifyLog:
		return params.Text("level") + ": " + rawjson.Plain(params.Get("data"))
	}
	return cmp.Or(params.Text("uri"), params.Text("reason"), params.Text("message"))
}

// summarizeReply gives the outcome and gist of the reply to a method.
func summarizeReply(method string, reply *jsonrpc.Message) (Status, string) {
	switch {
	case reply.Malformed != "":
		return Failed, "malformed: " + reply.Malformed
	case reply.Error != nil && method == schema.MethodDiscover && (reply.Error.Code > schema.CodeHeaderMismatch || reply.Error.Code < schema.CodeUnsupportedRevision):
		// This is how a server of the handshake era is recognized, and no fault.
		return "", fmt.Sprintf("not offered (%d): an earlier revision", reply.Error.Code)
	case reply.Error != nil:
		return Failed, fmt.Sprintf("%d %s", reply.Error.Code, reply.Error.Message)
	}
	result := rawjson.MembersIn(reply.Result, new(rawjson.Room))
	if result.Text("resultType") == "input_required" {
		return OK, "asks for input"
	}
	if task := cmp.Or(rawjson.Text(rawjson.Get(result.Get("task"), "status")), result.Text("status")); task != "" && (result.Has("task") || result.Has("taskId")) {
		return OK, strings.TrimSuffix("task "+task+": "+result.Text("statusMessage"), ": ")
	}
	status, gist := summarizeResult(method, result)
	if !result.Has("ttlMs") {
		return status, gist
	}
	if hint := output.CacheHint(rawjson.Members(reply.Result)); hint != "" {
		gist += " · " + hint
	}
	return status, gist
}

func summarizeResult(method string, result rawjson.Object) (Status, string) {
	count := func(member, noun string) string { return human.Count(len(rawjson.Elements(result.Get(member))), noun) }
	switch method {
	case schema.MethodDiscover:
		return OK, strings.NewReplacer(`"`, "", "[", "", "]", "", ",", ", ").Replace(string(result.Get("supportedVersions")))
	case schema.MethodListTools:
		return OK, count("tools", "tool")
	case schema.MethodListResources:
		return OK, count("resources", "resource")
	case schema.MethodListTemplates:
		return OK, count("resourceTemplates", "template")
	case schema.MethodListPrompts:
		return OK, count("prompts", "prompt")
	case schema.MethodGetPrompt:
		return OK, count("messages", "message")
	case schema.MethodReadResource:
		return OK, cmp.Or(rawjson.Text(rawjson.Get(rawjson.Get(result.Get("contents"), "0"), "mimeType")), count("contents", "part"))
	case schema.MethodComplete:
		return OK, human.Count(len(rawjson.Elements(rawjson.Get(result.Get("completion"), "values"))), "suggestion")
	case schema.MethodListRoots:
		return OK, count("roots", "root")
	case schema.MethodCallTool, schema.MethodTaskResult:
		first := rawjson.MembersIn(rawjson.Get(result.Get("content"), "0"), new(rawjson.Room))
		gist := first.Text("text")
		if gist == "" {
			gist = first.Text("type")
		}
		if string(result.Get("isError")) == "true" {
			return ToolError, gist
		}
		return OK, gist
	}
	return OK, cmp.Or(result.Text("protocolVersion"), result.Text("action"))
}

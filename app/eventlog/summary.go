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

// summarizeCall returns the summary of a request or notification.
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
	case schema.NotifyEvent:
		return string(params.Get("data"))
	case schema.NotifyEventsActive:
		return "subscribed" + gapNote(params)
	case schema.NotifyEventsError, schema.NotifyEventsTerminated:
		failure := rawjson.Members(params.Get("error"))
		return string(failure.Get("code")) + " " + failure.Text("message")
	case schema.NotifyLog:
		return params.Text("level") + ": " + rawjson.Plain(params.Get("data"))
	}
	return cmp.Or(params.Text("uri"), params.Text("reason"), params.Text("message"))
}

func gapNote(message rawjson.Object) string {
	if rawjson.Kind(message.Get("truncated")) == 't' {
		return " · events were missed"
	}
	return ""
}

// summarizeReply returns the status and summary of the response to a method.
func summarizeReply(method string, reply *jsonrpc.Message) (Status, string) {
	switch {
	case reply.Malformed != "":
		return Failed, "malformed: " + reply.Malformed
	case reply.Error != nil && method == schema.MethodDiscover && !isStatelessError(reply.Error):
		// This is no fault: it is how a server of an earlier protocol version is recognized.
		return "", fmt.Sprintf("not supported (%d): earlier protocol version", reply.Error.Code)
	case reply.Error != nil:
		return Failed, fmt.Sprintf("%d %s", reply.Error.Code, reply.Error.Message)
	}
	result := rawjson.MembersIn(reply.Result, new(rawjson.Room))
	if result.Text("resultType") == "input_required" {
		return OK, "input required"
	}
	taskStatus := cmp.Or(rawjson.Text(rawjson.Get(result.Get("task"), "status")), result.Text("status"))
	if taskStatus != "" && (result.Has("task") || result.Has("taskId")) {
		summary := strings.TrimSuffix("task "+taskStatus+": "+result.Text("statusMessage"), ": ")
		if taskStatus == "failed" {
			return ToolError, summary
		}
		return OK, summary
	}
	status, summary := summarizeResult(method, result)
	if !result.Has("ttlMs") {
		return status, summary
	}
	if hint := output.CacheHint(rawjson.Members(reply.Result)); hint != "" {
		summary += " · " + hint
	}
	return status, summary
}

// isStatelessError reports whether an error has one of the codes that only the stateless protocol versions define.
func isStatelessError(err *jsonrpc.Error) bool {
	return schema.CodeUnsupportedRevision <= err.Code && err.Code <= schema.CodeHeaderMismatch
}

func summarizeResult(method string, result rawjson.Object) (Status, string) {
	count := func(member, noun string) string { return human.Count(len(rawjson.Elements(result.Get(member))), noun) }
	switch method {
	case schema.MethodDiscover:
		return OK, strings.NewReplacer(`"`, "", "[", "", "]", "", ",", ", ").Replace(string(result.Get("supportedVersions")))
	case schema.MethodListTools:
		return OK, count("tools", "tool")
	case schema.MethodListSkills:
		return OK, count("skills", "skill")
	case schema.MethodGetSkill:
		return OK, rawjson.Text(rawjson.Get(result.Get("skill"), "frontmatter", "name"))
	case schema.MethodListEvents:
		return OK, count("events", "event")
	case schema.MethodPollEvents:
		return OK, count("events", "occurrence") + gapNote(result)
	case schema.MethodStreamEvents:
		return OK, "stream closed"
	case schema.MethodListResources, schema.MethodReadDirectory:
		return OK, count("resources", "resource")
	case schema.MethodListTemplates:
		return OK, count("resourceTemplates", "template")
	case schema.MethodListPrompts:
		return OK, count("prompts", "prompt")
	case schema.MethodGetPrompt:
		return OK, count("messages", "message")
	case schema.MethodReadResource:
		first := rawjson.Get(result.Get("contents"), "0")
		return OK, cmp.Or(rawjson.Text(rawjson.Get(first, "mimeType")), count("contents", "part"))
	case schema.MethodComplete:
		return OK, human.Count(len(rawjson.Elements(rawjson.Get(result.Get("completion"), "values"))), "suggestion")
	case schema.MethodListRoots:
		return OK, count("roots", "root")
	case schema.MethodCallTool, schema.MethodTaskResult:
		first := rawjson.MembersIn(rawjson.Get(result.Get("content"), "0"), new(rawjson.Room))
		summary := first.Text("text")
		if summary == "" {
			summary = first.Text("type")
		}
		if string(result.Get("isError")) == "true" {
			return ToolError, summary
		}
		return OK, summary
	}
	return OK, cmp.Or(result.Text("protocolVersion"), result.Text("action"))
}

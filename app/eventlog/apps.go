package eventlog

import (
	"cmp"
	"fmt"
	"strings"

	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/mcpheader"
)

// appMessage returns the message between an app's view and its host, or the zero Message.
func appMessage(entry *Entry) jsonrpc.Message {
	messages, _, _ := jsonrpc.Parse(rawjson.Abridge(entry.Raw, maxRowString))
	if len(messages) == 0 {
		return jsonrpc.Message{}
	}
	return messages[0]
}

// describeApp gives the row no Role, since it is not a message that the server saw.
func (t *table) describeApp(row *Row, entry *Entry) (summary string) {
	if entry.Fault != "" {
		row.Method = "app problem"
		row.Status = Failed
		return entry.Fault
	}
	message := appMessage(entry)
	subject, _ := mcpheader.Subject(message.Method, message.Params)
	// The prefix would leave no room for the part that differs.
	method := strings.TrimPrefix(message.Method, "ui/notifications/")
	row.Method = "app " + t.safeLine(cmp.Or(method, "message"))
	row.Name = t.safeLine(subject)
	row.Size = int64(len(entry.Raw))
	if row.Name != "" || string(message.Params) == "{}" {
		return ""
	}
	return string(message.Params[:min(len(message.Params), maxMasked)])
}

func (t *table) updateFromAppResponse(row *Row, entry *Entry) {
	row.Status = OK
	row.Duration = entry.Time.Sub(row.Time)
	if failure := appMessage(entry).Error; failure != nil {
		row.fail(t.safeLine(fmt.Sprintf("%d %s", failure.Code, failure.Message)))
	}
}

// appPageTitle names the tab of the detail that shows an app record.
func appPageTitle(entry *Entry) string {
	if entry.Fault != "" {
		return "Problem"
	}
	return cmp.Or(messageTitles[appMessage(entry).Kind], "Message")
}

// Package schema has the types of the Model Context Protocol, for all its
// versions, and validates values against JSON Schemas.
//
// The types hold the commonly used fields. For everything that a peer sent, read the raw JSON.
package schema

import (
	"slices"

	"mcploupe/core/jsonrpc"
)

// Revision is a version of the protocol.
type Revision string

// The protocol versions that this module supports.
const (
	Revision20241105 Revision = "2024-11-05"
	Revision20250326 Revision = "2025-03-26"
	Revision20250618 Revision = "2025-06-18"
	Revision20251125 Revision = "2025-11-25"
	Revision20260728 Revision = "2026-07-28"
)

// Revisions lists the supported protocol versions, newest first.
func Revisions() []Revision {
	return []Revision{Revision20260728, Revision20251125, Revision20250618, Revision20250326, Revision20241105}
}

// Known reports whether this module supports the version.
func (r Revision) Known() bool { return slices.Contains(Revisions(), r) }

// Stateless reports whether each request names its protocol version, with no handshake.
func (r Revision) Stateless() bool { return r >= Revision20260728 }

// Methods of requests.
const (
	MethodInitialize    = "initialize"
	MethodDiscover      = "server/discover"
	MethodPing          = "ping"
	MethodListTools     = "tools/list"
	MethodCallTool      = "tools/call"
	MethodListResources = "resources/list"
	MethodListTemplates = "resources/templates/list"
	MethodReadResource  = "resources/read"
	MethodSubscribe     = "resources/subscribe"
	MethodUnsubscribe   = "resources/unsubscribe"
	MethodListen        = "subscriptions/listen"
	MethodListPrompts   = "prompts/list"
	MethodGetPrompt     = "prompts/get"
	MethodSetLogLevel   = "logging/setLevel"
	MethodComplete      = "completion/complete"
	MethodGetTask       = "tasks/get"
	MethodCancelTask    = "tasks/cancel"
	MethodTaskResult    = "tasks/result" // 2025-11-25 only
	MethodListTasks     = "tasks/list"   // 2025-11-25 only
	MethodUpdateTask    = "tasks/update" // from 2026-07-28
	MethodElicit        = "elicitation/create"
	MethodSample        = "sampling/createMessage"
	MethodListRoots     = "roots/list"
)

// Methods of notifications.
const (
	NotifyInitialized      = "notifications/initialized"
	NotifyCancelled        = "notifications/cancelled"
	NotifyProgress         = "notifications/progress"
	NotifyLog              = "notifications/message"
	NotifyToolsChanged     = "notifications/tools/list_changed"
	NotifyResourcesChanged = "notifications/resources/list_changed"
	NotifyPromptsChanged   = "notifications/prompts/list_changed"
	NotifyRootsChanged     = "notifications/roots/list_changed"
	NotifyResourceUpdated  = "notifications/resources/updated"
	NotifyAcknowledged     = "notifications/subscriptions/acknowledged"
	NotifyElicitComplete   = "notifications/elicitation/complete"
	NotifyTaskStatus       = "notifications/tasks/status" // 2025-11-25 only
	NotifyTask             = "notifications/tasks"        // from 2026-07-28
)

// Keys of _meta.
const (
	MetaProgressToken  = "progressToken"
	MetaRevision       = "io.modelcontextprotocol/protocolVersion"
	MetaClientInfo     = "io.modelcontextprotocol/clientInfo"
	MetaCapabilities   = "io.modelcontextprotocol/clientCapabilities"
	MetaLogLevel       = "io.modelcontextprotocol/logLevel"
	MetaServerInfo     = "io.modelcontextprotocol/serverInfo"
	MetaSubscriptionID = "io.modelcontextprotocol/subscriptionId"
	MetaRelatedTask    = "io.modelcontextprotocol/related-task"
)

// Error is a JSON-RPC error. A handler or listener returns one to choose the
// code, the message and the data that the client gets.
type Error = jsonrpc.Error

// Error codes that the protocol adds to those of JSON-RPC.
const (
	CodeResourceNotFound    = -32002 // up to 2025-11-25
	CodeHeaderMismatch      = -32020
	CodeMissingCapability   = -32021
	CodeUnsupportedRevision = -32022
	CodeURLElicitation      = -32042 // 2025-11-25 only
)

// LogLevel is the severity of a log message.
type LogLevel string

// LogLevels lists the levels, least severe first.
func LogLevels() []LogLevel {
	return []LogLevel{"debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"}
}

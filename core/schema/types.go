package schema

import "encoding/json"

// Implementation names a client or a server.
type Implementation struct {
	Name    string `json:"name"`
	Title   string `json:"title,omitzero"`
	Version string `json:"version"`
}

// ServerCapabilities says what a server offers. A nil field is not offered.
type ServerCapabilities struct {
	Tools       *ListCapability `json:"tools,omitzero"`
	Resources   *ListCapability `json:"resources,omitzero"`
	Prompts     *ListCapability `json:"prompts,omitzero"`
	Logging     *struct{}       `json:"logging,omitzero"`
	Completions *struct{}       `json:"completions,omitzero"`
}

// ListCapability has the optional features of a list. Subscribe is for resources only.
type ListCapability struct {
	ListChanged bool `json:"listChanged,omitzero"`
	Subscribe   bool `json:"subscribe,omitzero"`
}

// Tool is an entry of tools/list.
type Tool struct {
	Name         string          `json:"name"`
	Title        string          `json:"title,omitzero"`
	Description  string          `json:"description,omitzero"`
	InputSchema  json.RawMessage `json:"inputSchema"`
	OutputSchema json.RawMessage `json:"outputSchema,omitzero"`
	Annotations  ToolAnnotations `json:"annotations,omitzero"`
	Execution    ToolExecution   `json:"execution,omitzero"`
}

// ToolAnnotations are a server's hints on how a tool behaves. Nil means not stated.
type ToolAnnotations struct {
	Title       string `json:"title,omitzero"`
	ReadOnly    *bool  `json:"readOnlyHint,omitzero"`
	Destructive *bool  `json:"destructiveHint,omitzero"`
	Idempotent  *bool  `json:"idempotentHint,omitzero"`
	OpenWorld   *bool  `json:"openWorldHint,omitzero"`
}

// Resource is an entry of resources/list.
type Resource struct {
	URI         string `json:"uri"`
	Name        string `json:"name"`
	Title       string `json:"title,omitzero"`
	Description string `json:"description,omitzero"`
	MIMEType    string `json:"mimeType,omitzero"`
}

// ResourceTemplate is an entry of resources/templates/list.
type ResourceTemplate struct {
	URITemplate string `json:"uriTemplate"`
	Name        string `json:"name"`
	Title       string `json:"title,omitzero"`
	Description string `json:"description,omitzero"`
	MIMEType    string `json:"mimeType,omitzero"`
}

// Prompt is an entry of prompts/list.
type Prompt struct {
	Name        string           `json:"name"`
	Title       string           `json:"title,omitzero"`
	Description string           `json:"description,omitzero"`
	Arguments   []PromptArgument `json:"arguments,omitempty"`
}

// PromptArgument is a text that a prompt takes.
type PromptArgument struct {
	Name        string `json:"name"`
	Description string `json:"description,omitzero"`
	Required    bool   `json:"required,omitzero"`
}

// ContentType is the kind of a content block. Servers may send others.
type ContentType string

// The kinds of content block.
const (
	ContentText     ContentType = "text"
	ContentImage    ContentType = "image"
	ContentAudio    ContentType = "audio"
	ContentLink     ContentType = "resource_link"
	ContentResource ContentType = "resource"
)

// Content is a block of a tool's result or of a prompt.
type Content struct {
	Type ContentType `json:"type"`
	Text *string     `json:"text,omitzero"`
	// Data is the base64 of an image or of audio.
	Data     string `json:"data,omitzero"`
	MIMEType string `json:"mimeType,omitzero"`
	// URI, Name and Description are those of a link.
	URI         string            `json:"uri,omitzero"`
	Name        string            `json:"name,omitzero"`
	Description string            `json:"description,omitzero"`
	Resource    *ResourceContents `json:"resource,omitzero"`
}

// Text returns a block of text.
func Text(text string) Content { return Content{Type: ContentText, Text: &text} }

// ResourceContents has either Text, or base64 in Blob.
type ResourceContents struct {
	URI      string  `json:"uri"`
	MIMEType string  `json:"mimeType,omitzero"`
	Text     *string `json:"text,omitzero"`
	Blob     *string `json:"blob,omitzero"`
}

// ToolResult is the result of tools/call.
type ToolResult struct {
	Content           []Content       `json:"content"`
	StructuredContent json.RawMessage `json:"structuredContent,omitzero"`
	IsError           bool            `json:"isError,omitzero"`
}

// ResourceResult is the result of resources/read.
type ResourceResult struct {
	Contents []ResourceContents `json:"contents"`
}

// PromptResult is the result of prompts/get.
type PromptResult struct {
	Description string          `json:"description,omitzero"`
	Messages    []PromptMessage `json:"messages"`
}

// PromptMessage is one turn of a prompt.
type PromptMessage struct {
	Role    string  `json:"role"`
	Content Content `json:"content"`
}

// Progress is how far a request has come. Total is 0 where it is not known.
type Progress struct {
	Progress float64 `json:"progress"`
	Total    float64 `json:"total,omitzero"`
	Message  string  `json:"message,omitzero"`
}

// SubscriptionFilter chooses the notifications of subscriptions/listen.
type SubscriptionFilter struct {
	ToolsChanged     bool     `json:"toolsListChanged,omitzero"`
	PromptsChanged   bool     `json:"promptsListChanged,omitzero"`
	ResourcesChanged bool     `json:"resourcesListChanged,omitzero"`
	Resources        []string `json:"resourceSubscriptions,omitempty"`
}

// Root is a folder or file that a client lets a server work in.
type Root struct {
	URI  string `json:"uri"`
	Name string `json:"name,omitzero"`
}

// ElicitMode is how the user is asked. An empty mode means a form.
type ElicitMode string

// The modes of elicitation.
const (
	ElicitForm ElicitMode = "form"
	ElicitURL  ElicitMode = "url"
)

// Elicitation is a server's question to the user.
type Elicitation struct {
	Mode            ElicitMode      `json:"mode,omitzero"`
	Message         string          `json:"message"`
	RequestedSchema json.RawMessage `json:"requestedSchema,omitzero"`
	URL             string          `json:"url,omitzero"`
	// ID identifies a URL elicitation in 2025-11-25.
	ID string `json:"elicitationId,omitzero"`
}

// ElicitAction is the kind of answer that the user gave.
type ElicitAction string

// Declining refuses; cancelling dismisses the question without a choice.
const (
	ElicitAccept  ElicitAction = "accept"
	ElicitDecline ElicitAction = "decline"
	ElicitCancel  ElicitAction = "cancel"
)

// ElicitResult is the user's answer. Content goes with an accepted form.
type ElicitResult struct {
	Action  ElicitAction    `json:"action"`
	Content json.RawMessage `json:"content,omitzero"`
}

// Completion is a server's suggestions for an argument.
type Completion struct {
	Values []string `json:"values"`
	// Total includes the values that were not returned. It is 0 if unknown.
	Total   int  `json:"total,omitzero"`
	HasMore bool `json:"hasMore,omitzero"`
}

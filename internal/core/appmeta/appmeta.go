// Package appmeta reads the _meta.ui of tools and resources, as MCP Apps (2026-01-26) defines it.
package appmeta

import (
	"cmp"
	"mime"
	"slices"
	"strings"

	"mcploupe/internal/base/rawjson"
)

const (
	// Extension is the key of MCP Apps in a client's capabilities.
	Extension = "io.modelcontextprotocol/ui"
	// MediaType is the only type of view that the specification defines.
	MediaType = "text/html;profile=mcp-app"
	// Capability is the value that a host declares for Extension.
	Capability = `{"mimeTypes":["` + MediaType + `"]}`
	// Scheme starts the URI of every view.
	Scheme = "ui://"
)

// Audience is who may call a tool.
type Audience string

// The audiences.
const (
	Model Audience = "model"
	App   Audience = "app"
)

// Tool is what a tool's definition says about apps.
type Tool struct {
	// ResourceURI is _meta.ui.resourceUri, and LegacyURI the deprecated _meta["ui/resourceUri"].
	ResourceURI, LegacyURI string
	// Visibility has both audiences if the tool does not say, and none if what it says is not an array.
	Visibility []Audience
}

// ReadTool reads an entry of tools/list.
func ReadTool(definition rawjson.Value) Tool {
	meta := rawjson.Members(rawjson.Get(definition, "_meta"))
	ui := rawjson.Members(meta.Get("ui"))
	tool := Tool{ResourceURI: ui.Text("resourceUri"), LegacyURI: meta.Text("ui/resourceUri")}
	visibility := ui.Get("visibility")
	if visibility == nil || rawjson.Kind(visibility) == 'n' {
		tool.Visibility = []Audience{Model, App}
	}
	for _, audience := range rawjson.Elements(visibility) {
		tool.Visibility = append(tool.Visibility, Audience(rawjson.Plain(audience)))
	}
	return tool
}

// View returns the URI of the tool's view, or "".
func (t Tool) View() string { return cmp.Or(t.ResourceURI, t.LegacyURI) }

// VisibleTo reports whether an audience may call the tool.
func (t Tool) VisibleTo(audience Audience) bool { return slices.Contains(t.Visibility, audience) }

// Resource is what a view asks of its host.
type Resource struct {
	// CSP has the acceptable sources, and Rejected the others.
	CSP      CSP
	Rejected []Source
	// Permissions has those that the specification defines.
	Permissions []Permission
}

// Permission is a browser feature that a view may ask for.
type Permission struct {
	// Key is its name in _meta.ui.permissions, and Feature its name in a frame's allow attribute.
	Key, Feature string
}

var permissions = []Permission{
	{"camera", "camera"},
	{"microphone", "microphone"},
	{"geolocation", "geolocation"},
	{"clipboardWrite", "clipboard-write"},
}

// ReadResource reads one of the contents of resources/read, or an entry of resources/list.
func ReadResource(contents rawjson.Value) Resource {
	ui := rawjson.Members(rawjson.Get(contents, "_meta", "ui"))
	var resource Resource
	resource.CSP, resource.Rejected = readCSP(rawjson.Members(ui.Get("csp")))
	asked := rawjson.Members(ui.Get("permissions"))
	for _, permission := range permissions {
		if rawjson.Kind(asked.Get(permission.Key)) == '{' {
			resource.Permissions = append(resource.Permissions, permission)
		}
	}
	return resource
}

// IsMediaType reports whether a media type is MediaType, however it is spaced or quoted.
func IsMediaType(mediaType string) bool {
	name, parameters, err := mime.ParseMediaType(mediaType)
	return err == nil && name == "text/html" && strings.EqualFold(parameters["profile"], "mcp-app")
}

package apphost

import (
	"context"
	"encoding/base64"
	"fmt"

	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/appmeta"
)

// content is a view's HTML, with all that is needed to show it.
type content struct {
	showing
	appmeta.Resource
	definition rawjson.Value
	html       string
}

// toolSet has the definition of each tool, by its name.
type toolSet map[string]rawjson.Value

func (h *Host) loadWhenAsked() {
	for {
		select {
		case <-h.ctx.Done():
			return
		case <-h.reload:
			if wanted := h.wanted.Load(); wanted != nil {
				h.load(wanted)
			}
		}
	}
}

func (h *Host) load(wanted *showing) {
	loaded, failure := h.read(*wanted)
	if h.wanted.Load() != wanted {
		return // a newer call is about to be loaded
	}
	h.tearDown("The view is being reloaded.")
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return
	}
	h.content = loaded
	h.problems = nil
	if failure != nil {
		h.status = "The view could not be loaded"
		h.report(*failure)
	} else {
		for _, source := range loaded.Rejected {
			h.report(rejectedSource(source))
		}
	}
	h.mount()
}

func (h *Host) listTools(ctx context.Context, server *client.Client) (toolSet, error) {
	list, err := server.ListTools(ctx)
	if err != nil {
		return nil, err
	}
	tools := toolSet{}
	for _, entry := range list.Entries {
		if tools[entry.Key] == nil {
			tools[entry.Key] = entry.Raw
		}
	}
	h.tools.Store(&tools)
	return tools, nil
}

func (h *Host) read(wanted showing) (*content, *Problem) {
	tools, err := h.listTools(h.ctx, wanted.server)
	if err != nil {
		return nil, unreadable("The tools could not be listed: " + err.Error())
	}
	loaded := &content{showing: wanted, definition: tools[h.config.Tool]}
	uri := appmeta.ReadTool(loaded.definition).View()
	if uri == "" {
		return nil, unreadable("The tool is not listed, or has no _meta.ui.resourceUri.")
	}
	result, err := wanted.server.ReadResource(h.ctx, uri)
	if err != nil {
		return nil, unreadable(fmt.Sprintf("%s could not be read: %v", uri, err))
	}
	if len(result.Contents) == 0 {
		return nil, unreadable(uri + " has no contents.")
	}
	first := result.Contents[0]
	if !appmeta.IsMediaType(first.MIMEType) {
		return nil, wrongMediaType(uri, first.MIMEType)
	}
	loaded.html = htmlOf(first)
	if loaded.html == "" {
		return nil, unreadable(uri + " has no text, and no blob in base64.")
	}
	described := rawjson.Get(result.Raw, "contents", "0")
	if rawjson.Get(described, "_meta", "ui") == nil {
		described = h.listEntry(wanted.server, uri)
	}
	loaded.Resource = appmeta.ReadResource(described)
	return loaded, nil
}

func htmlOf(contents schema.ResourceContents) string {
	if contents.Text != nil {
		return *contents.Text
	}
	if contents.Blob == nil {
		return ""
	}
	html, err := base64.StdEncoding.DecodeString(*contents.Blob)
	if err != nil {
		return ""
	}
	return string(html)
}

// listEntry returns a resource's entry in resources/list, or nil.
func (h *Host) listEntry(server *client.Client, uri string) rawjson.Value {
	list, _ := server.ListResources(h.ctx) // a view need not be listed
	for _, entry := range list.Entries {
		if entry.Key == uri {
			return entry.Raw
		}
	}
	return nil
}

// granted is what the sandbox allows, as hostCapabilities.sandbox and sandbox-resource-ready write it.
func (c *content) granted() rawjson.Object {
	var permissions rawjson.Object
	for _, permission := range c.Permissions {
		permissions = permissions.With(permission.Key, emptyObject)
	}
	return rawjson.Object{{Name: "csp", Value: rawjson.MustEncode(c.CSP)}, {Name: "permissions", Value: permissions.Raw()}}
}

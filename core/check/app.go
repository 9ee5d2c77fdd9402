package check

import (
	"context"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/appmeta"
)

// maxViews limits the views that Probe reads.
const maxViews = 100

var htmlTag = regexp.MustCompile(`<[A-Za-z][^<>]*>`)

// views reads the views that tools name, which need not be listed as resources.
func (p prober) views(ctx context.Context, tools client.List[schema.Tool]) {
	var read []string
	for _, entry := range tools.Entries {
		uri := appmeta.ReadTool(entry.Raw).View()
		if !strings.HasPrefix(uri, appmeta.Scheme) || slices.Contains(read, uri) {
			continue
		}
		if len(read) == maxViews {
			return
		}
		read = append(read, uri)
		_, err := p.server.ReadResource(ctx, uri, p.timeoutOption)
		p.noteFailure(err)
	}
}

// readsView reports whether a request reads the view of a listed tool.
func (r *run) readsView(req *request) bool {
	tools := r.listed[schema.MethodListTools]
	return req.method == schema.MethodReadResource && tools != nil && tools.views[req.name]
}

// checkAppTool checks what a tool says about apps, and remembers its view.
func (l *listing) checkAppTool(definition rawjson.Value, at site) {
	rawMeta := rawjson.Get(definition, "_meta")
	if rawMeta == nil {
		return
	}
	at = at.withEvidence(rawMeta)
	meta := rawjson.Members(rawMeta)
	ui := rawjson.Members(meta.Get("ui"))
	tool := appmeta.ReadTool(definition)
	// Outside MCP Apps, a server may use _meta.ui for anything.
	if !ui.Has("resourceUri") && !ui.Has("visibility") && !meta.Has("ui/resourceUri") {
		if strings.HasPrefix(meta.Text("ui"), appmeta.Scheme) {
			at.add(appMetadata, "_meta.ui is a string. It must be an object, with the URI as its resourceUri.")
		}
		return
	}
	checkViewURI("_meta.ui.resourceUri", ui.Get("resourceUri"), at)
	checkViewURI(`_meta["ui/resourceUri"]`, meta.Get("ui/resourceUri"), at)
	switch {
	case tool.LegacyURI == "" || tool.LegacyURI == tool.ResourceURI:
	case tool.ResourceURI == "":
		at.add(appDeprecatedKey, `Only the deprecated _meta["ui/resourceUri"] names the view.`)
	default:
		at.add(appDeprecatedKey, `The deprecated _meta["ui/resourceUri"] names another view than _meta.ui.resourceUri.`)
	}
	checkVisibility(ui.Get("visibility"), at)
	for _, key := range resourceKeys {
		if ui.Has(key) {
			at.add(appIgnored, "_meta.ui."+key+" is on the tool, but hosts read it from the view's resource.")
		}
	}
	l.addView(tool.View(), at)
}

func (l *listing) addView(uri string, at site) {
	if !strings.HasPrefix(uri, appmeta.Scheme) || l.views[uri] {
		return
	}
	if l.views == nil {
		l.views = map[string]bool{}
	}
	l.views[uri] = true
	if len(l.views) == maxViews+1 {
		at.add(cannotCheck, fmt.Sprintf("Only the first %d views are read.", maxViews))
	}
}

func checkViewURI(path string, uri rawjson.Value, at site) {
	if hasKind(path, uri, '"', at) && !strings.HasPrefix(rawjson.Text(uri), appmeta.Scheme) {
		at.add(appURI, "The view's URI "+string(uri)+" does not start with ui://.")
	}
}

func checkVisibility(visibility rawjson.Value, at site) {
	if !hasKind("_meta.ui.visibility", visibility, '[', at) {
		return
	}
	audiences := rawjson.Elements(visibility)
	if len(audiences) == 0 {
		at.add(appIgnored, "_meta.ui.visibility is empty, so neither a model nor a view can call the tool.")
	}
	for _, raw := range audiences {
		if audience := appmeta.Audience(rawjson.Text(raw)); audience != appmeta.Model && audience != appmeta.App {
			at.add(appMetadata, "_meta.ui.visibility has "+string(raw)+`, which is not "model" or "app".`)
		}
	}
}

// checkView checks a result of resources/read, if it is a view.
func (r *run) checkView(req *request, result rawjson.Object, at site) {
	contents := rawjson.Elements(result.Get("contents"))
	view := slices.IndexFunc(contents, hasViewType)
	if view < 0 && !r.readsView(req) {
		return
	}
	at.subject = "view " + req.name
	if len(contents) == 0 {
		at.add(appContent, "The view has no contents.")
		return
	}
	raw := contents[max(view, 0)]
	content := rawjson.Members(raw)
	at = at.withEvidence(content.With("text", nil).With("blob", nil).Raw())
	if view < 0 {
		at.add(appContent, fmt.Sprintf("The view's mimeType is %q, not %s.", content.Text("mimeType"), appmeta.MediaType))
	}
	html := []byte(content.Text("text"))
	if len(html) == 0 {
		// What cannot be decoded has no HTML. Missing padding has a rule of its own.
		html, _ = base64.RawStdEncoding.DecodeString(strings.TrimRight(content.Text("blob"), "=\r\n"))
	}
	if !htmlTag.Match(html) {
		at.add(appContent, "The view has no HTML in its text or blob.")
	}
	checkResourceMeta(raw, at)
	if rawjson.Get(result.Get("_meta"), "ui", "csp") != nil && rawjson.Get(raw, "_meta", "ui", "csp") == nil {
		at = at.withEvidence(result.Get("_meta"))
		at.add(appIgnored, "_meta.ui.csp is on the result, but hosts read it from the entry of contents.")
	}
}

// checkAppResource checks an entry of resources/list, if it is a view.
func checkAppResource(entry rawjson.Value, at site) {
	if hasViewType(entry) {
		checkViewURI("uri", rawjson.Get(entry, "uri"), at)
		checkResourceMeta(entry, at)
	}
}

func hasViewType(resource rawjson.Value) bool {
	return appmeta.IsMediaType(rawjson.Text(rawjson.Get(resource, "mimeType")))
}

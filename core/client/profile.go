package client

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// codeUserRejected is the error with which a client declines to sample.
const codeUserRejected = -1

// Profile changes what a client says about itself. Each JSON value is an object, or nil.
type Profile struct {
	// Info is sent as the clientInfo.
	Info json.RawMessage
	// Capabilities is a merge patch (RFC 7386) over the capabilities that the client would declare.
	Capabilities json.RawMessage
	// Exact sends Info and Capabilities as they are, whatever their type, and leaves out one that is nil.
	Exact bool
	// Meta is added to the _meta of each request. A key that the request has already stays.
	Meta json.RawMessage
	// Revision is the protocol version to ask for first, unless WithRevision sets one. The server may choose another.
	Revision schema.Revision
	// Handshake asks for Revision with initialize, even if that version has no such method.
	Handshake bool
}

// WithProfile makes the client declare a profile, and refuse the server's requests for what that leaves out.
func WithProfile(profile Profile) Option {
	profile.Info = oneLine(profile.Info)
	profile.Capabilities = oneLine(profile.Capabilities)
	profile.Meta = oneLine(profile.Meta)
	return func(s *settings) { s.profile = profile }
}

// oneLine changes JSON only if it would break a stream of lines.
func oneLine(raw json.RawMessage) json.RawMessage {
	if bytes.ContainsAny(raw, "\r\n") {
		return rawjson.Compact(raw)
	}
	return raw
}

// Validate returns the reason why New would refuse the profile, or nil.
func (p Profile) Validate() error {
	parts := rawjson.Object{
		{Name: "clientInfo", Value: p.Info},
		{Name: "capabilities", Value: p.Capabilities},
		{Name: "_meta", Value: p.Meta},
	}
	for _, part := range parts {
		if part.Value == nil {
			continue
		}
		if err := rawjson.Check(part.Value); err != nil {
			return fmt.Errorf("invalid JSON for the client's %s: %w", part.Name, err)
		}
		// A real client may send another value, as PHP writes [] for an empty object.
		sentAsItIs := p.Exact && part.Name != "_meta"
		if rawjson.Kind(part.Value) != '{' && !sentAsItIs {
			return fmt.Errorf("the client's %s must be a JSON object, not %s", part.Name, rawjson.Describe(part.Value))
		}
	}
	instead := map[string]string{
		schema.MetaProgressToken: "each call gets its own token",
		schema.MetaRevision:      "set the protocol version instead",
		schema.MetaClientInfo:    "set the client's name and version instead",
		schema.MetaCapabilities:  "set the capabilities instead",
		schema.MetaLogLevel:      "set the log level instead",
	}
	for _, member := range rawjson.Members(p.Meta) {
		if advice, reserved := instead[member.Name]; reserved {
			return fmt.Errorf("the client's _meta cannot set %s, which belongs to the protocol: %s", member.Name, advice)
		}
	}
	return nil
}

func (p Profile) setsCapabilities() bool { return p.Exact || p.Capabilities != nil }

// over returns what is declared in place of the client's own capabilities.
func (p Profile) over(own json.RawMessage) json.RawMessage {
	if p.Exact {
		return p.Capabilities
	}
	return rawjson.MergePatch(own, p.Capabilities)
}

// Declared returns the clientInfo and the capabilities that the client sends in a protocol version.
func (c *Client) Declared(revision schema.Revision) (info, capabilities json.RawMessage) {
	profile := c.settings.profile
	info = profile.Info
	if info == nil && !profile.Exact {
		info = rawjson.MustEncode(c.info)
	}
	return info, profile.over(c.capabilities(revision))
}

// withoutAbsent drops what an exact profile leaves out.
func withoutAbsent(object rawjson.Object) rawjson.Object {
	return slices.DeleteFunc(object, func(member rawjson.Member) bool { return member.Value == nil })
}

// declared returns a part of the capabilities that the server was told, or nil.
func (c *connection) declared(path ...string) json.RawMessage {
	_, capabilities := c.client.Declared(c.serverInfo().Revision)
	return rawjson.Get(capabilities, path...)
}

// leavesOut reports whether a profile keeps a capability from being declared.
func (c *connection) leavesOut(path ...string) bool {
	if !c.client.settings.profile.setsCapabilities() {
		return false
	}
	kind := rawjson.Kind(c.declared(path...))
	return kind != '{' && kind != 't'
}

// refuseUndeclared returns the error for a server's request that needs a capability which the profile leaves out.
func (c *connection) refuseUndeclared(method string, params json.RawMessage) *jsonrpc.Error {
	refusal := func(code int64, capability string) *jsonrpc.Error {
		return &jsonrpc.Error{Code: code, Message: "this client did not declare the " + capability + " capability"}
	}
	switch method {
	case schema.MethodListRoots:
		if c.leavesOut("roots") {
			return refusal(jsonrpc.CodeMethodNotFound, "roots")
		}
	case schema.MethodSample:
		if c.leavesOut("sampling") {
			return refusal(jsonrpc.CodeMethodNotFound, "sampling")
		}
		if rawjson.Get(params, "tools") != nil && c.leavesOut("sampling", "tools") {
			return refusal(jsonrpc.CodeInvalidParams, "sampling.tools")
		}
	case schema.MethodElicit:
		if c.leavesOut("elicitation") {
			return refusal(jsonrpc.CodeMethodNotFound, "elicitation")
		}
		byURL := rawjson.Text(rawjson.Get(params, "mode")) == "url"
		if byURL && c.leavesOut("elicitation", "url") {
			return refusal(jsonrpc.CodeInvalidParams, "elicitation.url")
		}
		// A capability that names no mode means forms.
		if !byURL && c.leavesOut("elicitation", "form") && !c.leavesOut("elicitation", "url") {
			return refusal(jsonrpc.CodeInvalidParams, "elicitation.form")
		}
	}
	return nil
}

// answerWithoutHandler answers for a capability that only the profile declares, as a client would whose user declines.
func answerWithoutHandler(method string) (json.RawMessage, error) {
	switch method {
	case schema.MethodListRoots:
		return json.RawMessage(`{"roots":[]}`), nil
	case schema.MethodElicit:
		return rawjson.Encode(schema.ElicitResult{Action: schema.ElicitCancel})
	case schema.MethodSample:
		return nil, &jsonrpc.Error{Code: codeUserRejected, Message: "this client has no user or model to answer sampling"}
	}
	return nil, noHandler(method)
}

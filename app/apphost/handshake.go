package apphost

import (
	"slices"
	"time"

	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/about"
)

const protocolVersion = "2026-01-26"

// handshakeTimeout is a variable so that a test can lower it.
var handshakeTimeout = 5 * time.Second

func (h *Host) sendResource(v *view) {
	if v.loaded {
		return
	}
	v.loaded = true
	h.notify(v, notifyResourceReady, v.granted().With("html", rawjson.Quote(v.html)).Raw())
	h.setStatus("Waiting for the view's handshake")
	h.work.Go(func() {
		select {
		case <-v.ctx.Done():
			return
		case <-time.After(handshakeTimeout):
		}
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.view == v && !v.initialized {
			h.report(missingHandshake(v.introduced))
		}
	})
}

// introduce returns the result of ui/initialize.
func (h *Host) introduce(v *view, params rawjson.Value) rawjson.Value {
	v.introduced = true
	v.modes = displayModes
	var declared []displayMode
	if rawjson.Decode(rawjson.Get(params, "appCapabilities", "availableDisplayModes"), &declared) == nil && declared != nil {
		v.modes = slices.DeleteFunc(slices.Clone(displayModes), func(mode displayMode) bool {
			return !slices.Contains(declared, mode)
		})
	}
	if !slices.Contains(v.modes, h.display.Mode) {
		h.display.Mode = inline
	}
	v.display = h.display
	described := rawjson.MustEncode(hostContext{
		Theme: h.display.Theme, Mode: h.display.Mode, Dimensions: h.display.dimensions(), Modes: displayModes, Platform: "web",
	})
	capabilities := rawjson.Value(`{"openLinks":{},"serverTools":{},"serverResources":{},"logging":{},` +
		`"message":{"text":{}},"updateModelContext":{"text":{},"structuredContent":{}}}`)
	return rawjson.Object{
		{Name: "protocolVersion", Value: rawjson.Quote(protocolVersion)},
		{Name: "hostInfo", Value: rawjson.MustEncode(about.Client())},
		{Name: "hostCapabilities", Value: rawjson.Set(capabilities, v.granted().Raw(), "sandbox")},
		{Name: "hostContext", Value: rawjson.Set(described, v.definition, "toolInfo", "tool")},
	}.Raw()
}

// sendCall sends the tool's input, and its result when there is one.
func (h *Host) sendCall(v *view) {
	if !v.introduced || v.initialized {
		return
	}
	v.initialized = true
	h.sendDisplayChanges()
	h.notify(v, notifyInput, rawjson.Object{{Name: "arguments", Value: v.call.arguments}}.Raw())
	h.setStatus("Waiting for the tool's result")
	h.work.Go(func() {
		select {
		case <-v.ctx.Done():
		case <-v.call.done:
			h.sendResult(v)
		}
	})
}

// sendResult takes the lock itself.
func (h *Host) sendResult(v *view) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case h.view != v:
	case v.call.result == nil:
		h.notify(v, notifyCancelled, rawjson.Object{{Name: "reason", Value: rawjson.Quote(v.call.reason)}}.Raw())
		h.setStatus("The call ended without a result")
	default:
		h.notify(v, notifyResult, v.call.result)
		h.setStatus("The view has the tool's result")
	}
}

package apphost

import (
	"context"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

const (
	methodInitialize    = "ui/initialize"
	methodOpenLink      = "ui/open-link"
	methodMessage       = "ui/message"
	methodDisplayMode   = "ui/request-display-mode"
	methodModelContext  = "ui/update-model-context"
	methodTeardown      = "ui/resource-teardown"
	notifyProxyReady    = "ui/notifications/sandbox-proxy-ready"
	notifyResourceReady = "ui/notifications/sandbox-resource-ready"
	// notifyReport is our own, from sandbox.js.
	notifyReport         = "ui/notifications/sandbox-report"
	notifyInitialized    = "ui/notifications/initialized"
	notifyInput          = "ui/notifications/tool-input"
	notifyResult         = "ui/notifications/tool-result"
	notifyCancelled      = "ui/notifications/tool-cancelled"
	notifySize           = "ui/notifications/size-changed"
	notifyContextChanged = "ui/notifications/host-context-changed"
)

const teardownTimeout = 500 * time.Millisecond

var emptyObject = rawjson.Value(`{}`)

// view is one life of the content in a frame. The host's lock guards it.
type view struct {
	*content
	number int
	// ctx ends when the view is removed.
	ctx    context.Context
	cancel context.CancelFunc

	// loaded, introduced and initialized are the steps of the handshake.
	loaded, introduced, initialized bool
	modes                           []displayMode
	// display is what the view last heard.
	display display
	// forwarded counts the requests that wait for the server.
	forwarded int
	link      pendingLink
	// teardown is the record of ui/resource-teardown, the only request that the host sends.
	teardown    int64
	tearingDown bool
}

// tearDown gives the view a moment to save its state.
func (h *Host) tearDown(reason string) {
	h.mu.Lock()
	v := h.view
	if v == nil || !v.initialized {
		h.mu.Unlock()
		return
	}
	params := rawjson.Object{{Name: "reason", Value: rawjson.Quote(reason)}}
	v.tearingDown = true
	v.teardown = h.send(v, jsonrpc.NewRequest(jsonrpc.NumberID(1), methodTeardown, params.Raw()), capture.NewExchange)
	h.mu.Unlock()
	select {
	case <-v.ctx.Done():
	case <-time.After(teardownTimeout):
	}
}

// The methods below are called with the lock held.

// mount replaces the page's view by a new one.
func (h *Host) mount() {
	h.unmount()
	if h.page != nil && h.content != nil {
		h.viewCount++
		h.view = &view{content: h.content, number: h.viewCount}
		h.view.ctx, h.view.cancel = context.WithCancel(h.ctx)
		h.status = "Loading the view"
	}
	h.publish()
}

func (h *Host) unmount() {
	if h.view != nil {
		h.view.cancel()
		h.view = nil
	}
}

// send records a message and sends it, unless the view has been removed. It returns the record's number.
func (h *Host) send(v *view, message []byte, exchange int64) int64 {
	if h.view != v {
		return 0
	}
	seq := h.config.Capture.Append(capture.Record{Kind: capture.KindApp, Dir: capture.ToClient, Exchange: exchange, Raw: message})
	h.emit(event{Message: string(message)})
	return seq
}

func (h *Host) notify(v *view, method string, params rawjson.Value) {
	h.send(v, jsonrpc.NewRequest("", method, params), 0)
}

func (h *Host) receive(v *view, raw []byte) {
	record := capture.Record{Kind: capture.KindApp, Dir: capture.ToServer, Raw: raw}
	messages, batch, err := jsonrpc.Parse(raw)
	if err != nil || batch || messages[0].Malformed != "" {
		h.config.Capture.Append(record)
		h.report(invalidMessage("it is not a JSON-RPC message"))
		return
	}
	switch message := messages[0]; message.Kind {
	case jsonrpc.Request:
		record.Exchange = capture.NewExchange
		exchange := h.config.Capture.Append(record)
		h.handleRequest(request{Message: message, view: v, exchange: exchange})
	case jsonrpc.Notification:
		h.config.Capture.Append(record)
		h.handleNotification(v, message)
	case jsonrpc.Response:
		record.Exchange = v.teardown
		h.config.Capture.Append(record)
		if v.tearingDown {
			v.cancel()
		}
	}
}

func (h *Host) handleNotification(v *view, message jsonrpc.Message) {
	params := rawjson.Members(message.Params)
	switch message.Method {
	case notifyProxyReady:
		h.sendResource(v)
	case notifyInitialized:
		h.sendCall(v)
	case notifyReport:
		var report sandboxReport
		// Libraries try eval to learn whether they may use it. One that needs it fails with a script error, which is reported.
		if rawjson.Decode(message.Params, &report) == nil && report.Blocked != "eval" {
			h.report(report.problem())
		}
	case notifySize:
		var height float64
		if rawjson.Decode(params.Get("height"), &height) == nil && height >= 1 {
			h.emit(event{Height: int(min(height, maxInlineHeight))})
		}
	case schema.NotifyLog:
		h.addNote("Log", params.Text("level")+": "+rawjson.Plain(params.Get("data")))
	}
}

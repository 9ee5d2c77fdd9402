package apphost

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"mcploupe/app/problem"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/appmeta"
)

const (
	// maxForwarded is how many of a view's requests may wait for the server.
	maxForwarded = 32
	maxNote      = 4 << 10
	maxLink      = 8 << 10
	// codeRefused is the code that the specification uses for a request that the host denies.
	codeRefused = -32000
)

// request is a request from a view.
type request struct {
	jsonrpc.Message
	view     *view
	exchange int64
}

// pendingLink is a ui/open-link that waits for the user's click. Its address is "" if there is none.
type pendingLink struct {
	request request
	address string
}

func (h *Host) answer(asked request, result rawjson.Value) {
	h.send(asked.view, jsonrpc.NewResult(asked.ID, result), asked.exchange)
}

func (h *Host) refuse(asked request, failure *jsonrpc.Error) {
	h.send(asked.view, jsonrpc.NewError(asked.ID, failure), asked.exchange)
}

// handleRequest is called with the lock held. No method but those named here reaches the server.
func (h *Host) handleRequest(asked request) {
	params := rawjson.Members(asked.Params)
	switch asked.Method {
	case methodInitialize:
		h.answer(asked, h.introduce(asked.view, asked.Params))
	case schema.MethodPing:
		h.answer(asked, emptyObject)
	case schema.MethodCallTool:
		h.forward(asked, h.callTool)
	case schema.MethodReadResource:
		h.forward(asked, readResource)
	case methodOpenLink:
		h.offerLink(asked, params.Text("url"))
	case methodMessage:
		h.addNote("Message to the model", contentText(params))
		h.answer(asked, emptyObject)
	case methodModelContext:
		h.addNote("Model context", contentText(params))
		h.answer(asked, emptyObject)
	case methodDisplayMode:
		h.changeDisplay(display{Mode: displayMode(params.Text("mode"))})
		h.answer(asked, rawjson.Object{{Name: "mode", Value: rawjson.Quote(string(h.display.Mode))}}.Raw())
	default:
		h.refuse(asked, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "The host does not offer this method"})
	}
}

// forward answers a request in the background, since the server may be slow or paused at a breakpoint.
func (h *Host) forward(asked request, send func(request) (rawjson.Value, error)) {
	if asked.view.forwarded >= maxForwarded {
		h.refuse(asked, &jsonrpc.Error{Code: codeRefused, Message: fmt.Sprint(maxForwarded, " requests are already waiting")})
		return
	}
	asked.view.forwarded++
	h.work.Go(func() {
		result, err := send(asked)
		h.mu.Lock()
		defer h.mu.Unlock()
		asked.view.forwarded--
		if failure, ok := errors.AsType[*jsonrpc.Error](err); ok {
			h.refuse(asked, failure)
		} else if err != nil {
			// The whole error may quote the server's command line or URL, which the view must not learn.
			h.refuse(asked, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "The host got no result from the server"})
		} else {
			h.answer(asked, result)
		}
	})
}

func (h *Host) callTool(asked request) (rawjson.Value, error) {
	v := asked.view
	params := rawjson.Members(asked.Params)
	name := params.Text("name")
	var tools toolSet
	if known := h.tools.Load(); known != nil {
		tools = *known
	}
	if tools[name] == nil {
		listed, err := h.listTools(v.ctx, v.server)
		if err != nil {
			return nil, err
		}
		tools = listed
	}
	if tools[name] == nil || !appmeta.ReadTool(tools[name]).VisibleTo(appmeta.App) {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.report(hiddenTool(name))
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "No tool of that name is visible to apps"}
	}
	result, err := v.server.CallTool(v.ctx, name, params.Get("arguments"))
	if err != nil {
		return nil, err
	}
	return result.Raw, nil
}

func readResource(asked request) (rawjson.Value, error) {
	result, err := asked.view.server.ReadResource(asked.view.ctx, rawjson.Members(asked.Params).Text("uri"))
	if err != nil {
		return nil, err
	}
	return result.Raw, nil
}

// offerLink refuses a second link, which could replace the first just as the user clicks.
func (h *Host) offerLink(asked request, address string) {
	switch {
	case len(address) > maxLink || !problem.IsWebURL(address):
		h.refuse(asked, &jsonrpc.Error{Code: codeRefused, Message: "Invalid URL: only http and https links can be opened"})
	case asked.view.link.address != "":
		h.refuse(asked, &jsonrpc.Error{Code: codeRefused, Message: "Another link is waiting for the user"})
	default:
		asked.view.link = pendingLink{asked, address}
		h.publish()
	}
}

func (h *Host) settleLink(v *view, opened bool) {
	link := v.link
	v.link = pendingLink{}
	switch {
	case link.address == "":
	case opened:
		h.answer(link.request, emptyObject)
	default:
		h.refuse(link.request, &jsonrpc.Error{Code: codeRefused, Message: "Link opening denied by user"})
	}
}

func (h *Host) addNote(label, text string) {
	h.emit(event{Note: &note{label, human.Harmless(human.Cut(h.config.Secrets.Text(text), maxNote))}})
}

// contentText reads content that is one block, as the specification has it, or an array, as its SDK does.
func contentText(params rawjson.Object) string {
	blocks := rawjson.Elements(params.Get("content"))
	if rawjson.Kind(params.Get("content")) == '{' {
		blocks = append(blocks, params.Get("content"))
	}
	var lines []string
	for _, block := range blocks {
		members := rawjson.Members(block)
		lines = append(lines, cmp.Or(members.Text("text"), "["+members.Text("type")+"]"))
	}
	if structured := params.Get("structuredContent"); structured != nil {
		lines = append(lines, string(structured))
	}
	return strings.Join(lines, "\n")
}

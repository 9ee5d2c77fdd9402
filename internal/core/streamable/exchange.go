// Package streamable is the server side of the Streamable HTTP transport: routing, responses and sessions.
// Both core/server and the tap are built on it.
package streamable

import (
	"cmp"
	"io"
	"mime"
	"net/http"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/endpoint"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/core/mcpheader"
	"mcploupe/internal/core/wire"
)

// The media types of the transport.
const (
	MediaJSON   = "application/json"
	MediaEvents = "text/event-stream"
)

// Exchange is one HTTP request and its response. It records the headers of both, with credentials masked.
type Exchange struct {
	Writer  http.ResponseWriter
	Request *http.Request
	// ID is the id of the JSON-RPC request in the body, once that is known.
	ID jsonrpc.ID
	// Record adds a record to this exchange in the capture.
	Record func(capture.Record)
	// RecordMessage records a message to the client. It is nil if the owner records messages before it sends them.
	RecordMessage func(raw []byte)

	requestRecorded bool
}

// Handlers serve the three methods of an MCP endpoint. Get and Delete are called only within a known session.
type Handlers struct {
	Post, Get, Delete func()
}

// Route calls the handler for the request's method, or refuses the request.
func (x *Exchange) Route(sessionKnown bool, handlers Handlers) {
	method := x.Request.Method
	sessionMethod := method == http.MethodGet || method == http.MethodDelete
	switch {
	case method == http.MethodPost && MediaType(x.Request.Header) != MediaJSON:
		x.Refuse(http.StatusUnsupportedMediaType, "The Content-Type must be "+MediaJSON)
	case method == http.MethodPost:
		handlers.Post()
	case !sessionMethod || x.SessionID() == "":
		x.Writer.Header().Set("Allow", http.MethodPost)
		x.Refuse(http.StatusMethodNotAllowed, "This is an MCP endpoint: POST a JSON-RPC message to it")
	case !sessionKnown:
		x.RefuseSession()
	case method == http.MethodGet:
		handlers.Get()
	default:
		x.WriteHeader(http.StatusNoContent)
		handlers.Delete()
	}
}

// SessionID returns the request's Mcp-Session-Id, or "".
func (x *Exchange) SessionID() string { return x.Request.Header.Get(mcpheader.Session) }

// CheckOrigin refuses a request whose Host or Origin is not allowed, and reports whether it may go on.
func (x *Exchange) CheckOrigin(allowedHosts ...string) bool {
	problem := endpoint.OriginProblem(x.Request, allowedHosts...)
	if problem != "" {
		x.Refuse(http.StatusForbidden, problem)
	}
	return problem == ""
}

// ReadBody reads the request's body as ReadPacket does. If reading fails, it refuses the request.
func (x *Exchange) ReadBody(limit int) (body wire.Packet, ok bool) {
	body, err := ReadPacket(x.Request.Body, limit)
	if err != nil {
		x.Refuse(http.StatusBadRequest, "Could not read the body: "+err.Error())
	}
	return body, err == nil
}

// ReadPacket reads at most one byte more than limit. Past the limit, the packet is marked as truncated.
func ReadPacket(body io.Reader, limit int) (wire.Packet, error) {
	raw, err := io.ReadAll(io.LimitReader(body, int64(limit)+1))
	return wire.Packet{Raw: raw, Truncated: len(raw) > limit}, err
}

// MediaType returns the Content-Type without its parameters.
func MediaType(header http.Header) string {
	name, _, _ := mime.ParseMediaType(header.Get("Content-Type"))
	return name
}

// RecordRequest records the request's headers, once. Call it after recording the message in the body, if any.
func (x *Exchange) RecordRequest() {
	if x.requestRecorded {
		return
	}
	x.requestRecorded = true
	r := x.Request
	url := "http://" + r.Host + r.URL.RequestURI()
	x.recordHeaders(capture.KindHTTPRequest, capture.HTTP{Method: r.Method, URL: url, Header: r.Header})
}

func (x *Exchange) recordHeaders(kind capture.Kind, details capture.HTTP) {
	var masker secret.Masker
	details.URL = masker.URL(details.URL)
	details.Header = masker.Header(details.Header)
	x.Record(capture.Record{Kind: kind, HTTP: &details, Masked: len(masker.Found) > 0})
}

// WriteHeader records and writes the response's status and headers.
func (x *Exchange) WriteHeader(status int) {
	x.RecordRequest()
	x.recordHeaders(capture.KindHTTPResponse, capture.HTTP{Status: status, Header: x.Writer.Header()})
	x.Writer.WriteHeader(status)
}

// Write sends part of the response's body and flushes it.
func (x *Exchange) Write(part []byte) (int, error) {
	count, err := x.Writer.Write(part)
	return count, cmp.Or(err, http.NewResponseController(x.Writer).Flush())
}

// WriteJSON sends a whole response. It does not record the body.
func (x *Exchange) WriteJSON(status int, body []byte) {
	x.Writer.Header().Set("Content-Type", MediaJSON)
	x.WriteHeader(status)
	_, _ = x.Writer.Write(body) // fails only if the client has gone
}

// WriteError sends and records a JSON-RPC error that comes from the transport and not from a handler.
func (x *Exchange) WriteError(status int, body []byte) {
	x.WriteJSON(status, body)
	if x.ID != "" && x.RecordMessage != nil {
		x.RecordMessage(body)
		return
	}
	message := rawjson.Text(rawjson.Get(body, "error", "message"))
	x.Record(capture.Record{Kind: capture.KindHTTPBody, Raw: body, Error: message})
}

// Refuse answers with an "invalid request" error.
func (x *Exchange) Refuse(status int, message string) {
	x.WriteError(status, jsonrpc.NewError(x.ID, &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: message}))
}

// RefuseSession refuses a request that needs a session, and names none or an unknown one.
func (x *Exchange) RefuseSession() {
	if x.SessionID() != "" {
		x.Refuse(http.StatusNotFound, "The session is unknown or has expired: send initialize again")
		return
	}
	const advice = "send initialize first, or use protocol version 2026-07-28"
	x.Refuse(http.StatusBadRequest, "The request has no "+mcpheader.Session+": "+advice)
}

package server

import (
	"context"
	"fmt"
	"net/http"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/mcpheader"
	"mcploupe/internal/core/streamable"
	"mcploupe/internal/core/wire"
)

// Handler returns the Streamable HTTP endpoint, for any path. It checks the Host and Origin
// headers (see WithAllowedHosts) but has no authorization, so serve it on loopback.
func (s *Server) Handler() http.Handler {
	s.start()
	return http.HandlerFunc(s.serveHTTP)
}

func (s *Server) serveHTTP(w http.ResponseWriter, r *http.Request) {
	if !s.enter() {
		http.Error(w, "The server is closed.", http.StatusServiceUnavailable)
		return
	}
	defer s.running.Done()
	x := newHTTPExchange(w, r, wire.NewLink(s.capture, s.maxMessage))
	if !x.CheckOrigin(s.allowedHosts...) {
		return
	}
	session, release := s.sessions.Acquire(x.SessionID())
	defer release()
	if session != nil {
		x.link = session.link
	}
	x.Route(session != nil, streamable.Handlers{
		Post:   func() { s.servePost(x, session) },
		Get:    func() { session.serveStream(x) },
		Delete: func() { session.end("The client ended the session.") },
	})
}

func (s *Server) servePost(x *httpExchange, session *httpSession) {
	frame, ok := s.readFrame(x)
	if !ok {
		return
	}
	message := frame.Messages[0].Message
	declared := schema.Revision(x.Request.Header.Get(mcpheader.Revision))
	statelessByBody := rawjson.Get(message.Params, "_meta", schema.MetaRevision) != nil
	statelessByHeader := declared.Stateless() && session == nil && message.Method != schema.MethodInitialize
	x.stateless = statelessByBody || statelessByHeader
	switch {
	case x.stateless:
		client := s.newPeer(x.link, sender{})
		defer client.close()
		x.serve(client, frame, replyPath{ctx: x.Request.Context(), refusal: s.checkHeaders(x, message)})
	case declared != "" && !declared.Known():
		problem := fmt.Sprintf("The %s %.40q is not one of %v", mcpheader.Revision, declared, schema.Revisions())
		x.Refuse(http.StatusBadRequest, problem)
	case session != nil:
		// Within a session, a broken connection does not cancel the request.
		x.serve(session.peer, frame, replyPath{ctx: context.Background()})
	case x.SessionID() != "" || message.Method != schema.MethodInitialize:
		x.RefuseSession()
	default:
		s.serveInitialize(x, frame)
	}
}

// readFrame reads and records the body. If that is not a JSON-RPC message, it answers with an error.
func (s *Server) readFrame(x *httpExchange) (frame wire.Frame, ok bool) {
	packet := wire.Packet{Truncated: x.Request.ContentLength > int64(s.maxMessage)}
	if !packet.Truncated {
		packet, ok = x.ReadBody(s.maxMessage)
		if !ok {
			return frame, false
		}
	}
	frame = x.link.Observe(capture.ToServer, packet)
	if frame.Err == nil {
		x.exchangeID = frame.Messages[0].Exchange
		x.ID = frame.Messages[0].ID
		x.RecordRequest()
		return frame, true
	}
	x.exchangeID = frame.Seq
	status := http.StatusBadRequest
	if packet.Truncated {
		status = http.StatusRequestEntityTooLarge
		x.Writer.Header().Set("Connection", "close") // rather than read the rest
	}
	x.WriteError(status, unreadableReply(frame))
	return frame, false
}

// checkHeaders compares the headers of a stateless request with its body.
func (s *Server) checkHeaders(x *httpExchange, message jsonrpc.Message) *jsonrpc.Error {
	revision := rawjson.Get(message.Params, "_meta", schema.MetaRevision)
	if message.Kind != jsonrpc.Request {
		return nil
	}
	if revision == nil || rawjson.Get(message.Params, "_meta", schema.MetaCapabilities) == nil {
		x.badRequest = true
		return missingMeta(schema.MetaRevision + " or " + schema.MetaCapabilities)
	}
	type header struct{ name, value string }
	wanted := []header{{mcpheader.Revision, rawjson.Text(revision)}, {mcpheader.Method, message.Method}}
	subject, named := mcpheader.Subject(message.Method, message.Params)
	if named {
		wanted = append(wanted, header{mcpheader.Name, subject})
	}
	if tool, ok := find(s, &s.tools, subject); ok && message.Method == schema.MethodCallTool {
		for _, param := range tool.mirrored {
			if value, sent := param.Value(rawjson.Get(message.Params, "arguments")); sent {
				wanted = append(wanted, header{param.Header, value})
			} else if x.Request.Header.Values(param.Header) != nil {
				return headerMismatch("%s has no argument to match", param.Header)
			}
		}
	}
	for _, want := range wanted {
		values := x.Request.Header.Values(want.name)
		if len(values) != 1 {
			return headerMismatch("the request needs one %s header", want.name)
		}
		if value, ok := mcpheader.Decode(values[0]); !ok || value != want.value {
			return headerMismatch("%s is %.200q, but the body says %.200q", want.name, values[0], want.value)
		}
	}
	return nil
}

func headerMismatch(format string, args ...any) *jsonrpc.Error {
	return &jsonrpc.Error{Code: schema.CodeHeaderMismatch, Message: "Header mismatch: " + fmt.Sprintf(format, args...)}
}

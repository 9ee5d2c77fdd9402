package server

import (
	"context"
	"fmt"
	"io"
	"mime"
	"net/http"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/endpoint"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/mcpheader"
	"mcploupe/internal/core/wire"
)

// Handler returns the Streamable HTTP endpoint, for any path. It refuses a Host
// or an Origin that is foreign, and has no authorization: serve it on loopback.
func (s *Server) Handler() http.Handler {
	s.start()
	return http.HandlerFunc(s.serveHTTP)
}

func (s *Server) serveHTTP(w http.ResponseWriter, r *http.Request) {
	x := &httpExchange{w: w, r: r, link: wire.NewLink(s.capture, s.maxMessage), exchange: capture.NewExchange}
	done := make(chan struct{})
	defer close(done)
	if !s.spawn(func() { <-done }) {
		http.Error(w, "The server is closed.", http.StatusServiceUnavailable)
		return
	}
	if foreign := endpoint.Foreignness(r, s.allowedHosts...); foreign != "" {
		x.refuse(http.StatusForbidden, foreign)
		return
	}
	session := s.enterSession(r.Header.Get(mcpheader.Session))
	if session != nil {
		defer session.leave()
		x.link = session.link
	}
	switch {
	case r.Method == http.MethodPost:
		s.servePost(x, session)
	case r.Method != http.MethodGet && r.Method != http.MethodDelete || r.Header.Get(mcpheader.Session) == "":
		w.Header().Set("Allow", http.MethodPost)
		x.refuse(http.StatusMethodNotAllowed, "This is an MCP endpoint: POST a JSON-RPC message to it")
	case session == nil:
		x.refuse(http.StatusNotFound, unknownSession)
	case r.Method == http.MethodGet:
		session.serveStream(x)
	default:
		x.writeHead(http.StatusNoContent, "")
		session.end("The client ended the session.")
	}
}

const unknownSession = "The session is unknown or has expired: send initialize again"

func (s *Server) servePost(x *httpExchange, session *httpSession) {
	if media, _, _ := mime.ParseMediaType(x.r.Header.Get("Content-Type")); media != "application/json" {
		x.refuse(http.StatusUnsupportedMediaType, "The Content-Type must be application/json")
		return
	}
	frame, ok := s.readBody(x)
	if !ok {
		return
	}
	message := frame.Messages[0].Message
	declared := schema.Revision(x.r.Header.Get(mcpheader.Revision))
	x.stateless = rawjson.Get(message.Params, "_meta", schema.MetaRevision) != nil || declared.Stateless() && session == nil && message.Method != schema.MethodInitialize
	switch {
	case x.stateless:
		client := s.newPeer(x.link, nil)
		defer client.close()
		x.serve(client, frame, route{ctx: x.r.Context(), refusal: s.checkHeaders(x, message)})
	case declared != "" && !declared.Known():
		x.refuse(http.StatusBadRequest, fmt.Sprintf("The %s %.40q is not one of %v", mcpheader.Revision, declared, schema.Revisions()))
	case session != nil:
		// In this era a broken connection cancels nothing.
		x.serve(session.peer, frame, route{ctx: context.Background()})
	case x.r.Header.Get(mcpheader.Session) != "":
		x.refuse(http.StatusNotFound, unknownSession)
	case message.Method != schema.MethodInitialize:
		x.refuse(http.StatusBadRequest, "The request has no "+mcpheader.Session+": send initialize first, or use revision 2026-07-28")
	default:
		s.serveInitialize(x, frame)
	}
}

// readBody records the body, and answers at once if it is no message.
func (s *Server) readBody(x *httpExchange) (frame wire.Frame, ok bool) {
	packet := wire.Packet{Truncated: x.r.ContentLength > int64(s.maxMessage)}
	if !packet.Truncated {
		var err error
		if packet.Raw, err = io.ReadAll(io.LimitReader(x.r.Body, int64(s.maxMessage)+1)); err != nil {
			x.refuse(http.StatusBadRequest, "The body could not be read: "+err.Error())
			return frame, false
		}
		packet.Truncated = len(packet.Raw) > s.maxMessage
	}
	frame = x.link.Observe(capture.ToServer, packet)
	if x.exchange = frame.Seq; frame.Err == nil {
		x.exchange, x.id = frame.Messages[0].Exchange, frame.Messages[0].ID
		x.recordRequest()
		return frame, true
	}
	status := http.StatusBadRequest
	if packet.Truncated {
		status = http.StatusRequestEntityTooLarge
		x.w.Header().Set("Connection", "close") // rather than read the rest
	}
	x.answer(status, unreadable(frame))
	return frame, false
}

// checkHeaders holds the headers of a stateless request against its body.
func (s *Server) checkHeaders(x *httpExchange, message jsonrpc.Message) *jsonrpc.Error {
	revision := rawjson.Get(message.Params, "_meta", schema.MetaRevision)
	if message.Kind != jsonrpc.Request {
		return nil
	}
	if revision == nil || rawjson.Get(message.Params, "_meta", schema.MetaCapabilities) == nil {
		x.badRequest = true
		return missingMeta(schema.MetaRevision + " or " + schema.MetaCapabilities)
	}
	wanted := [][2]string{{mcpheader.Revision, rawjson.Text(revision)}, {mcpheader.Method, message.Method}}
	subject, named := mcpheader.Subject(message.Method, message.Params)
	if named {
		wanted = append(wanted, [2]string{mcpheader.Name, subject})
	}
	if tool, ok := find(s, &s.tools, subject); ok && message.Method == schema.MethodCallTool {
		for _, param := range tool.mirrored {
			if value, sent := param.Value(rawjson.Get(message.Params, "arguments")); sent {
				wanted = append(wanted, [2]string{param.Header, value})
			} else if x.r.Header.Values(param.Header) != nil {
				return headerMismatch("%s has no argument to match", param.Header)
			}
		}
	}
	for _, header := range wanted {
		values := x.r.Header.Values(header[0])
		if len(values) != 1 {
			return headerMismatch("the request needs one %s header", header[0])
		}
		if value, ok := mcpheader.Decode(values[0]); !ok || value != header[1] {
			return headerMismatch("%s is %.200q, but the body says %.200q", header[0], values[0], header[1])
		}
	}
	return nil
}

func headerMismatch(format string, args ...any) *jsonrpc.Error {
	return &jsonrpc.Error{Code: schema.CodeHeaderMismatch, Message: "Header mismatch: " + fmt.Sprintf(format, args...)}
}

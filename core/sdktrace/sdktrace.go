// Package sdktrace lets MCP Loupe trace and pause the middleware of a server on the official Go SDK.
package sdktrace

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcploupe/core/capture"
	"mcploupe/internal/core/adapters/goadapter"
)

// Wrap returns middleware for Server.AddReceivingMiddleware that reports the given middleware, and the handlers within
// it, to the MCP Loupe that started this process with tracing on. In any other process it returns its arguments.
//
// Each middleware is named after its function. It must give the next one a context derived from its own.
// A panic is reported, and then goes on.
func Wrap(middleware ...mcp.Middleware) []mcp.Middleware {
	conn := goadapter.Connect()
	if !conn.Open() {
		return middleware
	}
	_, file, line, _ := runtime.Caller(1)
	listeners := known.add(conn, middleware, sourceAt(file, line))

	wrapped := []mcp.Middleware{beginFlow(conn)}
	for i, each := range middleware {
		step := &step{middleware: each, listener: listeners[i], later: listeners[i+1:]}
		wrapped = append(wrapped, step.wrap)
	}
	return append(wrapped, reportHandler)
}

// exchange is a request or a notification that is being traced.
type exchange struct {
	flow    *goadapter.Flow
	arrived mcp.Request
	method  string
	// groups counts the inner calls of Wrap that the message has entered. Only the innermost reports the handler.
	groups atomic.Int64
}

type exchangeKey struct{}

// exchangeOf returns the exchange of a request, or nil. A context may also hold that of another server's request.
func exchangeOf(ctx context.Context, request mcp.Request) *exchange {
	e, _ := ctx.Value(exchangeKey{}).(*exchange)
	if e == nil || e.arrived.GetSession() != request.GetSession() {
		return nil
	}
	return e
}

func (e *exchange) isNotification() bool { return !e.arrived.GetID().IsValid() }

// startInbound starts the event of the way in.
func (e *exchange) startInbound(message string) {
	if e.isNotification() {
		e.flow.Event(capture.EventNotification, message)
	} else {
		e.flow.Event(capture.EventRequest, message)
	}
}

// beginFlow is the outermost middleware. If a server has several calls of Wrap, the inner ones join the outer one's flow.
func beginFlow(conn *goadapter.Conn) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if outer := exchangeOf(ctx, request); outer != nil {
				outer.groups.Add(1)
				return next(ctx, method, request)
			}
			if !conn.Open() {
				return next(ctx, method, request)
			}
			e := &exchange{arrived: request, method: method}
			e.flow = conn.Begin(request.GetSession().ID(), e.request(method, request))
			ctx = context.WithValue(ctx, exchangeKey{}, e)
			return observe(ctx, method, request, next, func(own outcome) outcome {
				if own.panicked != nil || ctx.Err() != nil {
					e.flow.End(nil)
				} else {
					e.flow.End([]byte(e.response(own)))
				}
				return own
			})
		}
	}
}

// reportHandler is the innermost middleware.
func reportHandler(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		e := exchangeOf(ctx, request)
		if e == nil {
			return next(ctx, method, request)
		}
		e.startInbound("")
		e.flow.Flush()
		groups := e.groups.Load()
		began := time.Now()
		return observe(ctx, method, request, next, func(own outcome) outcome {
			if e.groups.Load() == groups {
				e.flow.Handler(own.at.Sub(began), own.handlerFailure(), own.stack)
			}
			return own
		})
	}
}

package sdktrace

import (
	"context"
	"errors"
	"sync"
	"time"

	sdkjsonrpc "github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/core/adapters/goadapter"
	"mcploupe/internal/core/traceline"
)

// step is one wrapped middleware. Its address is the context key of its current call.
type step struct {
	middleware mcp.Middleware
	listener   traceline.Listener
	// later are the listeners that it wraps.
	later []traceline.Listener
}

func (s *step) wrap(next mcp.MethodHandler) mcp.MethodHandler {
	handler := s.middleware(func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		current, _ := ctx.Value(s).(*call)
		if current == nil {
			return next(ctx, method, request)
		}
		return current.callNext(ctx, method, request, next)
	})
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		e := exchangeOf(ctx, request)
		if e == nil {
			return handler(ctx, method, request)
		}
		current := &call{step: s, exchange: e, hasTurn: true}
		return current.run(context.WithValue(ctx, s, current), method, request, handler)
	}
}

// call is one run of a middleware: a turn on the way in, and a turn on the way out after each call of the next.
type call struct {
	*step
	*exchange

	// mu guards the rest, since a middleware may call the next on another goroutine.
	mu sync.Mutex
	// hasTurn says that the middleware is neither waiting for the next nor finished.
	hasTurn bool
	// received is what the next last gave it, or nil.
	received *outcome
	// failed is the error with which the user failed the way out.
	failed error
}

func (c *call) run(ctx context.Context, method string, request mcp.Request, handler mcp.MethodHandler) (mcp.Result, error) {
	message := c.request(method, request)
	c.startInbound(message)
	replace := func(edited []byte) error {
		replaced, err := editRequest(method, request, edited)
		if err == nil {
			request = replaced
		}
		return err
	}
	var answer outcome
	respond := func(result []byte) (err error) {
		answer, err = editResponse(method, nil, jsonrpc.NewResult("0", result))
		return err
	}
	err := c.flow.Enter(ctx, goadapter.Turn{Listener: c.listener, Message: message, Replace: replace, Respond: respond})
	if errors.Is(err, goadapter.ErrAnswered) {
		answer.at = time.Now()
		return c.finish(answer).result, nil
	}
	if err != nil {
		return nil, c.finish(outcome{err: toSDKError(err), at: time.Now()}).err
	}
	return observe(ctx, method, request, handler, c.finish)
}

func (c *call) callNext(ctx context.Context, method string, request mcp.Request, next mcp.MethodHandler) (mcp.Result, error) {
	result := goadapter.Result{At: time.Now()}
	received, failed := c.giveUpTurn()
	if failed != nil {
		c.takeTurn(outcome{err: failed}, failed)
		return nil, failed
	}
	message := c.request(method, request)
	// A retry ends a turn on the way out, whose message is a response and not this request.
	if received == nil {
		result.Message = message
	}
	c.flow.Leave(result)
	c.startInbound(message)
	return observe(ctx, method, request, next, func(inner outcome) outcome { return c.resume(ctx, inner) })
}

// resume starts the turn on the way out, and returns what the middleware gets from the next.
func (c *call) resume(ctx context.Context, inner outcome) outcome {
	if c.isNotification() {
		c.takeTurn(inner, nil) // with no response, there is no second turn to report
		return inner
	}
	message := c.response(inner)
	if inner.failure() == "" {
		c.flow.Event(capture.EventResponse, message)
	} else {
		c.flow.Event(capture.EventError, message)
	}
	replace := func(edited []byte) error {
		replaced, err := editResponse(c.method, inner.result, edited)
		if err == nil {
			inner = replaced
		}
		return err
	}
	err := c.flow.Enter(ctx, goadapter.Turn{Listener: c.listener, Message: message, Replace: replace})

	var failed error
	if _, byUser := errors.AsType[*jsonrpc.Error](err); byUser {
		// The middleware is waiting for the next. It gets the error, so that it can clean up.
		failed = toSDKError(err)
		inner = outcome{err: failed}
	}
	c.takeTurn(inner, failed)
	return inner
}

// finish reports the middleware's last turn. It is blamed only for a failure that it did not get from the next.
func (c *call) finish(own outcome) outcome {
	received, failed := c.giveUpTurn()
	if failed != nil && own.panicked == nil {
		own = outcome{err: failed, at: own.at}
	}
	result := goadapter.Result{At: own.at}
	passedOn := failed == nil && received != nil && received.failure() == own.failure()
	switch {
	case own.failure() != "" && !passedOn:
		result.Error = own.failure()
		result.Stack = own.stack
	case received != nil:
		result.Message = c.response(own)
	case c.isNotification():
		result.Outcome = traceline.Stopped
	default:
		result.Outcome = traceline.Answered
		result.Message = c.response(own)
	}
	c.flow.Leave(result)
	if received == nil {
		for _, listener := range c.later {
			c.flow.Skip(listener)
		}
	}
	return own
}

// giveUpTurn stops the flow if the middleware runs alongside the next, since a flow has one turn at a time.
func (c *call) giveUpTurn() (received *outcome, failed error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.hasTurn {
		c.flow.Stop(c.listener.Name + " did not wait for next, so the rest of this request is not traced.")
	}
	c.hasTurn = false
	return c.received, c.failed
}

func (c *call) takeTurn(received outcome, failed error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hasTurn = true
	c.received = &received
	c.failed = failed
}

func toSDKError(err error) error {
	if chosen, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return &sdkjsonrpc.Error{Code: chosen.Code, Message: chosen.Message, Data: chosen.Data}
	}
	return err
}

package sdktrace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var errGoexit = errors.New("runtime.Goexit was called")

// outcome is how a middleware or a handler ended.
type outcome struct {
	result mcp.Result
	err    error
	// panicked is the value of a panic, and stack the calls that led to it.
	panicked any
	stack    string
	at       time.Time
}

// observe runs a handler, passes its outcome to after, and then returns or panics as after's outcome says.
// A panic goes on from the deferred call, so that whoever gets it still sees the stack on which it began.
func observe(
	ctx context.Context, method string, request mcp.Request, handler mcp.MethodHandler, after func(outcome) outcome,
) (result mcp.Result, err error) {
	own := outcome{err: errGoexit}
	defer func() {
		own.at = time.Now()
		if value := recover(); value != nil {
			own = outcome{panicked: value, stack: panicStack(), at: own.at}
		}
		final := after(own)
		if final.panicked != nil {
			panic(final.panicked)
		}
		result, err = final.result, final.err
	}()
	own.result, own.err = handler(ctx, method, request)
	return own.result, own.err
}

// panicStack returns the stack below the current panic, without this package's frames.
func panicStack() string {
	_, stack, _ := strings.Cut(string(debug.Stack()), "\npanic(")
	lines := strings.Split(strings.TrimSpace(stack), "\n")
	var kept []string
	// A frame is two lines. The first frame is that of panic itself.
	for i := 2; i+1 < len(lines); i += 2 {
		if !strings.HasPrefix(lines[i], "mcploupe/core/sdktrace.") {
			kept = append(kept, lines[i], lines[i+1])
		}
	}
	return strings.Join(kept, "\n")
}

// failure describes an error or a panic. It returns "" for a result.
func (o outcome) failure() string {
	switch {
	case o.panicked != nil:
		return fmt.Sprint("panic: ", o.panicked)
	case o.err != nil:
		// Unlike Error, fmt survives a nil pointer. An empty text would mean success.
		return cmp.Or(fmt.Sprint(o.err), "an error with no text")
	}
	return ""
}

// handlerFailure also describes a tool's error, which the SDK has turned into a result.
func (o outcome) handlerFailure() string {
	if result, _ := o.result.(*mcp.CallToolResult); result != nil && result.GetError() != nil {
		return outcome{err: result.GetError()}.failure()
	}
	return o.failure()
}

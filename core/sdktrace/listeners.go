package sdktrace

import (
	"fmt"
	"reflect"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcploupe/core/capture"
	"mcploupe/internal/core/adapters/goadapter"
	"mcploupe/internal/core/traceline"
)

const sdkModule = "github.com/modelcontextprotocol/go-sdk"

// known has the middleware of this process.
var known registry

// registry names middleware. A server may be made for each request, so a listener is known by where it is wrapped.
type registry struct {
	mu     sync.Mutex
	byUse  map[use]traceline.Listener
	listed []traceline.Listener
}

// use is one argument of one call of Wrap in the source.
type use struct {
	wrappedAt string
	index     int
	function  uintptr
}

// add returns a listener for each middleware, and tells the tracer of new ones.
func (r *registry) add(conn *goadapter.Conn, middleware []mcp.Middleware, wrappedAt string) []traceline.Listener {
	r.mu.Lock()
	defer r.mu.Unlock()
	first := r.byUse == nil
	if first {
		r.byUse = map[use]traceline.Listener{}
	}
	var listeners []traceline.Listener
	added := 0
	for i, each := range middleware {
		key := use{wrappedAt: wrappedAt, index: i, function: reflect.ValueOf(each).Pointer()}
		if _, found := r.byUse[key]; !found {
			listener := describe(key)
			listener.Name = r.unusedName(listener.Name)
			r.byUse[key] = listener
			// Middleware that is added to a server later runs first.
			listener.Events = []capture.Event{
				capture.EventRequest, capture.EventResponse, capture.EventError, capture.EventNotification,
			}
			r.listed = slices.Insert(r.listed, added, listener)
			added++
		}
		listeners = append(listeners, r.byUse[key])
	}
	if first || added > 0 {
		conn.Hello(sdkModule, sdkVersion(), r.listed)
	}
	return listeners
}

func (r *registry) unusedName(name string) string {
	candidate := name
	taken := func(listener traceline.Listener) bool { return listener.Name == candidate }
	for number := 2; slices.ContainsFunc(r.listed, taken); number++ {
		candidate = fmt.Sprintf("%s (%d)", name, number)
	}
	return candidate
}

// decoration is what the compiler adds to the names of closures, method values and generic functions.
var decoration = regexp.MustCompile(`(\.func\d+|\.\d+|-fm|\[\.\.\.\])+$`)

// describe names a middleware after its function, or a closure after the function that made it.
func describe(key use) traceline.Listener {
	function := runtime.FuncForPC(key.function)
	if function == nil {
		return traceline.Listener{Name: "middleware", Source: key.wrappedAt}
	}
	name := decoration.ReplaceAllString(function.Name(), "")
	listener := traceline.Listener{Name: name[strings.LastIndex(name, ".")+1:], Source: key.wrappedAt}
	// A method value has no file.
	if file, line := function.FileLine(function.Entry()); strings.HasSuffix(file, ".go") {
		listener.Source = sourceAt(file, line)
	}
	return listener
}

func sourceAt(file string, line int) string { return fmt.Sprintf("%s:%d", file, line) }

func sdkVersion() string {
	build, ok := debug.ReadBuildInfo()
	if !ok {
		return ""
	}
	for _, module := range build.Deps {
		if module.Path == sdkModule {
			return strings.TrimPrefix(module.Version, "v")
		}
	}
	return ""
}

package wire

import (
	"io"
	"sync/atomic"

	"mcploupe/core/jsonrpc"
)

// WatchUnfinished registers a stream, so that a timeout can say that it stopped inside a line or an event.
// Via is the request that the stream belongs to, or "" if it carries every reply.
func (l *Link) WatchUnfinished(via jsonrpc.ID, unfinished func() bool) (stop func()) {
	l.streams.Store(via, unfinished)
	return func() { l.streams.Delete(via) }
}

// HasUnfinished reports whether the stream that should bring a request's reply is inside a line or an event.
func (l *Link) HasUnfinished(id jsonrpc.ID) bool {
	for _, via := range []jsonrpc.ID{id, ""} {
		if unfinished, ok := l.streams.Load(via); ok {
			return unfinished.(func() bool)()
		}
	}
	return false
}

// LineWatcher is a reader that knows whether its last line has ended.
type LineWatcher struct {
	Source io.Reader

	unfinished atomic.Bool
}

func (w *LineWatcher) Read(buffer []byte) (int, error) {
	count, err := w.Source.Read(buffer)
	if count > 0 {
		w.unfinished.Store(buffer[count-1] != '\n')
	}
	return count, err
}

// Unfinished reports whether the bytes so far end inside a line. Any goroutine may call it.
func (w *LineWatcher) Unfinished() bool { return w.unfinished.Load() }

package proxy

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/wire"
)

// maxReplays bounds the replayed requests that wait for a reply.
const maxReplays = 100

// replays are the requests that a tap sends in its client's session, and whose replies the client must not get.
type replays struct {
	// waiting is len(ids), which the path of every message reads without the lock.
	waiting atomic.Int32
	running sync.WaitGroup

	mu sync.Mutex
	// receive handles a packet as if the client had sent it. It is nil unless a client is on stdio.
	receive func(packet wire.Packet, yield func())
	ids     map[jsonrpc.ID]bool
	count   int
}

// Replay sends a request again in the session of the client of Relay or Bridge, through the listeners and with a new id.
// It does not wait. The reply is recorded, and is not forwarded to the client.
func (t *Tap) Replay(request []byte) error {
	message := envelope(request)
	if message.Kind != jsonrpc.Request {
		return errors.New("only a single request can be replayed")
	}
	if message.Method == schema.MethodInitialize || schema.IsSubscription(message.Method) {
		return fmt.Errorf("another %s would disturb the client's session", message.Method)
	}
	r := &t.replays
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.ids) >= maxReplays {
		return fmt.Errorf("%d earlier replays have had no reply", maxReplays)
	}
	receive := r.receive
	if receive == nil {
		return errors.New("the tap has no client on stdio")
	}
	entered := t.enter()
	if !entered {
		return errors.New("the tap was closed")
	}
	r.count++
	id := jsonrpc.ID(fmt.Sprintf(`"mcploupe-replay-%d"`, r.count))
	r.ids[id.Key()] = true
	r.waiting.Add(1)
	packet := wire.Packet{Raw: replaceID(withoutProgress(oneLine(request)), id, "id"), EOL: "\n"}
	r.running.Go(func() {
		defer t.running.Done()
		receive(packet, noYield)
	})
	return nil
}

// withoutProgress removes a request's progress token, since the progress would go to the client.
func withoutProgress(request []byte) []byte {
	meta := rawjson.Members(rawjson.Get(request, "params", "_meta"))
	if meta.Get(schema.MetaProgressToken) == nil {
		return request
	}
	return rawjson.Set(request, meta.With(schema.MetaProgressToken, nil).Raw(), "params", "_meta")
}

// accept lets Replay send through receive, until stop.
func (r *replays) accept(receive func(packet wire.Packet, yield func())) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.receive = receive
	r.ids = map[jsonrpc.ID]bool{}
	r.waiting.Store(0)
}

// stop refuses further replays, and waits for those that are being sent.
func (r *replays) stop() {
	r.mu.Lock()
	r.receive = nil
	r.mu.Unlock()
	r.running.Wait()
}

// takeReply reports whether a line for the client is the reply to a replay, which then stops waiting.
func (r *replays) takeReply(line []byte) bool {
	if r.waiting.Load() == 0 {
		return false
	}
	message := envelope(line)
	r.mu.Lock()
	defer r.mu.Unlock()
	if message.Kind != jsonrpc.Response || !r.ids[message.ID.Key()] {
		return false
	}
	delete(r.ids, message.ID.Key())
	r.waiting.Add(-1)
	return true
}

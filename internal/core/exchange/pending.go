package exchange

import (
	"cmp"
	"maps"
	"slices"

	"mcploupe/core/jsonrpc"
)

// Pending pairs replies with requests, for one direction of one connection in a capture.
// T is what the caller keeps about a request. The zero value is ready to use.
type Pending[T any] struct {
	// Capacity, if not zero, limits the requests kept. When it is reached, the older half is dropped.
	Capacity int

	byID map[jsonrpc.ID]*pendingRequest[T]
	// bySeq has the first request of each record.
	bySeq map[int64]*pendingRequest[T]
}

type pendingRequest[T any] struct {
	id    jsonrpc.ID
	seq   int64
	value T
}

// Add notes a request, and the Seq of its record.
func (p *Pending[T]) Add(id jsonrpc.ID, seq int64, value T) {
	if p.byID == nil {
		p.byID = map[jsonrpc.ID]*pendingRequest[T]{}
		p.bySeq = map[int64]*pendingRequest[T]{}
	}
	if p.Capacity > 0 {
		seqOf := func(request *pendingRequest[T]) int64 { return request.seq }
		DropOldest(p.byID, p.Capacity, seqOf)
		DropOldest(p.bySeq, p.Capacity, seqOf)
	}
	request := &pendingRequest[T]{id.Key(), seq, value}
	p.byID[request.id] = request
	if p.bySeq[seq] == nil {
		p.bySeq[seq] = request
	}
}

// Take removes and returns the request that a reply answers, or the zero T.
// It tries the reply's id first, since all the messages of a batch share one record.
// Then it tries link, the Exchange of the reply's record, where 0 is no link.
func (p *Pending[T]) Take(id jsonrpc.ID, link int64) (value T) {
	request := p.byID[id.Key()]
	if request == nil && link != 0 {
		request = p.bySeq[link]
	}
	if request == nil {
		return value
	}
	// A later request may have reused the id, and an earlier one may share the record.
	if p.byID[request.id] == request {
		delete(p.byID, request.id)
	}
	if p.bySeq[request.seq] == request {
		delete(p.bySeq, request.seq)
	}
	return request.value
}

// Linked returns the unanswered request that a record's Exchange points to, or the zero T.
func (p *Pending[T]) Linked(link int64) (value T) {
	if request := p.bySeq[link]; request != nil {
		return request.value
	}
	return value
}

// DropOldest removes the older half of a map that has reached its capacity.
func DropOldest[K comparable, V any](tracked map[K]V, capacity int, seqOf func(V) int64) {
	if len(tracked) < capacity {
		return
	}
	oldestFirst := func(a, b K) int { return cmp.Compare(seqOf(tracked[a]), seqOf(tracked[b])) }
	keys := slices.SortedFunc(maps.Keys(tracked), oldestFirst)
	for _, key := range keys[:len(keys)/2] {
		delete(tracked, key)
	}
}

package event

import "sync"

// Scope holds the values of one request: its listeners on every event and its handler share them.
type Scope sync.Map

// RequestKey is Key for a value that lasts for one request. Declare one as a variable:
// var began event.RequestKey[time.Time].
type RequestKey[T any] struct {
	_ byte // gives each key an address of its own
}

// Set stores the request's value.
func (k *RequestKey[T]) Set(scope *Scope, value T) { (*sync.Map)(scope).Store(k, value) }

// Get returns the request's value, and whether it has one.
func (k *RequestKey[T]) Get(scope *Scope) (value T, ok bool) {
	stored, _ := (*sync.Map)(scope).Load(k)
	value, ok = stored.(T)
	return value, ok
}

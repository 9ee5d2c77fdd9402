package document

import (
	"cmp"
	"sync"
	"sync/atomic"

	"mcploupe/internal/base/human"
)

// deferAbove is the size from which a document is built only when it is shown.
const deferAbove = 256 << 10

// deferred is the work behind a placeholder.
type deferred struct {
	build func() *Document
	built atomic.Pointer[Document]
}

// Later builds a small document at once, and returns a placeholder for a large one. Size is an estimate.
func Later(size int, build func() *Document) *Document {
	if size < deferAbove {
		return build()
	}
	placeholder := Plain("Formatting " + human.Size(int64(size)) + "…")
	placeholder.deferred = &deferred{build: sync.OnceValue(build)}
	return placeholder
}

// JSONLater is JSON, deferred if it is large.
func JSONLater(raw []byte) *Document { return Later(len(raw), func() *Document { return JSON(raw) }) }

// Whole returns the document that a placeholder stands for, or else d. It may take a while.
func (d *Document) Whole() *Document {
	if d.deferred == nil {
		return d
	}
	d.deferred.built.Store(d.deferred.build())
	return d.deferred.built.Load()
}

// Ready returns the whole document if it has been built, and else the placeholder.
func (d *Document) Ready() (doc *Document, whole bool) {
	if d.deferred == nil {
		return d, true
	}
	built := d.deferred.built.Load()
	return cmp.Or(built, d), built != nil
}

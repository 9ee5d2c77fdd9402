package document

import (
	"cmp"
	"sync"
	"sync/atomic"

	"mcploupe/internal/base/human"
)

// large is the size from which a document is worth making only once it is looked at.
const large = 256 << 10

// later is the work behind a placeholder.
type later struct {
	make func() *Document
	made atomic.Pointer[Document]
}

// Later returns what build does if that is about size bytes and small, and else a placeholder for it.
func Later(size int, build func() *Document) *Document {
	if size < large {
		return build()
	}
	placeholder := Plain("Laying out " + human.Size(int64(size)) + "…")
	placeholder.later = &later{make: sync.OnceValue(build)}
	return placeholder
}

// JSONLater is JSON, by way of Later.
func JSONLater(raw []byte) *Document { return Later(len(raw), func() *Document { return JSON(raw) }) }

// Whole returns the document that a placeholder stands for, or else d. It may take a while.
func (d *Document) Whole() *Document {
	if d.later == nil {
		return d
	}
	d.later.made.Store(d.later.make())
	return d.later.made.Load()
}

// Ready is Whole if that takes no time, and else returns the placeholder.
func (d *Document) Ready() (doc *Document, whole bool) {
	if d.later == nil {
		return d, true
	}
	made := d.later.made.Load()
	return cmp.Or(made, d), made != nil
}

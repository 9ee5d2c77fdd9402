// Package chunked has a list for millions of small values.
package chunked

const chunkSize = 1 << 10

// List grows a chunk at a time, so that growing copies no value. The zero value is empty.
type List[T any] struct {
	chunks []*[chunkSize]T
	length int
}

// Len returns the number of values.
func (l *List[T]) Len() int { return l.length }

// At returns a pointer to a value. The pointer stays valid as the list grows.
func (l *List[T]) At(index int) *T { return &l.chunks[uint(index)/chunkSize][uint(index)%chunkSize] }

// Append adds a value at the end.
func (l *List[T]) Append(value T) {
	if l.length%chunkSize == 0 {
		l.chunks = append(l.chunks, new([chunkSize]T))
	}
	*l.At(l.length) = value
	l.length++
}

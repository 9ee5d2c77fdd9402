package chunked

import (
	"encoding/binary"
	"io"
	"unsafe"
)

// Save writes the values as they are in memory, so only the same program can load them. They must hold no pointers.
func (l *List[T]) Save(w io.Writer) error {
	if err := binary.Write(w, binary.NativeEndian, int64(l.length)); err != nil {
		return err
	}
	for _, chunk := range l.chunks {
		if _, err := w.Write(bytesOf(chunk)); err != nil {
			return err
		}
	}
	return nil
}

// Load fills an empty list with what Save wrote.
func (l *List[T]) Load(r io.Reader) error {
	var length int64
	if err := binary.Read(r, binary.NativeEndian, &length); err != nil {
		return err
	}
	for l.length < int(length) {
		chunk := new([chunkSize]T)
		if _, err := io.ReadFull(r, bytesOf(chunk)); err != nil {
			return err
		}
		l.chunks = append(l.chunks, chunk)
		l.length = min(l.length+chunkSize, int(length))
	}
	return nil
}

func bytesOf[T any](chunk *[chunkSize]T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(chunk)), unsafe.Sizeof(*chunk))
}

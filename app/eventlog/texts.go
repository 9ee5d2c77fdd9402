package eventlog

import (
	"hash/maphash"
	"strings"
)

const textChunk = 1 << 16

var textSeed = maphash.MakeSeed()

// textRef locates a text in texts. Zero is the empty text.
type textRef uint32

// texts keeps short texts end to end, each after two bytes of length. A recent text is not stored twice.
type texts struct {
	chunks []*strings.Builder
	recent [1 << 12]textRef
}

func (t *texts) get(ref textRef) string {
	if ref == 0 {
		return ""
	}
	chunk := t.chunks[ref/textChunk].String()
	start := int(ref % textChunk)
	return chunk[start : start+int(chunk[start-2])+int(chunk[start-1])<<8]
}

// put points ref at a text, which table.safeLine has shortened.
func (t *texts) put(ref *textRef, text string) {
	if t.get(*ref) == text {
		return
	}
	recent := &t.recent[maphash.String(textSeed, text)%uint64(len(t.recent))]
	if t.get(*recent) != text {
		*recent = t.add(text)
	}
	*ref = *recent
}

func (t *texts) add(text string) textRef {
	if len(t.chunks) == 0 || t.chunks[len(t.chunks)-1].Len()+2+len(text) >= textChunk {
		if len(t.chunks) == textChunk {
			return 0 // after 4 GB of them, rows go without their texts
		}
		t.chunks = append(t.chunks, new(strings.Builder))
		t.chunks[len(t.chunks)-1].Grow(textChunk)
	}
	chunk := t.chunks[len(t.chunks)-1]
	chunk.Write([]byte{byte(len(text)), byte(len(text) >> 8)})
	chunk.WriteString(text)
	return textRef((len(t.chunks)-1)*textChunk + chunk.Len() - len(text))
}

// interned numbers the values that many rows share.
type interned[T comparable] struct {
	values  []T
	numbers map[T]uint32
}

func (in *interned[T]) number(value T) uint32 {
	number, known := in.numbers[value]
	if !known {
		if in.numbers == nil {
			in.numbers = map[T]uint32{}
		}
		number = uint32(len(in.values))
		in.values = append(in.values, value)
		in.numbers[value] = number
	}
	return number
}

// renumber follows a change of values.
func (in *interned[T]) renumber() {
	values := in.values
	*in = interned[T]{}
	for _, value := range values {
		in.number(value)
	}
}

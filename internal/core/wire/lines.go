package wire

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// maxBatch bounds how long the first line of a batch waits for the others to be recorded.
const maxBatch = 256

// ReadLines hands each line to take until source ends. A line longer than limit
// is handed over as soon as that is known, marked Truncated, and its rest skipped.
func ReadLines(source io.Reader, limit int, take func(Packet)) {
	ReadBatches(source, limit, func(packets []Packet) {
		for _, packet := range packets {
			take(packet)
		}
	})
}

// ReadBatches is ReadLines with the lines that arrived together handed over
// together. It never waits for more. The slice is used again, and the bytes are not.
func ReadBatches(source io.Reader, limit int, take func([]Packet)) {
	reader := bufio.NewReaderSize(source, 64<<10)
	var packets []Packet
	var line Pieces
	for skipping := false; ; {
		piece, err := reader.ReadSlice('\n')
		unfinished := errors.Is(err, bufio.ErrBufferFull)
		switch size := line.Len() + len(piece); {
		case skipping || size == 0:
		case unfinished && size <= limit+1: // one byte of grace, for a CR whose LF is still to come
			line.Add(piece)
		default:
			packets, skipping = append(packets, Line(line.Finish(piece), limit)), true
		}
		skipping = skipping && unfinished
		if waiting, _ := reader.Peek(reader.Buffered()); len(packets) == maxBatch || len(packets) > 0 && bytes.IndexByte(waiting, '\n') < 0 {
			take(packets)
			clear(packets)
			packets = packets[:0]
		}
		if err != nil && !unfinished {
			return
		}
	}
}

// Pieces gathers a line, and copies it once more when it is whole, where a growing slice would do so many times.
type Pieces struct {
	pieces [][]byte
	size   int
}

// Len returns the number of bytes so far.
func (p *Pieces) Len() int { return p.size }

// Add keeps a copy of piece.
func (p *Pieces) Add(piece []byte) {
	if last := len(p.pieces) - 1; last >= 0 && len(p.pieces[last]) < 4<<10 {
		p.pieces[last] = append(p.pieces[last], piece...)
	} else {
		p.pieces = append(p.pieces, bytes.Clone(piece))
	}
	p.size += len(piece)
}

// Finish returns the line that ends with last, and starts the next.
func (p *Pieces) Finish(last []byte) []byte {
	if p.size == 0 {
		return bytes.Clone(last)
	}
	line := bytes.Join(append(p.pieces, last), nil)
	*p = Pieces{}
	return line
}

// Line returns a line, or as much of one as has come, as a packet.
func Line(line []byte, limit int) Packet {
	packet := splitEnding(line)
	if len(packet.Raw) > limit {
		return Packet{Raw: packet.Raw[:limit], Truncated: true}
	}
	return packet
}

func splitEnding(line []byte) Packet {
	for _, ending := range []string{"\r\n", "\n"} {
		if raw, ok := bytes.CutSuffix(line, []byte(ending)); ok {
			return Packet{Raw: raw, EOL: ending}
		}
	}
	return Packet{Raw: line}
}

package wire

import (
	"bufio"
	"bytes"
	"io"
)

// maxBatch bounds how long the first line of a batch waits for the others to be recorded.
const maxBatch = 256

// ReadLines calls take with each line until source ends. A line longer than limit
// is passed as soon as that is known, marked Truncated, and its rest is skipped.
func ReadLines(source io.Reader, limit int, take func(Packet)) {
	ReadBatches(source, limit, func(packets []Packet) {
		for _, packet := range packets {
			take(packet)
		}
	})
}

// ReadBatches is ReadLines that passes together the lines that arrived together.
// It never waits to fill a batch. It reuses the slice, but take may keep the packets.
func ReadBatches(source io.Reader, limit int, take func([]Packet)) {
	reader := bufio.NewReaderSize(source, 64<<10)
	var packets []Packet
	var line Pieces
	skipping := false // inside the rest of a line that is too long
	for {
		piece, err := readPiece(reader)
		unfinished := err == nil && piece[len(piece)-1] != '\n'
		switch size := line.Len() + len(piece); {
		case skipping || size == 0:
		case unfinished && size <= limit+1: // one byte of grace, for a CR whose LF is still to come
			line.Add(piece)
		default:
			packets = append(packets, Line(line.Finish(piece), limit))
			skipping = true
		}
		skipping = skipping && unfinished
		if len(packets) == maxBatch || len(packets) > 0 && !hasBufferedLine(reader) {
			take(packets)
			clear(packets)
			packets = packets[:0]
		}
		if err != nil {
			return
		}
	}
}

// readPiece returns what has arrived of the next line. Unlike ReadSlice, it does not wait for the buffer to fill.
func readPiece(reader *bufio.Reader) ([]byte, error) {
	if _, err := reader.Peek(1); err != nil {
		return nil, err
	}
	piece, _ := reader.Peek(reader.Buffered())
	if end := bytes.IndexByte(piece, '\n'); end >= 0 {
		piece = piece[:end+1]
	}
	_, _ = reader.Discard(len(piece))
	return piece, nil
}

func hasBufferedLine(reader *bufio.Reader) bool {
	buffered, _ := reader.Peek(reader.Buffered())
	return bytes.IndexByte(buffered, '\n') >= 0
}

// Pieces collects a long line and joins it once, where a growing slice would copy it many times.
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

// Line makes a packet of a whole or partial line, truncated to limit.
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

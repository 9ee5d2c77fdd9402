package wire

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// ReadLines hands each line to take until source ends. A line longer than limit
// is handed over as soon as that is known, marked Truncated, and its rest skipped.
func ReadLines(source io.Reader, limit int, take func(Packet)) {
	reader := bufio.NewReaderSize(source, 64<<10)
	var line []byte
	skipping := false
	for {
		piece, err := reader.ReadSlice('\n')
		unfinished := errors.Is(err, bufio.ErrBufferFull)
		if !skipping {
			line = append(line, piece...)
			packet := Line(line, limit)
			if packet.Truncated || !unfinished && len(line) > 0 {
				take(packet)
				line, skipping = nil, packet.Truncated
			}
		}
		if unfinished {
			continue
		}
		if err != nil {
			return
		}
		skipping = false
	}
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

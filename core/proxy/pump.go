package proxy

import (
	"bytes"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"mcploupe/internal/core/wire"
)

// sink is a destination for lines. Its lock is held from the start of a line to its end.
type sink struct {
	sync.Mutex
	to     io.Writer
	broken atomic.Bool
	// retired says that the destination has been replaced. No more lines are streamed to it.
	retired atomic.Bool
	// withhold, if set, says which whole lines are not for this destination.
	withhold func(line []byte) bool
}

func (s *sink) write(piece []byte) {
	if _, err := s.to.Write(piece); err != nil && !s.retired.Load() {
		s.broken.Store(true)
	}
}

// writeLine writes a whole line, unless raw is nil.
func (s *sink) writeLine(raw []byte, ending string) {
	withheld := raw != nil && s.withhold != nil && s.withhold(raw)
	if raw != nil && !withheld {
		s.Lock()
		defer s.Unlock()
		s.write(slices.Concat(raw, []byte(ending)))
	}
}

// pump copies one direction of stdio. Each line is either streamed as it arrives, or buffered for the listeners.
type pump struct {
	sink  *sink
	limit int
	// canStream is asked at the start of each line.
	canStream func() bool
	// onStreamed gets a streamed line, before its end is written.
	onStreamed func(wire.Packet)
	// onBuffered gets a buffered line, and must forward it.
	onBuffered func(packet wire.Packet, yield func())
	// hasSuccessor, if set, says that other output will follow this source's, so its last line needs an ending.
	hasSuccessor func() bool

	running inFlight
	line    wire.Pieces
	// streaming says that the current line is being streamed, with the sink locked.
	streaming bool
	// skipping says that the current line is past the limit, so the rest is streamed without being recorded.
	skipping bool
}

// run returns when source has ended or the sink is broken, and no line is paused.
func (p *pump) run(source io.Reader) {
	buffer := make([]byte, 64<<10)
	for !p.sink.broken.Load() {
		count, err := source.Read(buffer)
		for piece := range bytes.Lines(buffer[:count]) {
			p.add(piece, piece[len(piece)-1] == '\n')
		}
		if err != nil {
			break
		}
	}
	if !p.streaming {
		p.running.wait() // nothing may follow a line that has no ending
	}
	if p.streaming && p.hasSuccessor != nil && p.hasSuccessor() {
		p.add([]byte("\n"), true)
	}
	if p.line.Len() > 0 || p.streaming {
		p.add(nil, true)
	}
	p.running.wait()
}

func (p *pump) add(piece []byte, ends bool) {
	if p.line.Len() == 0 && !p.streaming && p.canStream() {
		p.sink.Lock()
		p.streaming = !p.sink.retired.Load()
		if !p.streaming {
			p.sink.Unlock()
		}
	}
	switch {
	case p.skipping:
	case ends || p.line.Len()+len(piece) > p.limit+1: // one byte of grace, for a CR whose LF is still to come
		piece = p.finishLine(piece)
	default:
		p.line.Add(piece)
	}
	if p.streaming && len(piece) > 0 {
		p.sink.write(piece)
	}
	if p.streaming && ends {
		p.streaming = false
		p.skipping = false
		p.sink.Unlock()
	}
}

// finishLine handles a line that is complete or too long, and returns what is left to write of it.
func (p *pump) finishLine(last []byte) []byte {
	line := p.line.Finish(last)
	packet := wire.Line(line, p.limit)
	p.skipping = packet.Truncated
	switch {
	case p.streaming:
		p.onStreamed(packet)
		return last
	case packet.Truncated:
		p.sink.Lock()
		p.streaming = true
		p.onStreamed(packet)
		return line
	}
	p.running.inOrder(len(packet.Raw), func(yield func()) { p.onBuffered(packet, yield) })
	return nil
}

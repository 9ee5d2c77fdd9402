package proxy

import (
	"bytes"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"mcploupe/internal/core/wire"
)

// sink is where lines go. Whoever holds the lock is in the middle of one.
type sink struct {
	sync.Mutex
	to     io.Writer
	broken atomic.Bool
}

func (s *sink) write(piece []byte) {
	if _, err := s.to.Write(piece); err != nil {
		s.broken.Store(true)
	}
}

// line writes a whole line, unless raw is nil.
func (s *sink) line(raw []byte, ending string) {
	if raw != nil {
		s.Lock()
		defer s.Unlock()
		s.write(slices.Concat(raw, []byte(ending)))
	}
}

// pump moves one direction of stdio. A line either flows on as it arrives, or is gathered for the listeners.
type pump struct {
	sink  *sink
	limit int
	// flows is asked at the start of each line.
	flows func() bool
	// passed hears of a line that flowed, before its end goes on. Gathered must send one on itself.
	passed   func(wire.Packet)
	gathered func(packet wire.Packet, stepAside func())

	running sync.WaitGroup
	line    wire.Pieces
	// A line past the limit is skipped: the rest of it flows on unrecorded.
	flowing, skipping bool
}

// run returns when source has ended or the sink has, and nothing is held.
func (p *pump) run(source io.Reader) {
	buffer := make([]byte, 64<<10)
	for !p.sink.broken.Load() {
		count, err := source.Read(buffer)
		for piece := range bytes.Lines(buffer[:count]) {
			p.take(piece, piece[len(piece)-1] == '\n')
		}
		if err != nil {
			break
		}
	}
	if !p.flowing {
		p.running.Wait() // nothing may follow a line that has no ending
	}
	if p.line.Len() > 0 || p.flowing {
		p.take(nil, true)
	}
	p.running.Wait()
}

func (p *pump) take(piece []byte, ends bool) {
	if p.line.Len() == 0 && !p.flowing && p.flows() {
		p.sink.Lock()
		p.flowing = true
	}
	switch {
	case p.skipping:
	case ends || p.line.Len()+len(piece) > p.limit+1: // one byte of grace, for a CR whose LF is still to come
		piece = p.handOver(piece)
	default:
		p.line.Add(piece)
	}
	if p.flowing && len(piece) > 0 {
		p.sink.write(piece)
	}
	if p.flowing && ends {
		p.flowing, p.skipping = false, false
		p.sink.Unlock()
	}
}

// handOver deals with a line that is whole or too long, and returns what is left to write of it.
func (p *pump) handOver(last []byte) []byte {
	line := p.line.Finish(last)
	packet := wire.Line(line, p.limit)
	p.skipping = packet.Truncated
	switch {
	case p.flowing:
		p.passed(packet)
		return last
	case packet.Truncated:
		p.sink.Lock()
		p.flowing = true
		p.passed(packet)
		return line
	}
	inTurn(&p.running, func(stepAside func()) { p.gathered(packet, stepAside) })
	return nil
}

package wire

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
)

// Observe records a packet. Only its envelope is read first, to label the
// record; nothing acts on a packet before it is in the capture.
func (l *Link) Observe(dir capture.Direction, packet Packet) Frame {
	frame := l.Read(dir, packet)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.settle(&frame, l.store.Append(l.label(&frame)))
	return frame
}

// ObserveLines observes each line until source ends, and then delivers it. Lines that arrived together share a write.
func (l *Link) ObserveLines(dir capture.Direction, source io.Reader, deliver func(Frame)) {
	var frames []Frame
	ReadBatches(source, l.MaxMessage, func(packets []Packet) {
		for _, packet := range packets {
			frames = append(frames, l.Read(dir, packet))
		}
		l.RecordFrames(frames)
		for _, frame := range frames {
			deliver(frame)
		}
		clear(frames)
		frames = frames[:0]
	})
}

// Read is the first half of Observe. Nothing may act on the frame before RecordFrames has had it.
func (l *Link) Read(dir capture.Direction, packet Packet) Frame {
	frame := Frame{Dir: dir, Packet: packet, Via: packet.Via}
	var messages []jsonrpc.Message
	if packet.Truncated {
		frame.Err = &LimitError{Bytes: l.MaxMessage}
	} else if messages, frame.Batch, frame.Err = jsonrpc.Parse(packet.Raw); errors.Is(frame.Err, jsonrpc.ErrTooDeep) {
		frame.Err = &LimitError{}
	}
	if _, overLimit := errors.AsType[*LimitError](frame.Err); overLimit {
		frame.Start = jsonrpc.Peek(packet.Raw[:min(len(packet.Raw), keptStart)])
	}
	for _, message := range messages {
		frame.Messages = append(frame.Messages, Message{Message: message})
	}
	return frame
}

// RecordFrames is the second half of Observe, for several frames with one write.
func (l *Link) RecordFrames(frames []Frame) {
	l.mu.Lock()
	defer l.mu.Unlock()
	written := l.store.AppendBatch(func(add func(capture.Record) int64) {
		for i := range frames {
			l.settle(&frames[i], add(l.label(&frames[i])))
		}
	})
	if !written && len(frames) > 0 && frames[0].Seq != 0 {
		l.forgetSeqs(frames)
	}
}

// forgetSeqs unlinks what was lost, since other records will get its Seqs.
func (l *Link) forgetSeqs(lost []Frame) {
	first := lost[0].Seq
	forget := func(seq *int64) {
		if *seq >= first {
			*seq = 0
		}
	}
	for i := range lost {
		lost[i].Seq = 0
		for j := range lost[i].Messages {
			forget(&lost[i].Messages[j].Exchange)
		}
	}
	for _, exchanges := range []map[requestKey]*exchange{l.open, l.tokens} {
		for _, open := range exchanges {
			forget(&open.seq)
		}
	}
}

// label pairs a frame's messages, and returns its record.
func (l *Link) label(frame *Frame) capture.Record {
	packet := &frame.Packet
	record := capture.Record{
		Time: packet.Time, Kind: capture.KindMessage, Connection: l.id, Session: l.session,
		Dir: frame.Dir, Raw: packet.Raw, EOL: packet.EOL, SSE: packet.SSE, Truncated: packet.Truncated,
	}
	if packet.Truncated {
		record.Raw = packet.Raw[:min(len(packet.Raw), keptStart)]
	}
	if frame.Batch {
		record.Note = fmt.Sprintf("A batch of %d messages, which only revision 2025-03-26 allows.", len(frame.Messages))
	}
	if frame.Err != nil {
		l.labelRefused(&record, frame)
	}
	var faults []string
	for i := range frame.Messages {
		message := &frame.Messages[i]
		if fault := l.pair(frame.Dir, message, packet.Via); fault != "" {
			faults = append(faults, fault)
		}
		record.Exchange = cmp.Or(record.Exchange, message.Exchange)
	}
	record.Fault = cmp.Or(record.Fault, strings.Join(slices.Compact(faults[:min(len(faults), 8)]), " "))
	return record
}

func (l *Link) settle(frame *Frame, seq int64) {
	frame.Seq = seq
	for i := range frame.Messages {
		l.remember(frame.Dir, &frame.Messages[i], seq)
	}
}

func (l *Link) labelRefused(record *capture.Record, frame *Frame) {
	record.Fault = "This is " + frame.Err.Error() + "."
	id := frame.Via
	switch frame.Start.Kind {
	case jsonrpc.Response:
		id = cmp.Or(frame.Start.ID, id)
	case 0:
		record.Kind = capture.KindNoise
		if record.Dir == capture.ToClient && record.EOL != "" {
			record.Fault += " Stdout is for JSON-RPC messages only: log to stderr."
		}
	}
	if open := l.open[requestKey{record.Dir.Reverse(), id.Key()}]; open != nil {
		record.Exchange = open.seq
	}
}

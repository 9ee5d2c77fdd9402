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
	record := l.label(&frame)
	seq := l.store.Append(record)
	l.setSeq(&frame, seq)
	return frame
}

// ObserveLines records and then delivers each line, until source ends. Lines that arrived together share a write.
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

// Read parses a packet without recording it. Pass the frame to RecordFrames before acting on it.
func (l *Link) Read(dir capture.Direction, packet Packet) Frame {
	frame := Frame{Dir: dir, Packet: packet, Via: packet.Via}
	var messages []jsonrpc.Message
	if packet.Truncated {
		frame.Err = cmp.Or[error](packet.Exceeded, &LimitError{Bytes: l.MaxMessage})
	} else {
		messages, frame.Batch, frame.Err = jsonrpc.Parse(packet.Raw)
	}
	if errors.Is(frame.Err, jsonrpc.ErrTooDeep) {
		frame.Err = &LimitError{}
	} else if errors.Is(frame.Err, jsonrpc.ErrTooMany) {
		frame.Err = &LimitError{Batch: true}
	}
	if _, overLimit := errors.AsType[*LimitError](frame.Err); overLimit {
		frame.Start = jsonrpc.Peek(packet.Raw[:min(len(packet.Raw), keptStart)])
	}
	for _, message := range messages {
		frame.Messages = append(frame.Messages, Message{Message: message})
	}
	return frame
}

// RecordFrames records frames from Read, with one write.
func (l *Link) RecordFrames(frames []Frame) {
	l.mu.Lock()
	defer l.mu.Unlock()
	written := l.store.AppendBatch(func(add func(capture.Record) int64) {
		for i := range frames {
			record := l.label(&frames[i])
			seq := add(record)
			l.setSeq(&frames[i], seq)
		}
	})
	if !written && len(frames) > 0 && frames[0].Seq != 0 {
		l.clearSeqs(frames)
	}
}

// clearSeqs removes references to frames that could not be written, since later records will get their Seqs.
func (l *Link) clearSeqs(lost []Frame) {
	first := lost[0].Seq
	clearIfLost := func(seq *int64) {
		if *seq >= first {
			*seq = 0
		}
	}
	for i := range lost {
		lost[i].Seq = 0
		for j := range lost[i].Messages {
			clearIfLost(&lost[i].Messages[j].Exchange)
		}
	}
	for _, exchanges := range []map[requestKey]*exchange{l.open, l.tokens} {
		for _, open := range exchanges {
			clearIfLost(&open.seq)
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
		record.Note = fmt.Sprintf("A batch of %d messages, which only protocol version 2025-03-26 allows.",
			len(frame.Messages))
	}
	if frame.Err != nil {
		l.labelUnparsed(&record, frame)
	}
	var faults []string
	for i := range frame.Messages {
		message := &frame.Messages[i]
		fault := l.pair(frame.Dir, message, packet.Via)
		if fault != "" {
			faults = append(faults, fault)
		}
		record.Exchange = cmp.Or(record.Exchange, message.Exchange)
	}
	record.Fault = cmp.Or(record.Fault, strings.Join(slices.Compact(faults[:min(len(faults), 8)]), " "))
	return record
}

// setSeq tells a frame and its messages the Seq of their record.
func (l *Link) setSeq(frame *Frame, seq int64) {
	frame.Seq = seq
	for i := range frame.Messages {
		l.remember(frame.Dir, &frame.Messages[i], seq)
	}
}

// labelUnparsed labels noise, or a message that is over a limit.
func (l *Link) labelUnparsed(record *capture.Record, frame *Frame) {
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

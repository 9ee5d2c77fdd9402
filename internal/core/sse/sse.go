// Package sse reads event streams as the HTML standard defines them, keeping
// the comments, ids and retry times that other readers drop.
package sse

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync/atomic"

	"mcploupe/core/capture"
)

// ErrTooLarge comes with the start of an event whose data is past the limit.
var ErrTooLarge = errors.New("the event is larger than the limit")

// ErrFieldsTooLarge is the ErrTooLarge of an event whose other fields are past MaxOtherFields.
var ErrFieldsTooLarge = fmt.Errorf("%w for fields other than data", ErrTooLarge)

// MaxOtherFields limits the bytes of an event's fields other than data.
const MaxOtherFields = 64 << 10

// Event is a block of lines, or a comment that stands before any field.
type Event struct {
	capture.SSE
	// Data is nil where the block had no data line.
	Data []byte
}

// Reader reads the events of one stream.
type Reader struct {
	source  *bufio.Reader
	limit   int
	started bool
	afterCR bool
	inData  atomic.Bool
}

// Unfinished reports whether Next has read data, and waits for the end of its event. Any goroutine may call it.
func (r *Reader) Unfinished() bool { return r.inData.Load() }

// NewReader returns a reader of events with up to limit bytes of data.
func NewReader(source io.Reader, limit int) *Reader {
	return &Reader{source: bufio.NewReaderSize(source, 32<<10), limit: limit}
}

// Next returns the next event. With an error it returns what was read of an
// unfinished one, which the standard says must not be acted on.
func (r *Reader) Next() (Event, error) {
	defer r.inData.Store(false)
	var event Event
	otherBytes := 0
	for {
		line, err := r.line(r.limit + MaxOtherFields - len(event.Data))
		if len(line) == 0 && err == nil {
			if event.Data != nil || otherBytes > 0 {
				return event, nil
			}
			continue
		}
		if len(line) > 0 {
			isData := event.addField(line)
			if isData {
				r.inData.Store(true)
			} else {
				otherBytes += len(line)
			}
		}
		switch {
		case len(event.Data) > r.limit:
			return event, ErrTooLarge
		case otherBytes > MaxOtherFields:
			return event, ErrFieldsTooLarge
		case err != nil:
			return event, err
		case line[0] == ':' && event.Data == nil && otherBytes == len(line):
			// A keep-alive need not be followed by a blank line.
			return event, nil
		}
	}
}

func (e *Event) addField(line []byte) (isData bool) {
	name, value, _ := bytes.Cut(line, []byte(":"))
	value = bytes.TrimPrefix(value, []byte(" "))
	switch string(name) {
	case "":
		e.Comments = append(e.Comments, string(value))
	case "event":
		e.Event = string(value)
	case "id":
		if !bytes.Contains(value, []byte{0}) {
			e.ID = new(string(value))
		}
	case "retry":
		if wait, err := strconv.ParseUint(string(value), 10, 32); err == nil {
			e.RetryMS = new(int64(wait))
		}
	case "data":
		switch {
		case e.Data != nil:
			e.Data = append(e.Data, '\n')
			e.Data = append(e.Data, value...)
		case value == nil:
			e.Data = []byte{}
		default:
			e.Data = value
		}
		return true
	}
	return false
}

// line reads up to CR, LF or CRLF. It does not wait to see what follows a CR.
func (r *Reader) line(limit int) ([]byte, error) {
	var line []byte
	for {
		if _, err := r.source.Peek(1); err != nil {
			return line, err
		}
		chunk, _ := r.source.Peek(r.source.Buffered())
		if r.afterCR && chunk[0] == '\n' {
			chunk = chunk[1:]
			_, _ = r.source.Discard(1)
		}
		end := bytes.IndexAny(chunk, "\r\n")
		r.afterCR = end >= 0 && chunk[end] == '\r'
		if end < 0 {
			line = append(line, chunk...)
			_, _ = r.source.Discard(len(chunk))
			isData := bytes.HasPrefix(line, []byte("data:"))
			if isData {
				r.inData.Store(true)
			}
			if len(line) > limit || !isData && len(line) > MaxOtherFields && !bytes.HasPrefix(line, []byte("\uFEFFdata:")) {
				return line, ErrTooLarge
			}
			continue
		}
		line = append(line, chunk[:end]...)
		_, _ = r.source.Discard(end + 1)
		if !r.started {
			r.started = true
			line = bytes.TrimPrefix(line, []byte("\uFEFF"))
		}
		return line, nil
	}
}

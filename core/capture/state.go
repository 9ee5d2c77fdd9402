package capture

import (
	"bytes"
	"errors"
	"os"
)

// The header says whether a writer has the capture open. The two states are equally long, so one overwrites the other.
const (
	stateOpen = "open"
	stateDone = "done"
)

var errLocked = errors.New("another program is recording to it")

// findState returns the header's state and its offset. A capture from an earlier release has none.
func findState(headerLine []byte) (state string, offset int) {
	const key = `"state":"`
	for _, state := range []string{stateOpen, stateDone} {
		start := bytes.Index(headerLine, []byte(key+state+`"`))
		if start >= 0 {
			return state, start + len(key)
		}
	}
	return "", 0
}

// setState overwrites the header's state, and returns the one before. It needs no free space.
func (s *Store) setState(state string) (previous string, err error) {
	line, err := s.headerLine()
	if err != nil {
		return "", err
	}
	previous, offset := findState(line)
	if previous != "" {
		_, err = s.file.WriteAt([]byte(state), int64(offset))
	}
	return previous, err
}

// reopen marks an existing capture as open, and notes where an interrupted recording ended.
func (s *Store) reopen() error {
	previous, err := s.setState(stateOpen)
	if previous == stateOpen {
		s.Append(Record{Kind: KindGap, Error: "the recording did not end cleanly"})
	}
	return err
}

// Interrupted reports whether the capture's writer ended without closing it, so that its last records may be missing.
func (s *Store) Interrupted() bool {
	return !s.writable && s.markedOpen() && findWriter(s.path) == writerGone
}

// IsRecording reports whether any program has the capture at a path open for writing.
func IsRecording(path string) bool { return findWriter(path) == writerRunning }

// writerState is what a capture's header and lock say of the program that wrote it.
type writerState int

const (
	writerDoneOrUnknown writerState = iota
	writerRunning
	writerGone
)

func findWriter(path string) writerState {
	handle, err := openRegular(path, os.O_RDONLY)
	if err != nil {
		return writerDoneOrUnknown
	}
	defer func() { _ = handle.Close() }() // which unlocks it
	// The header comes first, since trying the lock could keep out a writer that is just starting.
	store := Store{file: handle}
	if !store.markedOpen() {
		return writerDoneOrUnknown
	}
	err = lock(handle)
	switch {
	case errors.Is(err, errLocked):
		return writerRunning
	case err == nil && store.markedOpen(): // the writer may have closed the capture since the first look
		return writerGone
	}
	return writerDoneOrUnknown
}

func (s *Store) markedOpen() bool {
	line, _ := s.headerLine() // reading a record reports the failure
	state, _ := findState(line)
	return state == stateOpen
}

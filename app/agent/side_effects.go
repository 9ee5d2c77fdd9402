package agent

import (
	"context"
	"fmt"
	"strings"
	"time"

	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
)

const (
	// maxSideRecords is how many of the latest records are searched for what happened during a request.
	maxSideRecords = 2000
	// maxSideLines bounds the listeners, and the lines of stderr, that an answer quotes.
	maxSideLines = 20
	// Stderr and traces have pipes of their own, and may lag behind a reply.
	quietTime = 25 * time.Millisecond
	maxSettle = 250 * time.Millisecond
	// frameCharacters are those of the boxes that loggers draw around a traceback.
	frameCharacters = " \t│─╭╮╰╯"
)

// sideEffects describes what a result does not show: listeners that changed or failed the exchange, and stderr.
func (s *session) sideEffects(ctx context.Context, began, exchange int64, withStderr bool) (notes []string) {
	store := s.link.Store
	if store == nil {
		return nil
	}
	if withStderr || s.Target.Trace {
		settle(ctx, store)
	}
	var stderr []string
	end := store.Len()
	for position := max(began, end-maxSideRecords) + 1; position <= end; position++ {
		record, _ := store.Record(position) // the log reports a record that cannot be read
		notable := record.After != "" || record.Outcome == capture.OutcomeFailed
		switch {
		case record.Kind == capture.KindStderr && withStderr:
			if line := strings.Trim(string(record.Raw), frameCharacters); line != "" {
				stderr = append(stderr, s.clip(line))
			}
		case len(notes) >= maxSideLines:
		case record.Kind == capture.KindNoise:
			notes = append(notes, "Warning: the server wrote this in place of a message: "+s.line(string(record.Raw)))
		case record.Exchange != exchange || !notable:
		case record.Kind == capture.KindListener, record.Kind == capture.KindHandler && record.Language != "":
			notes = append(notes, s.stepLine(record))
		}
	}
	if len(stderr) > 0 {
		shown := stderr[max(0, len(stderr)-maxSideLines):]
		notes = append(notes, fmt.Sprintf("Stderr meanwhile (last %d of %s):", len(shown), human.Count(len(stderr), "line")))
		notes = append(notes, shown...)
	}
	if len(notes) > 0 && exchange != 0 {
		notes = append(notes, fmt.Sprintf(`For the whole exchange: log {"row":%d}`, exchange))
	}
	return notes
}

// settle waits briefly for a capture to stop growing.
func settle(ctx context.Context, store *capture.Store) {
	ctx, cancel := context.WithTimeout(ctx, maxSettle)
	defer cancel()
	for {
		select {
		case <-store.Changed():
		case <-time.After(quietTime):
			return
		case <-ctx.Done():
			return
		}
	}
}

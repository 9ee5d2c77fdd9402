package eventlog

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"mcploupe/core/capture"
	"mcploupe/internal/dev/mcptest"
)

func TestALargeCaptureLoadsWithProgressAndWithoutWaiting(t *testing.T) {
	const records = 5000
	written := mcptest.NewCapture(t)
	for range records {
		written.Append(capture.Record{Kind: capture.KindStderr, Raw: []byte("line")})
	}
	synctest.Test(t, func(t *testing.T) {
		store := mcptest.Must(capture.OpenStart(written.Path()))
		defer func() { _ = store.Close() }()
		log := New(store)
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		began := time.Now()
		var fractions []float64
		log.Follow(ctx, true, func() {
			fraction, loading := log.Loading()
			fractions = append(fractions, fraction)
			if !loading {
				mcptest.Equal(t, "rows when loading ends", log.All.State().Total, records)
				stop()
			}
		})
		mcptest.Equal(t, "time spent waiting", time.Since(began), 0)
		if len(fractions) < 2 || fractions[0] != 0 || fractions[len(fractions)-1] != 1 || !slices.IsSorted(fractions) {
			t.Errorf("the progress was %v, want it to rise from 0 to 1", fractions)
		}
	})
}

func TestALiveCaptureIsNeverLoading(t *testing.T) {
	store := mcptest.NewCapture(t)
	store.Append(capture.Record{Kind: capture.KindStderr, Raw: []byte("line")})
	log := New(store)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	log.Follow(ctx, false, func() {
		_, loading := log.Loading()
		mcptest.Equal(t, "loading", loading, false)
		stop()
	})
}

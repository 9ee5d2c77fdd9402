package apphost

import (
	"testing"

	"mcploupe/internal/dev/mcptest"
)

func TestThePagesQueueIsBoundedInBytes(t *testing.T) {
	tab := &page{events: make(chan []byte, maxQueuedEvents)}
	tab.queuedBytes.Store(maxQueuedBytes - int64(len(`{"height":1}`)))
	mcptest.Equal(t, "up to the limit", tab.enqueue(event{Height: 1}), true)
	mcptest.Equal(t, "past it", tab.enqueue(event{Height: 2}), false)
}

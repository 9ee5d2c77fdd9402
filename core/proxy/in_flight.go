package proxy

import "sync"

const (
	// maxInFlight and maxInFlightBytes bound the messages of one direction that are delayed, paused or being sent.
	maxInFlight      = 10_000
	maxInFlightBytes = 128 << 20
)

// inFlight runs the work for each message on a goroutine. At its limits it makes the source wait.
type inFlight struct {
	running sync.WaitGroup

	mu           sync.Mutex
	count, bytes int
	ended        sync.Cond
}

// start runs work for a message of size bytes, once there is room for it.
func (f *inFlight) start(size int, work func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.ended.L == nil {
		f.ended.L = &f.mu
	}
	for f.count >= maxInFlight || f.bytes >= maxInFlightBytes {
		f.ended.Wait()
	}
	f.count++
	f.bytes += size
	f.running.Go(func() {
		defer f.release(size)
		work()
	})
}

func (f *inFlight) release(size int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.count--
	f.bytes -= size
	f.ended.Broadcast()
}

// inOrder starts work, and returns when it ends or yields. So only a delayed or paused message is overtaken.
func (f *inFlight) inOrder(size int, work func(yield func())) {
	yielded := make(chan struct{})
	yield := sync.OnceFunc(func() { close(yielded) })
	f.start(size, func() {
		defer yield()
		work(yield)
	})
	<-yielded
}

// wait returns when all work has ended.
func (f *inFlight) wait() { f.running.Wait() }

package transport

import (
	"context"
	"crypto/tls"
	"net/http/httptrace"
	"sync"
	"time"

	"mcploupe/core/capture"
)

// phase is a part of an HTTP request, from its first start to its last end.
type phase struct {
	start, end time.Time
}

// nanoseconds is 0 for a phase that did not both start and end.
func (p phase) nanoseconds() int64 {
	if p.start.IsZero() || p.end.Before(p.start) {
		return 0
	}
	return p.end.Sub(p.start).Nanoseconds()
}

// phaseTimer times one HTTP request. Package http calls it from several goroutines.
type phaseTimer struct {
	mu                      sync.Mutex
	dns, connect, tls, wait phase
}

// watch returns a context for the request.
func (t *phaseTimer) watch(ctx context.Context) context.Context {
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		DNSStart:             func(httptrace.DNSStartInfo) { t.start(&t.dns) },
		DNSDone:              func(httptrace.DNSDoneInfo) { t.end(&t.dns) },
		ConnectStart:         func(_, _ string) { t.start(&t.connect) },
		ConnectDone:          func(_, _ string, _ error) { t.end(&t.connect) },
		TLSHandshakeStart:    func() { t.start(&t.tls) },
		TLSHandshakeDone:     func(tls.ConnectionState, error) { t.end(&t.tls) },
		WroteRequest:         func(httptrace.WroteRequestInfo) { t.start(&t.wait) },
		GotFirstResponseByte: func() { t.end(&t.wait) },
	})
}

func (t *phaseTimer) start(p *phase) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if p.start.IsZero() {
		p.start = time.Now()
	}
}

func (t *phaseTimer) end(p *phase) {
	t.mu.Lock()
	defer t.mu.Unlock()
	p.end = time.Now()
}

// timing returns the phases that have ended, or nil if none has.
func (t *phaseTimer) timing() *capture.Timing {
	t.mu.Lock()
	defer t.mu.Unlock()
	timing := capture.Timing{
		DNSNS:     t.dns.nanoseconds(),
		ConnectNS: t.connect.nanoseconds(),
		TLSNS:     t.tls.nanoseconds(),
		WaitNS:    t.wait.nanoseconds(),
	}
	if timing == (capture.Timing{}) {
		return nil
	}
	return &timing
}

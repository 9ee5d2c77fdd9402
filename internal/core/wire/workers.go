package wire

import "time"

// WorkerWait is how long an HTTP server may ignore a trivial request before its workers count as busy.
const WorkerWait = 2 * time.Second

// SetClosesConnections notes whether the server closed its connection after its latest successful HTTP response.
func (l *Link) SetClosesConnections(closes bool) { l.closesConnections.Store(closes) }

// ClosesConnections reports whether the HTTP server does without keep-alive. Servers whose workers each take
// one request at a time do, and it is the only sign of them that shows before a stream has blocked a worker.
func (l *Link) ClosesConnections() bool { return l.closesConnections.Load() }

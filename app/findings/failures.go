package findings

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"slices"

	"mcploupe/core/capture"
	"mcploupe/core/check"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
)

// failures counts what went wrong without breaking a rule of core/check, which reports only the server's own faults.
// Without it, the list would be empty while every request fails.
type failures struct {
	mask func(string) string
	// sinceConnect starts the count again at each connection, so that a restart clears it.
	sinceConnect bool

	position int64
	// found has one finding for each subject, of which there are a fixed number, and the problems of apps' views.
	found []check.Finding
	// serverSpoke says that the server has sent a message.
	serverSpoke bool
	// discovery is the latest server/discover, which a server of an earlier protocol version may fail in any way.
	discovery int64
}

// read counts the records added since the last call.
func (f *failures) read(ctx context.Context, store *capture.Store) {
	for end := store.Len(); f.position < end && ctx.Err() == nil; f.position++ {
		record, err := store.Record(f.position + 1)
		if err != nil {
			return // the next call tries again
		}
		f.add(record)
	}
}

func (f *failures) add(record capture.Record) {
	if record.Exchange != 0 && record.Exchange == f.discovery && record.Kind != capture.KindMessage {
		return
	}
	switch record.Kind {
	case capture.KindConnect:
		if f.sinceConnect {
			f.found = nil
			f.serverSpoke = false
		}
	case capture.KindMessage:
		if record.Dir == capture.ToClient {
			f.serverSpoke = true
		} else if isDiscovery(record.Raw) {
			f.discovery = record.Seq
		}
	case capture.KindHTTPResponse:
		if record.HTTP != nil && record.HTTP.Status >= http.StatusInternalServerError {
			f.count(record, httpFailure, "status "+human.Status(record.HTTP.Status))
		}
	case capture.KindAbandoned:
		if record.Outcome != capture.OutcomeCancelled {
			f.count(record, unanswered, cmp.Or(record.Error, string(record.Outcome)))
		}
	case capture.KindApp:
		f.addViewProblem(record)
	case capture.KindGap, capture.KindUnreadable:
		f.count(record, missingRecords, record.Error)
	}
}

func isDiscovery(message []byte) bool {
	// Searching is much quicker than parsing, and nearly every message is another.
	return bytes.Contains(message, []byte("discover")) && jsonrpc.Peek(message).Method == schema.MethodDiscover
}

var (
	httpFailure = check.Finding{
		Rule:    "http-failure",
		Subject: "HTTP responses",
		Message: "The server, or a proxy in front of it, answered with a 5xx status.",
		Fix:     "Read the response in the log. A 502, 503 or 504 usually means that a proxy cannot reach the server.",
	}
	unanswered = check.Finding{
		Rule:    "failed-request",
		Subject: "requests",
		Message: "A request failed or timed out, so there was no reply to check.",
		Fix:     "Read the cause in the log. Check that the server is running, and that the timeout is long enough.",
	}
	missingRecords = check.Finding{
		Rule:    "missing-records",
		Subject: "the capture",
		Message: "Records are lost or damaged, so that traffic was not checked.",
		Fix:     "Check that the disk has free space, and record again.",
	}
)

// count adds an occurrence of a kind of failure. The first is its evidence.
func (f *failures) count(record capture.Record, kind check.Finding, evidence string) {
	at := slices.IndexFunc(f.found, func(found check.Finding) bool { return found.Rule == kind.Rule })
	if at >= 0 {
		f.found[at].Count++
		return
	}
	kind.Severity = check.Warning
	kind.Evidence = human.Line(f.mask(evidence), 300)
	kind.Record = cmp.Or(record.Exchange, record.Seq)
	kind.Count = 1
	f.found = append(f.found, kind)
}

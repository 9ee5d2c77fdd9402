package eventlog

import (
	"fmt"
	"strings"
	"time"

	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
)

// Phase is a part of an HTTP request's time.
type Phase struct {
	Name            string
	Start, Duration time.Duration
}

// The names of the phases.
const (
	PhaseDNS      = "DNS"
	PhaseConnect  = "Connect"
	PhaseTLS      = "TLS"
	PhaseWaiting  = "Waiting"
	PhaseDownload = "Download"
)

// httpTiming is what a row keeps of its last HTTP response.
type httpTiming struct {
	capture.Timing
	// firstByte counts from the start of the row.
	firstByte time.Duration
}

// Phases returns the phases that a request went through, or nil if it did not go over HTTP.
func (r Row) Phases() []Phase {
	timing := r.timing
	if timing == (httpTiming{}) {
		return nil
	}
	start := max(0, timing.firstByte-time.Duration(timing.DNSNS+timing.ConnectNS+timing.TLSNS+timing.WaitNS))
	var phases []Phase
	add := func(name string, duration time.Duration) {
		if duration > 0 {
			phases = append(phases, Phase{Name: name, Start: start, Duration: duration})
			start += duration
		}
	}
	add(PhaseDNS, time.Duration(timing.DNSNS))
	add(PhaseConnect, time.Duration(timing.ConnectNS))
	add(PhaseTLS, time.Duration(timing.TLSNS))
	add(PhaseWaiting, time.Duration(timing.WaitNS))
	add(PhaseDownload, r.Duration-start)
	return phases
}

func phasesText(phases []Phase) string {
	var text strings.Builder
	for _, phase := range phases {
		fmt.Fprintf(&text, "%-10s%9s\n", phase.Name, human.Duration(phase.Duration))
	}
	return text.String()
}

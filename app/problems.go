package app

import (
	"os"
	"time"

	"mcploupe/core/check"
	"mcploupe/internal/base/human"
)

const (
	// checkPause keeps checking out of the way of the traffic that it checks.
	checkPause = time.Second
	// maxUnwatched is how many new bytes are checked while nobody looks at the findings.
	maxUnwatched = 1 << 20
)

// Problems is what is wrong with a server, going by its traffic so far.
type Problems struct {
	Findings []check.Finding
	// Probing says that the server is being asked for all that it offers, and Probed that this connection has been.
	Probing, Probed bool

	checker check.Checker
	busy    bool
	// seen is the number of records at the last look, and checked the size of the capture at the last check.
	seen, checked int64
	// behind says that more has come than is checked unwatched.
	behind bool
	probed *link
}

// Check brings the findings up to date. Watched says that they are in view, and has a new connection probed.
func (s *Server) Check(watched bool) {
	p, count := &s.Problems, s.Store.Len()
	p.Probed = s.link != nil && p.probed == s.link
	probe := watched && s.State == Connected && !p.Probed
	if p.busy || !probe && (count == p.seen && !p.behind || p.behind && !watched) {
		return
	}
	p.busy, p.Probing, p.seen = true, probe, count
	p.checker.Mask = s.Secrets.Text
	ctx, pause, current := s.app.ctx, checkPause, s.link
	if watched {
		pause = 0
	}
	if probe {
		p.probed = current
	}
	var behind bool
	Background(s.app, func() []check.Finding {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
		if info, err := os.Stat(s.Store.Path()); err == nil {
			if behind = !watched && info.Size()-p.checked > maxUnwatched; behind {
				return p.checker.Findings()
			}
			p.checked = info.Size()
		}
		if probe {
			p.checker.Read(ctx, s.Store)
			p.checker.Probe(current.ctx, current.client)
		}
		p.checker.Read(ctx, s.Store)
		return p.checker.Findings()
	}, func(findings []check.Finding) {
		p.Findings, p.busy, p.Probing, p.behind = findings, false, false, behind
	})
}

// CheckAgain has the server probed once more.
func (s *Server) CheckAgain() {
	s.Problems.probed = nil
	s.whenConnected(s.app.changed)
}

// Summary says how the check stands.
func (p *Problems) Summary() string {
	errs := 0
	for _, finding := range p.Findings {
		if finding.Severity == check.Error {
			errs++
		}
	}
	found := human.Count(errs, "error") + ", " + human.Count(len(p.Findings)-errs, "warning")
	switch {
	case p.Probing:
		return "Asking the server for all that it offers. No tool is called."
	case p.Probed:
		return found + ", in what it offers and in the traffic so far."
	}
	return found + ", in the traffic."
}

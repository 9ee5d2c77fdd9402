package agent

import (
	"context"
	"fmt"
	"slices"

	"mcploupe/core/check"
	"mcploupe/core/server"
	"mcploupe/internal/base/human"
)

const notRecorded = "The traffic is not being recorded, and this tool reads the recording. " +
	"The stderr of mcploupe mcp says why."

func (s *session) check(ctx context.Context, _ *server.Call) answer {
	if err := s.ensureStarted(ctx); err != nil {
		return s.explain(err)
	}
	if s.link.Store == nil {
		return failure(notRecorded)
	}
	s.checking.Lock()
	defer s.checking.Unlock()
	// What was found in the old code may have been fixed.
	if began := s.startedAt.Load(); s.checker.Mask == nil || s.checker.Skip != began {
		s.checker = check.Checker{Mask: s.Secrets.Text, Skip: began}
	}
	s.checker.Probe(ctx, s.client)
	s.checker.Read(ctx, s.link.Store)

	var lines []string
	errorCount := 0
	findings := s.checker.Findings()
	for _, found := range findings {
		if found.Severity == check.Error {
			errorCount++
		}
		lines = append(lines, fmt.Sprintf("%s %s: %s: %s", found.Severity, found.Rule, found.Subject, found.Message))
		if found.Evidence != "" {
			lines = append(lines, "  evidence: "+found.Evidence)
		}
		lines = append(lines, "  fix: "+found.Fix)
	}
	totals := human.Count(errorCount, "error") + ", " + human.Count(len(findings)-errorCount, "warning")
	report := success(slices.Insert(lines, 0, totals)...)
	if cause := s.down.Load(); cause != nil {
		return failure(report.text).withNotes(s.explain(cause).text)
	}
	return report
}

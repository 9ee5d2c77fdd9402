package agent

import (
	"context"
	"fmt"
	"strings"

	"mcploupe/core/server"
)

func (s *session) restart(ctx context.Context, _ *server.Call) answer {
	unlock, err := s.lock(ctx)
	if err != nil {
		return s.explain(err)
	}
	defer unlock()
	if err := s.start(ctx); err != nil {
		return s.explain(err)
	}
	update := s.catalog.refresh(ctx, s.client)
	if cause := s.down.Load(); cause != nil {
		return s.explain(cause)
	}
	verb := "Restarted"
	if s.Target.URL != "" {
		verb = "Reconnected to"
	}
	lines := []string{fmt.Sprintf("%s %s: %s.", verb, s.identity(), strings.Join(update.counts, ", "))}
	lines = append(lines, update.describeChanges()...)
	return answer{text: strings.Join(append(lines, update.faults...), "\n"), failed: len(update.faults) > 0}
}

package app

import (
	"context"

	"mcploupe/app/target"
	"mcploupe/core/schema"
)

// SetRoots takes one folder or URI on each line, and tells the server where its revision has a way to.
func (s *Server) SetRoots(lines string) {
	s.Target.Roots = target.Entries(lines)
	s.remember()
	if s.State != Connected {
		return
	}
	s.link.roots.Store(new(s.Target.ListRoots()))
	if s.app.announce("The server gets these roots when it next asks"); !s.Info.Revision.Stateless() {
		s.attempt(func(current *link) error { return current.client.NotifyRootsChanged(current.ctx) }, func() {})
	}
}

func (l *link) listRoots(context.Context) ([]schema.Root, error) { return *l.roots.Load(), nil }

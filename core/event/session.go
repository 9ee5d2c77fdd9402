package event

import (
	"bytes"
	"encoding/json"

	"mcploupe/core/schema"
	"mcploupe/internal/core/dispatch"
)

// Session is one client's conversation with a server. On 2026-07-28, which has
// no sessions, it lasts for one request.
type Session dispatch.Session

func (s *Session) identity() dispatch.Identity { return (*dispatch.Session)(s).Identity() }

// ID returns the session's id.
func (s *Session) ID() string { return s.identity().ID }

// ClientInfo returns the name and version that the client gave.
func (s *Session) ClientInfo() schema.Implementation { return s.identity().ClientInfo }

// Revision returns the revision that is spoken, or "" before the handshake.
func (s *Session) Revision() schema.Revision { return s.identity().Revision }

// Capabilities returns what the client offers, as it wrote it.
func (s *Session) Capabilities() json.RawMessage { return bytes.Clone(s.identity().Capabilities) }

// Key names a value that listeners and handlers share within a session. Declare
// one as a variable: var tenant event.Key[string].
type Key[T any] struct {
	_ byte // gives each key an address of its own
}

// Set stores the session's value.
func (k *Key[T]) Set(session *Session, value T) {
	(*dispatch.Session)(session).Values().Store(k, value)
}

// Get returns the session's value, and whether it has one.
func (k *Key[T]) Get(session *Session) (value T, ok bool) {
	stored, _ := (*dispatch.Session)(session).Values().Load(k)
	value, ok = stored.(T)
	return value, ok
}

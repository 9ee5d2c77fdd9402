package dispatch

import (
	"encoding/json"
	"sync"

	"github.com/google/uuid"

	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// Identity is who a session's client is. Its JSON is the $session of a rule.
type Identity struct {
	ID           string                `json:"id"`
	ClientInfo   schema.Implementation `json:"clientInfo"`
	Revision     schema.Revision       `json:"revision"`
	Capabilities json.RawMessage       `json:"capabilities,omitzero"`
}

// Session is a client's identity, and values that listeners and handlers share.
type Session struct {
	mu       sync.Mutex
	identity Identity
	values   sync.Map
}

// NewSession returns a session.
func NewSession(identity Identity) *Session { return &Session{identity: identity} }

// StatelessSession returns the session that a request of 2026-07-28 carries in its params, or nil.
func StatelessSession(params []byte) *Session {
	meta := rawjson.Members(rawjson.Get(params, "_meta"))
	if !meta.Has(schema.MetaRevision) {
		return nil
	}
	identity := Identity{
		ID:           uuid.NewString(),
		Revision:     schema.Revision(meta.Text(schema.MetaRevision)),
		Capabilities: meta.Get(schema.MetaCapabilities),
	}
	_ = rawjson.Decode(meta.Get(schema.MetaClientInfo), &identity.ClientInfo) // optional
	return NewSession(identity)
}

// Identity returns who the client is.
func (s *Session) Identity() Identity {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.identity
}

// Identify sets the identity, as learned from the handshake.
func (s *Session) Identify(identity Identity) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.identity = identity
}

// Values returns the shared values.
func (s *Session) Values() *sync.Map { return &s.values }

// JSON returns the identity as JSON, or nil for no session.
func (s *Session) JSON() json.RawMessage {
	if s == nil {
		return nil
	}
	return rawjson.MustEncode(s.Identity())
}

package server

import (
	"cmp"
	"time"

	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// CacheScope says who may be given a cached result.
type CacheScope string

// A private result is only for the client that asked; a public one is for any.
const (
	CachePrivate CacheScope = "private"
	CachePublic  CacheScope = "public"
)

type cacheHints struct {
	ttl   time.Duration
	scope CacheScope
}

// WithCacheHints tells clients of 2026-07-28 how long lists, resources and the
// server's description stay fresh. The default is 0 and private, since anything
// may change at any time, and a listener may make it differ between clients.
func WithCacheHints(ttl time.Duration, scope CacheScope) Option {
	return func(s *Server) { s.cache = cacheHints{max(ttl, 0), scope} }
}

// markComplete gives a stateless result its resultType, and cache hints if its method has them.
func (c *Call) markComplete(method string, result rawjson.Object) rawjson.Object {
	result = result.With("resultType", rawjson.Quote("complete"))
	if !cacheable(method) {
		return result
	}
	hints := c.peer.server.cache
	if len(c.answersSoFar()) > 0 {
		hints = cacheHints{} // the result depends on what one user answered
	}
	scope := cmp.Or(hints.scope, CachePrivate)
	result = result.With("ttlMs", rawjson.MustEncode(hints.ttl.Milliseconds()))
	return result.With("cacheScope", rawjson.Quote(string(scope)))
}

func cacheable(method string) bool {
	switch method {
	case schema.MethodDiscover, schema.MethodListTools, schema.MethodListResources,
		schema.MethodListTemplates, schema.MethodListPrompts, schema.MethodReadResource:
		return true
	}
	return false
}

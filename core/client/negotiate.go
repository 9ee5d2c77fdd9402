package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/wire"
)

// probeSilence is how long server/discover goes unanswered before initialize is sent too.
const probeSilence = 3 * time.Second

// callResult is the reply to a request, or its failure.
type callResult struct {
	reply   reply
	failure *Error
}

// detect negotiates the protocol version. It probes with server/discover, and falls
// back to initialize unless the response is one that only a stateless server gives.
func (c *connection) detect(ctx context.Context) *Error {
	settings := &c.client.settings
	if wire.IsSSE(c.wire) {
		return c.handshake(ctx, settings.fallback)
	}
	racing, cancel := context.WithCancel(ctx)
	defer cancel()
	newest := schema.Revisions()[0]
	probe := c.inBackground(racing, probeRequest(newest))
	silence := c.clocks.start(min(probeSilence, settings.connectTimeout/2))
	defer func() { c.clocks.stop(silence) }()
	var handshake <-chan callResult
	var refusal *Error

	for probe != nil || handshake != nil {
		select {
		case <-silence.expired():
			if refusal != nil {
				return refusal
			}
			handshake = c.inBackground(racing, c.initializeRequest(settings.fallback))
		case answer := <-probe:
			if isStateless(answer) {
				initialized := c.wasInitializedToo(handshake)
				if initialized {
					return &Error{Kind: ErrConnection, Summary: "The server is in two protocol versions", Cause: errInitializedToo}
				}
				cancel()
				return c.acceptDiscovery(ctx, newest, answer)
			}
			if isFinal(answer.failure) {
				return answer.failure
			}
			probe = nil
			c.clocks.stop(silence)
			silence = nil
			if handshake == nil && refusal == nil {
				handshake = c.inBackground(racing, c.initializeRequest(settings.fallback))
			}
		case answer := <-handshake:
			if answer.failure == nil {
				cancel()
				return c.acceptHandshake(ctx, answer.reply)
			}
			// A stateless server that was slow to start may answer the two in either order, so wait for the probe.
			handshake = nil
			refusal = answer.failure
			c.clocks.stop(silence)
			silence = c.clocks.start(probeSilence)
		}
	}
	return refusal
}

// errInitializedToo says that a process which was slow to start accepted both server/discover and initialize.
// It may now refuse stateless requests, as the TypeScript SDK does, so it has to be started again.
var errInitializedToo = errors.New("the server also accepted initialize")

// wasInitializedToo waits briefly for a handshake, if one is under way. Over HTTP it would be a session of its own.
func (c *connection) wasInitializedToo(handshake <-chan callResult) bool {
	if handshake == nil || c.wire.HTTP() {
		return false
	}
	select {
	case answer := <-handshake:
		return answer.failure == nil
	case <-time.After(probeSilence):
		return false
	}
}

func (c *connection) inBackground(ctx context.Context, asked request) <-chan callResult {
	answer := make(chan callResult, 1)
	started := c.spawn(func() { answer <- c.resultOf(ctx, asked) })
	if !started {
		answer <- callResult{failure: explain(asked.method, 0, context.Cause(c.ctx))}
	}
	return answer
}

func (c *connection) resultOf(ctx context.Context, asked request) callResult {
	reply, failure := c.roundTrip(ctx, asked)
	return callResult{reply, failure}
}

func isStateless(answer callResult) bool {
	if answer.failure == nil {
		return rawjson.Get(answer.reply.result, "supportedVersions") != nil
	}
	statelessCodes := []int64{schema.CodeHeaderMismatch, schema.CodeMissingCapability, schema.CodeUnsupportedRevision}
	return answer.failure.Code != nil && slices.Contains(statelessCodes, *answer.failure.Code)
}

// isFinal reports whether the probe failed in a way that initialize would too.
func isFinal(failure *Error) bool {
	if failure == nil {
		return false
	}
	if failure.HTTPStatus == http.StatusForbidden {
		// Without a challenge, this may be a firewall that allows only the methods it knows.
		challenges := strings.Join(failure.HTTPHeader.Values("WWW-Authenticate"), ",")
		challenges = strings.ToLower(challenges)
		return strings.Contains(challenges, "bearer") || strings.Contains(challenges, "dpop")
	}
	return failure.Kind == ErrAuthorization || failure.Kind == ErrTimeout || failure.Kind == ErrCancelled ||
		errors.Is(failure, errFraming) ||
		failure.HTTPStatus/100 == 3 || has[*wire.ExitError](failure) || wire.Unreachable(failure)
}

func probeRequest(revision schema.Revision) request {
	return request{method: schema.MethodDiscover, revision: revision, connecting: true}
}

func (c *connection) discover(ctx context.Context, revision schema.Revision) *Error {
	return c.acceptDiscovery(ctx, revision, c.resultOf(ctx, probeRequest(revision)))
}

// acceptDiscovery continues with the newest protocol version that both sides support.
func (c *connection) acceptDiscovery(ctx context.Context, tried schema.Revision, answer callResult) *Error {
	failure := answer.failure
	if failure != nil && (failure.Code == nil || *failure.Code != schema.CodeUnsupportedRevision) {
		return failure
	}
	listed := rawjson.Get(answer.reply.result, "supportedVersions")
	if failure != nil {
		listed = rawjson.Get(failure.Data, "supported")
	}
	chosen := c.choose(listed)
	switch {
	case chosen == "" && failure == nil && rawjson.Kind(listed) != '[':
		return answer.reply.malformed(errors.New("supportedVersions is " + rawjson.Describe(listed) + ", not an array"))
	case chosen == "":
		return c.noCommonRevision(answer, string(listed))
	case !chosen.Stateless():
		return c.handshake(ctx, chosen)
	case failure != nil || chosen != tried:
		answer = c.resultOf(ctx, probeRequest(chosen))
		if answer.failure != nil {
			return answer.failure
		}
	}
	return c.adopt(answer.reply, chosen, rawjson.Get(answer.reply.result, "_meta", schema.MetaServerInfo))
}

func (c *connection) acceptable() []schema.Revision {
	if pinned := c.client.settings.pinned; pinned != "" {
		return []schema.Revision{pinned}
	}
	return schema.Revisions()
}

func (c *connection) choose(listed json.RawMessage) schema.Revision {
	for _, revision := range c.acceptable() {
		for _, name := range rawjson.Elements(listed) {
			if rawjson.Text(name) == string(revision) {
				return revision
			}
		}
	}
	return ""
}

func (c *connection) noCommonRevision(answer callResult, theirs string) *Error {
	failure := answer.failure
	if failure == nil {
		failure = answer.reply.withRecords(&Error{Kind: ErrConnection})
	}
	failure.Summary = "The server uses another protocol version"
	failure.Detail = fmt.Sprintf("The server offers %.200s, and this connection accepts %v.",
		cmp.Or(theirs, "none"), c.acceptable())
	failure.Hint = "Use automatic detection, or choose a protocol version that both sides support."
	return failure
}

func (c *connection) initializeRequest(offered schema.Revision) request {
	info, capabilities := c.client.Declared(offered)
	return request{method: schema.MethodInitialize, connecting: true, params: withoutAbsent(rawjson.Object{
		{Name: "protocolVersion", Value: rawjson.Quote(string(offered))},
		{Name: "capabilities", Value: capabilities},
		{Name: "clientInfo", Value: info},
	})}
}

func (c *connection) handshake(ctx context.Context, offered schema.Revision) *Error {
	answer, failure := c.roundTrip(ctx, c.initializeRequest(offered))
	if failure != nil {
		return failure
	}
	return c.acceptHandshake(ctx, answer)
}

func (c *connection) acceptHandshake(ctx context.Context, answer reply) *Error {
	version := rawjson.Get(answer.result, "protocolVersion")
	if rawjson.Kind(version) != '"' {
		return answer.malformed(errors.New("protocolVersion is " + rawjson.Describe(version) + ", not a string"))
	}
	revision := schema.Revision(rawjson.Text(version))
	if revision.Stateless() || !slices.Contains(c.acceptable(), revision) {
		return c.noCommonRevision(callResult{reply: answer}, string(version)+" by handshake")
	}
	if failure := c.adopt(answer, revision, rawjson.Get(answer.result, "serverInfo")); failure != nil {
		return failure
	}
	return c.notify(ctx, revision, schema.NotifyInitialized, nil)
}

// adopt stores the server's details, and starts a session.
func (c *connection) adopt(answer reply, revision schema.Revision, info json.RawMessage) *Error {
	var result struct {
		Capabilities *schema.ServerCapabilities `json:"capabilities"`
		Instructions string                     `json:"instructions"`
	}
	members := rawjson.Members(answer.result)
	repaired := members.With("capabilities", wire.RepairCapabilities(members.Get("capabilities")))
	if err := rawjson.Decode(repaired.Raw(), &result); err != nil {
		return answer.malformed(err)
	}
	if result.Capabilities == nil {
		return answer.malformed(errors.New("it has no capabilities"))
	}
	server := Server{
		Revision:     revision,
		Instructions: result.Instructions,
		Capabilities: *result.Capabilities,
		SSE:          wire.IsSSE(c.wire),
		Redirect:     c.link.Redirect(),
		Raw:          answer.result,

		ClosesConnections: c.link.ClosesConnections(),
	}
	err := rawjson.Decode(info, &server.Info)
	mayBeMissing := info == nil && revision.Stateless()
	if err != nil && !mayBeMissing {
		c.note(answer.exchange, "The serverInfo is not an object with a name and a version as strings.")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.server = server
	c.session++
	return nil
}

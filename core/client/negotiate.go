package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/wire"
)

// probeSilence is how long server/discover goes unanswered before initialize is sent too.
const probeSilence = 3 * time.Second

type greeting struct {
	reply   reply
	failure *Error
}

// detect finds the server's era: it probes, and falls back to the handshake
// unless the answer is one that only a modern server gives.
func (c *connection) detect(ctx context.Context) *Error {
	settings := &c.client.settings
	if wire.IsSSE(c.wire) {
		return c.handshake(ctx, settings.fallback)
	}
	racing, giveUp := context.WithCancel(ctx)
	defer giveUp()
	newest := schema.Revisions()[0]
	probe := c.inBackground(racing, probeRequest(newest))
	silence := time.After(min(probeSilence, settings.connectTimeout/2))
	var handshake <-chan greeting
	var refusal *Error

	for probe != nil || handshake != nil {
		select {
		case <-silence:
			if refusal != nil {
				return refusal
			}
			handshake = c.inBackground(racing, c.initializeRequest(settings.fallback))
		case answer := <-probe:
			if isModern(answer) {
				giveUp()
				return c.acceptDiscovery(ctx, newest, answer)
			}
			if isFinal(answer.failure) {
				return answer.failure
			}
			if probe, silence = nil, nil; handshake == nil && refusal == nil {
				handshake = c.inBackground(racing, c.initializeRequest(settings.fallback))
			}
		case answer := <-handshake:
			if answer.failure == nil {
				giveUp()
				return c.acceptHandshake(ctx, answer.reply)
			}
			// A modern server that was slow to start may answer the two in either order.
			handshake, refusal, silence = nil, answer.failure, time.After(probeSilence)
		}
	}
	return refusal
}

func (c *connection) inBackground(ctx context.Context, asked request) <-chan greeting {
	answer := make(chan greeting, 1)
	if !c.spawn(func() { answer <- c.greet(ctx, asked) }) {
		answer <- greeting{failure: explain(asked.method, 0, context.Cause(c.ctx))}
	}
	return answer
}

func (c *connection) greet(ctx context.Context, asked request) greeting {
	reply, failure := c.roundTrip(ctx, asked)
	return greeting{reply, failure}
}

func isModern(answer greeting) bool {
	if answer.failure == nil {
		return rawjson.Get(answer.reply.result, "supportedVersions") != nil
	}
	modernCodes := []int64{schema.CodeHeaderMismatch, schema.CodeMissingCapability, schema.CodeUnsupportedRevision}
	return answer.failure.Code != nil && slices.Contains(modernCodes, *answer.failure.Code)
}

// isFinal reports a failure of the probe that a handshake would meet as well.
func isFinal(failure *Error) bool {
	if failure == nil {
		return false
	}
	return failure.Kind == ErrAuthorization || failure.Kind == ErrTimeout || failure.Kind == ErrCancelled ||
		failure.HTTPStatus/100 == 3 || has[*wire.ExitError](failure) || wire.Unreachable(failure)
}

func probeRequest(revision schema.Revision) request {
	return request{method: schema.MethodDiscover, revision: revision, connecting: true}
}

func (c *connection) discover(ctx context.Context, revision schema.Revision) *Error {
	return c.acceptDiscovery(ctx, revision, c.greet(ctx, probeRequest(revision)))
}

// acceptDiscovery goes on with the best revision that a modern server lists.
func (c *connection) acceptDiscovery(ctx context.Context, tried schema.Revision, answer greeting) *Error {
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
		if answer = c.greet(ctx, probeRequest(chosen)); answer.failure != nil {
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
		if slices.ContainsFunc(rawjson.Elements(listed), func(name json.RawMessage) bool { return rawjson.Text(name) == string(revision) }) {
			return revision
		}
	}
	return ""
}

func (c *connection) noCommonRevision(answer greeting, theirs string) *Error {
	failure := answer.failure
	if failure == nil {
		failure = answer.reply.evidenced(&Error{Kind: ErrConnection})
	}
	failure.Summary = "The server speaks another revision of the protocol"
	failure.Detail = fmt.Sprintf("It offers %.200s, and this connection accepts %v.", cmp.Or(theirs, "none"), c.acceptable())
	failure.Hint = "Let the revision be detected, or pin one that both sides have."
	return failure
}

func (c *connection) initializeRequest(offered schema.Revision) request {
	return request{method: schema.MethodInitialize, connecting: true, params: rawjson.Object{
		{Name: "protocolVersion", Value: rawjson.Quote(string(offered))},
		{Name: "capabilities", Value: c.client.capabilities(offered)},
		{Name: "clientInfo", Value: rawjson.MustEncode(c.client.info)},
	}}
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
		return c.noCommonRevision(greeting{reply: answer}, string(version)+" by handshake")
	}
	if failure := c.adopt(answer, revision, rawjson.Get(answer.result, "serverInfo")); failure != nil {
		return failure
	}
	return c.notify(ctx, revision, schema.NotifyInitialized, nil)
}

// adopt takes in what a server says of itself.
func (c *connection) adopt(answer reply, revision schema.Revision, info json.RawMessage) *Error {
	var said struct {
		Capabilities *schema.ServerCapabilities `json:"capabilities"`
		Instructions string                     `json:"instructions"`
	}
	if err := rawjson.Decode(answer.result, &said); err != nil {
		return answer.malformed(err)
	}
	if said.Capabilities == nil {
		return answer.malformed(errors.New("it has no capabilities"))
	}
	server := Server{Revision: revision, Instructions: said.Instructions, Capabilities: *said.Capabilities, SSE: wire.IsSSE(c.wire), Raw: answer.result}
	if rawjson.Decode(info, &server.Info) != nil && (info != nil || !revision.Stateless()) {
		c.note(answer.exchange, "The serverInfo is not an object with a name and a version as strings.")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.server = server
	c.session++
	return nil
}

package check

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/core/template"
	"mcploupe/internal/core/wire"
)

// DefaultPatience is how long Probe waits for one reply, unless told otherwise.
const DefaultPatience = 10 * time.Second

const (
	noSuchMethod = "mcploupe/no-such-method"
	// Probe subscribes to noSuchResource, since unsubscribing from a real resource could end the user's subscription.
	noSuchResource = "mcploupe://check/no-such-resource"
)

// prober makes the requests of one Probe.
type prober struct {
	checker       *Checker
	server        *client.Client
	timeout       time.Duration
	timeoutOption client.CallOption
}

func newProber(checker *Checker, server *client.Client) prober {
	timeout := cmp.Or(checker.Patience, DefaultPatience)
	return prober{checker, server, timeout, client.Timeout(timeout)}
}

// Probe requests everything that a connected server offers, so that the next Read of
// its capture can check the replies. It calls no tool and sets no log level.
func (c *Checker) Probe(ctx context.Context, server *client.Client) {
	if c.failedProbes == nil {
		c.failedProbes = map[int64]bool{}
	}
	p := newProber(c, server)
	about := server.Server()
	if !about.Revision.Stateless() {
		p.send(ctx, schema.MethodPing)
	}
	if about.Capabilities.Tools != nil {
		tools, err := server.ListTools(ctx, p.timeoutOption)
		p.noteFailure(err)
		p.views(ctx, tools)
	}
	var completable []client.Completing
	if about.Capabilities.Prompts != nil {
		completable = p.prompts(ctx)
	}
	if about.Capabilities.Resources != nil {
		completable = append(completable, p.resources(ctx)...)
	}
	if about.HasExtension(schema.ExtensionSkills) {
		p.skills(ctx)
	}
	if about.HasExtension(schema.ExtensionEvents) {
		_, err := server.ListEvents(ctx, p.timeoutOption)
		p.noteFailure(err)
	}
	if about.Capabilities.Completions != nil && len(completable) > 0 {
		_, err := server.Complete(ctx, completable[0], p.timeoutOption)
		p.noteFailure(err)
	}
	subscribes := about.Capabilities.Resources != nil && about.Capabilities.Resources.Subscribe
	if subscribes && !about.Revision.Stateless() {
		p.subscription(ctx)
	}
	// This comes late, since it crashes some servers.
	responded := p.send(ctx, noSuchMethod)
	// Nothing may follow a subscription's stream, which can block a server's only worker even after it is closed.
	if subscribes && about.Revision.Stateless() && responded && !about.ClosesConnections {
		p.subscription(ctx)
	}
}

// send reports whether the server responded, even if with an error.
func (p prober) send(ctx context.Context, method string) (responded bool) {
	_, err := p.server.Send(ctx, method, nil, p.timeoutOption)
	p.noteFailure(err)
	failure, failed := errors.AsType[*client.Error](err)
	return !failed || failure.Code != nil || failure.HTTPStatus != 0
}

func (p prober) subscription(ctx context.Context) {
	p.withMadeUpURI(ctx, p.server.Subscribe)
	if ctx.Err() == nil {
		p.withMadeUpURI(ctx, p.server.Unsubscribe)
	}
}

func (p prober) withMadeUpURI(ctx context.Context, ask func(ctx context.Context, uri string) error) {
	ctx, cancel := p.server.WithTimeout(ctx, p.timeout)
	defer cancel()
	p.noteFailure(ask(ctx, noSuchResource))
}

// prompts gets the first prompt that needs no argument, and returns the arguments of all.
func (p prober) prompts(ctx context.Context) (completable []client.Completing) {
	list, err := p.server.ListPrompts(ctx, p.timeoutOption)
	p.noteFailure(err)
	isRequired := func(argument schema.PromptArgument) bool { return argument.Required }
	got := false
	for _, entry := range list.Entries {
		if entry.Fault != "" {
			continue
		}
		for _, argument := range entry.Value.Arguments {
			completable = append(completable, client.Completing{Prompt: entry.Key, Argument: argument.Name})
		}
		if !got && !slices.ContainsFunc(entry.Value.Arguments, isRequired) {
			_, err := p.server.GetPrompt(ctx, entry.Key, nil, p.timeoutOption)
			p.noteFailure(err)
			got = true
		}
	}
	return completable
}

// resources reads the first resource, and returns the variables of the templates.
func (p prober) resources(ctx context.Context) (completable []client.Completing) {
	list, err := p.server.ListResources(ctx, p.timeoutOption)
	p.noteFailure(err)
	for _, entry := range list.Entries {
		// The protocol lets a server leave an https URL for the client to fetch.
		if entry.Fault == "" && !strings.HasPrefix(entry.Key, "https://") {
			_, err := p.server.ReadResource(ctx, entry.Key, p.timeoutOption)
			p.noteFailure(err)
			break
		}
	}
	templates, err := p.server.ListResourceTemplates(ctx, p.timeoutOption)
	p.noteFailure(err)
	for _, entry := range templates.Entries {
		if parsed, err := template.Parse(entry.Key); err == nil && len(parsed.Names) > 0 {
			completable = append(completable, client.Completing{Template: entry.Key, Argument: parsed.Names[0]})
		}
	}
	return completable
}

// noteFailure tells Read that a failed request was a probe, and therefore valid.
func (p prober) noteFailure(err error) {
	failure, ok := errors.AsType[*client.Error](err)
	if !ok || len(failure.Records) == 0 || failure.Kind == client.ErrCancelled {
		return
	}
	_, tooLarge := errors.AsType[*wire.LimitError](err)
	status, _ := errors.AsType[*wire.StatusError](err)
	retryable := status != nil && (status.SessionExpired() || status.Status == http.StatusTooManyRequests)
	serverFault := failure.Kind == client.ErrTimeout || failure.Kind == client.ErrRequest && !tooLarge && !retryable
	p.checker.failedProbes[failure.Records[0]] = serverFault
}

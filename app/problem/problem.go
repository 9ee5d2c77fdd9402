// Package problem presents a failure to the user: what happened, the evidence and what to try.
package problem

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"runtime"
	"strings"

	"mcploupe/app/target"
	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/core/about"
)

// maxSection is how much of a piece of evidence is shown. The log has all of it.
const maxSection = 16 << 10

// Problem is a failure with its credentials masked.
type Problem struct {
	Kind                client.Kind
	Title, Detail, Hint string
	// Reason is the line of the server's stderr that says why it ended, if there is one.
	Reason string
	// Evidence is shown at once, and Background on request.
	Evidence, Background []Section
	// Exchange is the row of the log to look at, or 0.
	Exchange int64

	// Redirect is the URL that the server redirected to, if any.
	Redirect string
	// Visit lists the URLs that the server wants opened before it will answer.
	Visit []schema.Elicitation
	// NeedsSettings says that the fix is in the connection's options.
	NeedsSettings bool
	// Refused says that authorization failed.
	Refused bool

	server string
}

// Section is a titled piece of text.
type Section struct {
	Title string `json:"title"`
	Text  string `json:"text"`
}

// Input returns a problem with the user's input.
func Input(title string, err error) *Problem {
	return &Problem{Kind: client.ErrInvalidArgument, Title: title, Detail: human.Sentence(err.Error())}
}

// NotSent returns the problem of a call that was cancelled while it waited for its connection.
func NotSent() *Problem {
	return &Problem{Kind: client.ErrCancelled, Title: "Cancelled", Detail: "The request was not sent."}
}

// From explains an error from a connection to server. The store may be nil.
func From(err error, server target.Target, secrets secret.Set, store *capture.Store) *Problem {
	failure, ok := errors.AsType[*client.Error](err)
	if !ok {
		summary := strings.TrimSuffix(human.Sentence(err.Error()), ".")
		failure = &client.Error{Kind: client.ErrInvalidArgument, Summary: summary}
	}
	p := &Problem{
		Kind:       failure.Kind,
		Title:      secrets.Text(failure.Summary),
		Detail:     secrets.Text(failure.Detail),
		Hint:       failure.Hint,
		Evidence:   presentable(evidence(failure), secrets),
		Background: presentable(background(failure, store), secrets),
		Redirect:   redirectURL(failure, server.URL),
		Refused:    errors.Is(err, client.ErrAuthorization),
		server:     server.Transport().String(),
	}
	if reason, hint := readStderr(failure.Stderr); reason != "" {
		p.Reason = secrets.Text(reason)
		p.Hint = cmp.Or(hint, p.Hint)
	}
	p.NeedsSettings = p.Refused || errors.Is(err, client.ErrTimeout) || mentionsOptions.MatchString(p.Hint)
	if len(failure.Records) > 0 {
		p.Exchange = failure.Records[0]
	}
	if failure.Code != nil && *failure.Code == schema.CodeURLElicitation {
		_ = rawjson.Decode(rawjson.Get(failure.Data, "elicitations"), &p.Visit) // the evidence shows the data anyway
	}
	return p
}

// IsUnknownMethod reports whether a request failed because the server does not know its method.
func IsUnknownMethod(err error) bool {
	failure, ok := errors.AsType[*client.Error](err)
	return ok && failure.Code != nil && *failure.Code == client.CodeMethodNotFound
}

// mentionsOptions matches a hint that points to the Options dialog.
var mentionsOptions = regexp.MustCompile(`\b(under|in) Options\b`)

func evidence(failure *client.Error) []Section {
	sections := []Section{
		{"Last lines of stderr", strings.Join(failure.Stderr, "\n")},
		{"Error data", string(rawjson.Indent(failure.Data))},
	}
	if failure.HTTPStatus == 0 {
		return sections
	}
	lines := append([]string{human.Status(failure.HTTPStatus)}, target.HeaderLines(failure.HTTPHeader)...)
	return append(sections, Section{"HTTP response", strings.Join(lines, "\n") + "\n\n" + failure.Body})
}

func background(failure *client.Error, store *capture.Store) (sections []Section) {
	title := "Request"
	for _, seq := range failure.Records {
		if raw := message(store, seq); raw != nil {
			sections = append(sections, Section{title, string(rawjson.Indent(raw))})
		}
		title = "Response"
	}
	return append(sections,
		Section{human.Count(len(failure.Attempts), "attempt"), attempts(failure.Attempts)},
		Section{"Chain of causes", causes(failure)},
	)
}

// presentable drops empty sections, and masks and cuts the others.
func presentable(sections []Section, secrets secret.Set) (kept []Section) {
	for _, section := range sections {
		if text := strings.TrimSpace(section.Text); text != "" {
			kept = append(kept, Section{section.Title, human.Cut(secrets.Text(text), maxSection)})
		}
	}
	return kept
}

func message(store *capture.Store, seq int64) []byte {
	if store == nil {
		return nil
	}
	record, err := store.Record(seq)
	if err != nil || record.Kind != capture.KindMessage {
		return nil
	}
	return record.Raw
}

func attempts(made []client.Attempt) string {
	var text strings.Builder
	for i, attempt := range made {
		fmt.Fprintf(&text, "%d. After %s: %s\n", i+1, human.Duration(attempt.Took), attempt.Err)
	}
	return text.String()
}

func causes(failure *client.Error) string {
	var lines []string
	for cause := failure.Cause; cause != nil; cause = errors.Unwrap(cause) {
		line := cause.Error()
		if inner, ok := cause.(*client.Error); ok {
			line = string(inner.Kind) + ": " + line
		}
		if len(lines) == 0 || lines[len(lines)-1] != line {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// redirectURL returns where an HTTP redirect points, or "" if there is none that the user could follow.
func redirectURL(failure *client.Error, serverURL string) string {
	location := failure.HTTPHeader.Get("Location")
	if failure.HTTPStatus/100 != 3 || location == "" || strings.Contains(location, secret.Mask) {
		return ""
	}
	base, err := url.Parse(serverURL)
	if err != nil {
		return ""
	}
	next, err := base.Parse(location)
	if err != nil || !IsWebURL(next.String()) {
		return ""
	}
	return next.String()
}

// IsWebURL reports whether a text is an http or https URL, the only kinds that may be opened.
func IsWebURL(text string) bool {
	parsed, err := url.Parse(text)
	return err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Host != ""
}

// Sentence is the short form of the failure, for a status line.
func (p *Problem) Sentence() string {
	return strings.TrimSpace(p.Title + ". " + cmp.Or(p.Reason, p.Detail))
}

// Report is the whole problem as text, for a bug report.
func (p *Problem) Report() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s. %s\n\n", p.Title, p.Detail)
	if p.Kind != "" {
		fmt.Fprintf(&text, "Kind: %s\n", p.Kind)
	}
	if p.server != "" {
		fmt.Fprintf(&text, "Server: %s\n", p.server)
	}
	fmt.Fprintf(&text, "Client: %s %s on %s/%s\n", about.Name, about.Version, runtime.GOOS, runtime.GOARCH)
	for _, sections := range [][]Section{p.Evidence, p.Background, {{"What to try", p.Hint}}} {
		for _, section := range sections {
			if section.Text != "" {
				fmt.Fprintf(&text, "\n%s:\n    %s\n", section.Title, strings.ReplaceAll(section.Text, "\n", "\n    "))
			}
		}
	}
	return human.Harmless(text.String())
}

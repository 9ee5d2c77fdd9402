// Package problem lays a failure out for people: what happened, the evidence and what to try.
package problem

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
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
	// Evidence is worth seeing at once, and Background on request.
	Evidence, Background []Section
	// Exchange is the row of the log to look at, or 0.
	Exchange int64

	// Redirect is the address that the server sent us to, if it did.
	Redirect string
	// Visit has what the server wants opened before it will answer.
	Visit []schema.Elicitation
	// NeedsSettings says that the remedy lies in the connection's options.
	NeedsSettings bool
	// Refused says that it is one of authorization.
	Refused bool

	server string
}

// Section is a titled piece of text.
type Section struct {
	Title string `json:"title"`
	Text  string `json:"text"`
}

// Input returns the problem of something that the user gave.
func Input(title string, err error) *Problem {
	return &Problem{Kind: client.ErrInvalidArgument, Title: title, Detail: human.Sentence(err.Error())}
}

// From explains an error from a connection to server. The store may be nil.
func From(err error, server target.Target, secrets secret.Set, store *capture.Store) *Problem {
	failure, ok := errors.AsType[*client.Error](err)
	if !ok {
		failure = &client.Error{Kind: client.ErrInvalidArgument, Summary: strings.TrimSuffix(human.Sentence(err.Error()), ".")}
	}
	p := &Problem{
		Kind: failure.Kind, Title: secrets.Text(failure.Summary), Detail: secrets.Text(failure.Detail), Hint: failure.Hint,
		NeedsSettings: errors.Is(err, client.ErrAuthorization) || errors.Is(err, client.ErrTimeout),
		Refused:       errors.Is(err, client.ErrAuthorization), server: server.Transport().String(),
	}
	if reason, hint := readStderr(failure.Stderr); reason != "" {
		p.Reason, p.Hint = secrets.Text(reason), cmp.Or(hint, p.Hint)
	}
	p.NeedsSettings = p.NeedsSettings || strings.Contains(p.Hint, "under Options")
	add := func(sections *[]Section, title, text string) {
		if text = strings.TrimSpace(text); text != "" {
			*sections = append(*sections, Section{title, human.Cut(secrets.Text(text), maxSection)})
		}
	}
	add(&p.Evidence, "Its last words on stderr", strings.Join(failure.Stderr, "\n"))
	add(&p.Evidence, "The error's data", string(rawjson.Indent(failure.Data)))
	if failure.HTTPStatus != 0 {
		head := append([]string{human.Status(failure.HTTPStatus)}, target.HeaderLines(failure.HTTPHeader)...)
		add(&p.Evidence, "The HTTP response", strings.Join(head, "\n")+"\n\n"+failure.Body)
	}
	if len(failure.Records) > 0 {
		p.Exchange = failure.Records[0]
	}
	for i, seq := range failure.Records {
		if record := message(store, seq); record != nil {
			add(&p.Background, []string{"The request", "The reply"}[min(i, 1)], string(rawjson.Indent(record)))
		}
	}
	add(&p.Background, human.Count(len(failure.Attempts), "attempt"), attempts(failure.Attempts))
	add(&p.Background, "Chain of causes", causes(failure))
	p.findRemedies(failure, server)
	return p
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

func (p *Problem) findRemedies(failure *client.Error, server target.Target) {
	if location := failure.HTTPHeader.Get("Location"); failure.HTTPStatus/100 == 3 && !strings.Contains(location, secret.Mask) {
		if base, err := url.Parse(server.URL); err == nil {
			if next, err := base.Parse(location); err == nil && location != "" && IsWebURL(next.String()) {
				p.Redirect = next.String()
			}
		}
	}
	if failure.Code != nil && *failure.Code == schema.CodeURLElicitation {
		_ = rawjson.Decode(rawjson.Get(failure.Data, "elicitations"), &p.Visit) // the data is shown as it is
	}
}

// IsWebURL reports whether an address is one that may be opened: http or https.
func IsWebURL(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Host != ""
}

// Sentence is the failure as it appears in place.
func (p *Problem) Sentence() string {
	return strings.TrimSpace(p.Title + ". " + cmp.Or(p.Reason, p.Detail))
}

// Report is text fit for a bug report.
func (p *Problem) Report() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s. %s\n\nKind: %s\n", p.Title, p.Detail, p.Kind)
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

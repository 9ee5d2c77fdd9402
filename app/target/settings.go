package target

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"mcploupe/core/client/oauth"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/base/human"
)

// Auto stands for a revision that is to be detected.
const Auto = "auto"

// FormatDuration writes a time as a person would type it.
func FormatDuration(duration time.Duration) string {
	return strconv.FormatFloat(duration.Seconds(), 'f', -1, 64) + "s"
}

// ParseProtocolVersion reads a revision, or Auto.
func ParseProtocolVersion(text string) (schema.Revision, error) {
	if strings.EqualFold(text, Auto) {
		return "", nil
	}
	if revision := schema.Revision(text); revision.Known() {
		return revision, nil
	}
	return "", fmt.Errorf("the revision %q is not %s or one of %v", text, Auto, schema.Revisions())
}

// ParseStyle reads the name of a transport over HTTP, or Auto.
func ParseStyle(text string) (transport.Style, error) {
	switch style := transport.Style(strings.ToLower(text)); style {
	case Auto:
		return "", nil
	case transport.Streamable, transport.SSE:
		return style, nil
	}
	return "", fmt.Errorf("the transport %q is not auto, http or sse", text)
}

// ParseHeaders reads lines of the form "Name: value".
func ParseHeaders(lines []string) (http.Header, error) {
	header := http.Header{}
	for _, line := range lines {
		name, value, ok := strings.Cut(line, ":")
		if !ok {
			// Only its start is repeated, since the rest may be a credential.
			return nil, fmt.Errorf("the header %q is not of the form 'Name: value'", human.Cut(line, 13))
		}
		header.Add(strings.TrimSpace(name), strings.Trim(value, " \t"))
	}
	return header, nil
}

// HeaderLines is the reverse of ParseHeaders.
func HeaderLines(header http.Header) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			lines = append(lines, name+": "+value)
		}
	}
	return lines
}

// Settings are a target's options as the user types them.
type Settings struct {
	// Env and Headers have one entry to a line.
	Env, Dir, Headers                          string
	Revision, Timeout, ConnectTimeout, Retries string
	Style                                      string
	CACert, ClientCert, ClientKey              string
	OAuth                                      oauth.Client
}

// Settings returns the options for editing.
func (t Target) Settings() Settings {
	revision := string(t.Revision)
	if revision == "" {
		revision = Auto
	}
	return Settings{
		Env: strings.Join(t.Env, "\n"), Dir: t.Dir, Headers: strings.Join(HeaderLines(t.Header), "\n"), Revision: revision,
		Timeout: FormatDuration(t.Timeout), ConnectTimeout: FormatDuration(t.ConnectTimeout), Retries: strconv.Itoa(t.Retries),
		Style: cmp.Or(string(t.Style), Auto), CACert: t.CACert, ClientCert: t.ClientCert, ClientKey: t.ClientKey, OAuth: t.OAuth,
	}
}

// WithSettings returns the target with edited options, or names the first that is wrong.
func (t Target) WithSettings(typed Settings) (_ Target, err error) {
	t.Dir, t.Env = strings.TrimSpace(typed.Dir), nil
	t.CACert, t.ClientCert, t.ClientKey, t.OAuth = typed.CACert, typed.ClientCert, typed.ClientKey, typed.OAuth
	for _, text := range []*string{&t.CACert, &t.ClientCert, &t.ClientKey, &t.OAuth.ID, &t.OAuth.Secret, &t.OAuth.KeyFile, &t.OAuth.MetadataURL, &t.OAuth.Scope, &t.OAuth.RedirectURL} {
		*text = strings.TrimSpace(*text)
	}
	if t.Style, err = ParseStyle(typed.Style); err != nil {
		return t, err
	}
	for _, line := range Entries(typed.Env) {
		name, value, ok := strings.Cut(strings.TrimPrefix(line, "export "), "=")
		if name, value = strings.TrimSpace(name), strings.TrimSpace(value); !ok || name == "" {
			return t, fmt.Errorf("the environment line %q is not KEY=VALUE", human.Cut(line, 12))
		}
		if len(value) > 1 && value[0] == value[len(value)-1] && strings.Contains(`"'`, value[:1]) {
			value = value[1 : len(value)-1]
		}
		t.Env = append(t.Env, name+"="+value)
	}
	if t.Header, err = ParseHeaders(Entries(typed.Headers)); err != nil {
		return t, err
	}
	if t.Revision, err = ParseProtocolVersion(typed.Revision); err != nil {
		return t, err
	}
	if t.Timeout, err = human.ParseDuration(typed.Timeout); err != nil {
		return t, fmt.Errorf("the request timeout %w", err)
	}
	if t.ConnectTimeout, err = human.ParseDuration(typed.ConnectTimeout); err != nil {
		return t, fmt.Errorf("the connect timeout %w", err)
	}
	if t.Retries, err = strconv.Atoi(strings.TrimSpace(typed.Retries)); err != nil || t.Retries < 0 {
		return t, fmt.Errorf("the number of retries %q is not a whole number from 0 up", typed.Retries)
	}
	return t, nil
}

// Entries returns the lines that are neither blank nor comments.
func Entries(text string) (lines []string) {
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
			lines = append(lines, line)
		}
	}
	return lines
}

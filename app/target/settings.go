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

// Auto stands for a protocol version or transport that is detected.
const Auto = "auto"

// FormatDuration writes a duration as a person would type it.
func FormatDuration(duration time.Duration) string {
	return strconv.FormatFloat(duration.Seconds(), 'f', -1, 64) + "s"
}

// ParseProtocolVersion reads a protocol version, or Auto.
func ParseProtocolVersion(text string) (schema.Revision, error) {
	if strings.EqualFold(text, Auto) {
		return "", nil
	}
	if revision := schema.Revision(text); revision.Known() {
		return revision, nil
	}
	return "", fmt.Errorf("the protocol version %q is not %s or one of %v", text, Auto, schema.Revisions())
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
			// Quote only its start, since the rest may be a credential.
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
	Env, Dir, Headers string
	// BearerToken is the Authorization header, if that has this scheme. Headers has the others.
	BearerToken                                string
	Revision, Timeout, ConnectTimeout, Retries string
	Style                                      string
	CACert, ClientCert, ClientKey              string
	OAuth                                      oauth.Client
	Profile                                    Profile
}

// Settings returns the options for editing.
func (t Target) Settings() Settings {
	token, header := splitBearer(t.Header)
	return Settings{
		BearerToken:    token,
		Env:            strings.Join(t.Env, "\n"),
		Dir:            t.Dir,
		Profile:        t.Profile,
		Headers:        strings.Join(HeaderLines(header), "\n"),
		Revision:       cmp.Or(string(t.Revision), Auto),
		Timeout:        FormatDuration(t.Timeout),
		ConnectTimeout: FormatDuration(t.ConnectTimeout),
		Retries:        strconv.Itoa(t.Retries),
		Style:          cmp.Or(string(t.Style), Auto),
		CACert:         t.CACert,
		ClientCert:     t.ClientCert,
		ClientKey:      t.ClientKey,
		OAuth:          t.OAuth,
	}
}

// WithSettings returns the target with edited options, or an error for the first that is invalid.
func (t Target) WithSettings(typed Settings) (_ Target, err error) {
	t.Dir = strings.TrimSpace(typed.Dir)
	t.CACert = strings.TrimSpace(typed.CACert)
	t.ClientCert = strings.TrimSpace(typed.ClientCert)
	t.ClientKey = strings.TrimSpace(typed.ClientKey)
	t.OAuth = trimClient(typed.OAuth)
	t.Style, err = ParseStyle(typed.Style)
	if err != nil {
		return t, err
	}
	t.Env, err = parseEnv(Entries(typed.Env))
	if err != nil {
		return t, err
	}
	t.Header, err = ParseHeaders(Entries(typed.Headers))
	if err != nil {
		return t, err
	}
	if err := addBearer(t.Header, typed.BearerToken); err != nil {
		return t, err
	}
	t.Profile, err = typed.Profile.checked()
	if err != nil {
		return t, err
	}
	t.Revision, err = ParseProtocolVersion(typed.Revision)
	if err != nil {
		return t, err
	}
	t.Timeout, err = human.ParseDuration(typed.Timeout)
	if err != nil {
		return t, fmt.Errorf("the request timeout %w", err)
	}
	t.ConnectTimeout, err = human.ParseDuration(typed.ConnectTimeout)
	if err != nil {
		return t, fmt.Errorf("the connect timeout %w", err)
	}
	t.Retries, err = strconv.Atoi(strings.TrimSpace(typed.Retries))
	if err != nil || t.Retries < 0 {
		return t, fmt.Errorf("the number of retries %q is not a whole number from 0 up", typed.Retries)
	}
	return t, nil
}

func trimClient(c oauth.Client) oauth.Client {
	for _, text := range []*string{
		&c.ID, &c.Secret, &c.KeyFile, &c.MetadataURL, &c.Scope, &c.RedirectURL,
		&c.IDPIssuer, &c.IDPClientID, &c.IDPSecret, &c.IDToken,
	} {
		*text = strings.TrimSpace(*text)
	}
	return c
}

// parseEnv reads lines of the form KEY=VALUE. As in a shell, they may have "export" and quotes.
func parseEnv(lines []string) (env []string, err error) {
	for _, line := range lines {
		name, value, ok := strings.Cut(strings.TrimPrefix(line, "export "), "=")
		name = strings.TrimSpace(name)
		value = strings.TrimSpace(value)
		if !ok || name == "" {
			return nil, fmt.Errorf("the environment line %q is not KEY=VALUE", human.Cut(line, 12))
		}
		if len(value) > 1 && value[0] == value[len(value)-1] && strings.Contains(`"'`, value[:1]) {
			value = value[1 : len(value)-1]
		}
		env = append(env, name+"="+value)
	}
	return env, nil
}

// Entries returns the lines that are neither blank nor comments.
func Entries(text string) (lines []string) {
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "#") {
			lines = append(lines, line)
		}
	}
	return lines
}

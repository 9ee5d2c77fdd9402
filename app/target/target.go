// Package target describes a server and how to connect to it, as the user gave it.
package target

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"mcploupe/core/client"
	"mcploupe/core/client/oauth"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/base/secret"
)

// Target has a URL or a Command, or is the local server.
type Target struct {
	// Demo says that it is the local server. Local is the transport to it, once it runs.
	Demo  bool
	Local transport.Transport
	// Listeners is the local server's listeners file, if not the default one.
	Listeners string

	URL    string
	Header http.Header
	// Style is "" to detect it.
	Style transport.Style
	// CACert, ClientCert and ClientKey are PEM files.
	CACert, ClientCert, ClientKey string
	OAuth                         oauth.Client

	Command string
	Args    []string
	Env     []string
	Dir     string
	// Trace says that the command is started with its listeners traced.
	Trace bool

	// Roots are folders or URIs that the server is told it may work in.
	Roots []string
	// Profile is what the client says about itself.
	Profile Profile
	// Revision is "" to detect it.
	Revision       schema.Revision
	Timeout        time.Duration
	ConnectTimeout time.Duration
	Retries        int
	MaxMessage     int

	// Origin is set for a server from a configuration file. Variables are expanded only then.
	Origin *Origin
	// filled are the secret values that Resolve put in.
	filled []string
}

// LocalName is what the local server is called.
const LocalName = "Local server"

// MaxMessageLimit is the most that MaxMessage can be.
const MaxMessageLimit = 128 << 20

// Default returns the default settings, with no server yet.
func Default() Target {
	return Target{
		Timeout: client.DefaultRequestTimeout, ConnectTimeout: client.DefaultConnectTimeout,
		Retries: client.DefaultRetries, MaxMessage: client.DefaultMaxMessage,
	}
}

// Transport returns the transport, without the TLS and OAuth settings that Open adds.
func (t Target) Transport() transport.Transport {
	if t.Local != nil {
		return t.Local
	}
	if t.URL != "" {
		return transport.HTTP{URL: t.URL, Header: t.Header, Style: t.Style, FollowRedirects: true}
	}
	return transport.Stdio{Command: t.Command, Args: t.Args, Env: t.Env, Dir: t.Dir}
}

// TransportName is "stdio", "HTTP", "HTTP+SSE" or "in memory".
func (t Target) TransportName(connected client.Server) string {
	if connected.SSE {
		return "HTTP+SSE"
	}
	if t.Demo {
		return "in memory"
	}
	if t.URL != "" {
		return "HTTP"
	}
	return "stdio"
}

// ClientOptions returns the settings as a client takes them.
func (t Target) ClientOptions() []client.Option {
	return []client.Option{
		client.WithApps(),
		client.WithRevision(t.Revision),
		client.WithProfile(t.Profile.ForClient()),
		client.WithRequestTimeout(t.Timeout),
		client.WithConnectTimeout(t.ConnectTimeout),
		client.WithRetries(t.Retries),
		client.WithMaxMessage(t.MaxMessage),
		client.WithCredentials(t.filled...),
	}
}

// Secrets returns a new set of the credentials.
func (t Target) Secrets() secret.Set { return secret.NewSet(t.Credentials()) }

// Credentials returns the secrets that the server can know, and so might echo.
func (t Target) Credentials() []string {
	masker := secret.Masker{Found: append([]string{t.OAuth.Secret, t.OAuth.IDPSecret, t.OAuth.IDToken}, t.filled...)}
	masker.URL(t.URL)
	masker.Header(t.Header)
	masker.Words(t.Args)
	masker.Words(t.Env)
	masker.JSON([]byte(t.Profile.Meta), secret.ToolArguments)
	if t.Command != "" {
		masker.Words(os.Environ())
	}
	if address, err := url.Parse(t.URL); err == nil && address.User != nil {
		password, _ := address.User.Password()
		basicAuth := base64.StdEncoding.EncodeToString([]byte(address.User.Username() + ":" + password))
		masker.Found = append(masker.Found, basicAuth)
	}
	return slices.DeleteFunc(masker.Found, isReference)
}

// launchers are the words of a command line that do not identify the server.
var launchers = []string{
	"npx", "node", "bun", "bunx", "deno", "pnpm", "dlx", "tsx", "uv", "uvx", "python", "python3",
	"go", "run", "docker", "java", "dotnet", "sh", "bash", "env",
}

// Name returns a short name, for use until the server has given its own.
func (t Target) Name() string {
	if t.Demo {
		return LocalName
	}
	if address, err := url.Parse(t.URL); err == nil && address.Host != "" {
		return address.Host
	}
	for _, word := range append([]string{t.Command}, t.Masked().Args...) {
		name := path.Base(strings.ReplaceAll(word, `\`, "/"))
		if !slices.Contains(launchers, name) && !strings.HasPrefix(word, "-") && name != "." {
			return name
		}
	}
	return path.Base(t.Command)
}

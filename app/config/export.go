package config

import (
	"cmp"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"mcploupe/app/target"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/base/rawjson"
)

// exportedEntry is an entry as clients write it. Each client uses some of the fields.
type exportedEntry struct {
	Demo      bool              `json:"demo,omitzero" toml:"-"`
	Listeners string            `json:"listeners,omitzero" toml:"-"`
	Type      string            `json:"type,omitzero" toml:"-"`
	Transport string            `json:"transport,omitzero" toml:"-"`
	Command   string            `json:"command,omitzero" toml:"command,omitempty"`
	Args      []string          `json:"args,omitzero" toml:"args,omitempty"`
	Env       map[string]string `json:"env,omitempty" toml:"env,omitempty"`
	EnvFile   string            `json:"envFile,omitzero" toml:"-"`
	Dir       string            `json:"cwd,omitzero" toml:"cwd,omitempty"`
	URL       string            `json:"url,omitzero" toml:"url,omitempty"`
	HTTPURL   string            `json:"httpUrl,omitzero" toml:"-"`
	ServerURL string            `json:"serverUrl,omitzero" toml:"-"`
	Headers   map[string]string `json:"headers,omitempty" toml:"http_headers,omitempty"`
	Timeout   float64           `json:"timeout,omitzero" toml:"-"`

	ToolTimeout    float64           `json:"toolTimeoutSec,omitzero" toml:"tool_timeout_sec,omitzero"`
	StartupTimeout float64           `json:"startupTimeoutSec,omitzero" toml:"startup_timeout_sec,omitzero"`
	EnvVars        []string          `json:"-" toml:"env_vars,omitempty"`
	BearerVariable string            `json:"-" toml:"bearer_token_env_var,omitempty"`
	EnvHeaders     map[string]string `json:"-" toml:"env_http_headers,omitempty"`

	Revision   schema.Revision `json:"protocolVersion,omitzero" toml:"-"`
	Roots      []string        `json:"roots,omitempty" toml:"-"`
	CACert     string          `json:"caCert,omitzero" toml:"-"`
	ClientCert string          `json:"clientCert,omitzero" toml:"-"`
	ClientKey  string          `json:"clientKey,omitzero" toml:"-"`
	OAuth      oauthEntry      `json:"oauth,omitzero" toml:"-"`
}

type oauthEntry struct {
	ID          string `json:"clientId,omitzero"`
	Secret      string `json:"clientSecret,omitzero"`
	KeyFile     string `json:"keyFile,omitzero"`
	MetadataURL string `json:"metadataUrl,omitzero"`
	Scope       string `json:"scope,omitzero"`
	RedirectURL string `json:"redirectUri,omitzero"`
	Machine     bool   `json:"machine,omitzero"`
	DPoP        bool   `json:"dpop,omitzero"`
	IDPIssuer   string `json:"idpIssuer,omitzero"`
	IDPClientID string `json:"idpClientId,omitzero"`
	IDPSecret   string `json:"idpClientSecret,omitzero"`
	IDToken     string `json:"idToken,omitzero"`
}

// commonEntry fills in the fields that all clients support.
func commonEntry(t target.Target) exportedEntry {
	entry := exportedEntry{Env: map[string]string{}, Headers: map[string]string{}}
	if t.URL != "" {
		entry.URL = t.URL
		for name, values := range t.Header {
			entry.Headers[name] = strings.Join(values, ", ")
		}
	} else if !t.Demo {
		entry.Command = t.Command
		entry.Args = append(entry.Args, t.Args...) // nil if there are none
		entry.Dir = t.Dir
		for _, pair := range t.Env {
			key, value, _ := strings.Cut(pair, "=")
			entry.Env[key] = value
		}
	}
	return entry
}

// timeouts returns the target's timeouts in seconds, with 0 for a default value.
func timeouts(t target.Target) (request, connect float64) {
	if t.Timeout != target.Default().Timeout {
		request = t.Timeout.Seconds()
	}
	if t.ConnectTimeout != target.Default().ConnectTimeout {
		connect = t.ConnectTimeout.Seconds()
	}
	return request, connect
}

// EntryJSON is the reverse of ParseEntry, with a reference for each literal credential.
func EntryJSON(t target.Target) rawjson.Value {
	t = t.Portable(func(_ target.Variable, text string) string { return text })
	entry := commonEntry(t)
	entry.Demo = t.Demo
	entry.Listeners = t.Listeners
	entry.EnvFile = t.Origin.EnvFile
	entry.Revision = t.Revision
	entry.Roots = t.Roots
	entry.ToolTimeout, entry.StartupTimeout = timeouts(t)
	if t.URL != "" {
		entry.Type = string(t.Style)
		entry.CACert = t.CACert
		entry.ClientCert = t.ClientCert
		entry.ClientKey = t.ClientKey
		entry.OAuth = oauthEntry(t.OAuth)
	}
	return rawjson.MustEncode(entry)
}

// Clients returns the clients for which Export can write.
func Clients() []string {
	return []string{claudeDesktop, claudeCode, cursor, vsCode, windsurf, devinDesktop, zed, cline, geminiCLI, codex}
}

// notInServerName matches what Codex and Claude Code refuse in a server's name.
var notInServerName = regexp.MustCompile(`[^\w-]+`)

func plainName(name string) string {
	return cmp.Or(strings.Trim(notInServerName.ReplaceAllString(name, "-"), "-"), "server")
}

// Export returns a whole configuration for a client, with a reference for each credential.
func Export(client, name string, t target.Target) string {
	if t.Demo {
		t.Demo = false
		t.URL = ""
		t.Command = "mcploupe"
		t.Args = []string{"serve"}
		if t.Listeners != "" {
			t.Args = append(t.Args, "--listeners", t.Listeners)
		}
	}
	references := referenceWriter{client: client}
	t = t.Portable(references.reference)
	entry := commonEntry(t)
	entry.Dir = absoluteFolder(entry.Dir)
	if entry.Dir != "" && !slices.Contains(readsCwd, client) {
		entry = startedInFolder(entry, runtime.GOOS)
	}
	root := "mcpServers"
	timeout, connectTimeout := timeouts(t)
	kind := "stdio"
	if t.URL != "" {
		kind = string(cmp.Or(t.Style, transport.Streamable))
	}
	switch client {
	case claudeDesktop:
		if t.URL != "" { // Claude Desktop's file supports only commands
			entry = throughMCPRemote(entry, t.Style)
		}
	case claudeCode:
		name = plainName(name)
		entry.Type = kind
	case cursor:
		entry.EnvFile = t.Origin.EnvFile
	case vsCode:
		root = "servers"
		entry.Type = kind
		entry.EnvFile = t.Origin.EnvFile
	case windsurf:
		entry.URL = ""
		entry.ServerURL = t.URL
	case devinDesktop:
		if t.URL != "" {
			entry.Transport = kind
		}
	case zed:
		root = "context_servers"
		if t.URL == "" && entry.Args == nil {
			entry.Args = []string{}
		}
	case cline:
		entry.Type = strings.Replace(kind, "http", "streamableHttp", 1)
		entry.Timeout = timeout
	case geminiCLI:
		entry.Timeout = 1000 * timeout
		if kind == "http" {
			entry.URL = ""
			entry.HTTPURL = t.URL
		}
	case codex:
		if kind == "sse" { // Codex has only Streamable HTTP
			entry = throughMCPRemote(entry, t.Style)
		}
		entry.ToolTimeout = timeout
		entry.StartupTimeout = connectTimeout
		return forCodex(plainName(name), entry)
	}
	var document rawjson.Object
	if len(references.inputs) > 0 {
		document = document.With("inputs", rawjson.MustEncode(references.inputs))
	}
	return string(rawjson.Indent(rawjson.Set(document.Raw(), rawjson.MustEncode(entry), root, name))) + "\n"
}

var wholeReference = regexp.MustCompile(`^(Bearer )?\$\{(\w+)\}$`)

// forCodex moves references to the keys that Codex has for them, since it expands none.
func forCodex(name string, entry exportedEntry) string {
	for _, key := range slices.Sorted(maps.Keys(entry.Env)) {
		if entry.Env[key] == "${"+key+"}" {
			entry.EnvVars = append(entry.EnvVars, key)
			delete(entry.Env, key)
		}
	}
	entry.EnvHeaders = map[string]string{}
	for header, value := range entry.Headers {
		switch parts := wholeReference.FindStringSubmatch(value); {
		case parts != nil && parts[1] == "":
			entry.EnvHeaders[header] = parts[2]
		case parts != nil && strings.EqualFold(header, "Authorization"):
			entry.BearerVariable = parts[2]
		default:
			continue
		}
		delete(entry.Headers, header)
	}
	var text strings.Builder
	encoder := toml.NewEncoder(&text)
	encoder.Indent = ""
	_ = encoder.Encode(map[string]map[string]exportedEntry{"mcp_servers": {name: entry}}) // these types cannot fail
	// Without the empty table, the text can be added to a file that has servers.
	return strings.TrimPrefix(text.String(), "[mcp_servers]\n")
}

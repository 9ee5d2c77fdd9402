package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"mcploupe/app/target"
	"mcploupe/core/client/oauth"
	"mcploupe/core/transport"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
)

// source is what the entries of a file have in common.
type source struct {
	client string
	origin target.Origin
}

func (s source) target(name string) target.Target {
	origin := s.origin
	origin.Name = name
	server := target.Default()
	server.Origin = &origin
	return server
}

var (
	urlKeys = []string{"url", "httpUrl", "serverUrl"}
	// bareVariable is Gemini CLI's $NAME.
	bareVariable = regexp.MustCompile(`\$([A-Za-z_]\w*)`)
)

func (s source) entry(name string, raw rawjson.Value) Entry {
	if s.client == geminiCLI {
		raw = bareVariable.ReplaceAll(raw, []byte(`$${$1}`))
	}
	entry := fieldsOf(raw)
	server := s.target(name)
	entry.expect("the entry", raw, "{", "an object")
	// Some clients nest the settings under transport, and older versions of Zed under command.
	for _, key := range []string{"transport", "command"} {
		if nested := entry.object(key); nested.Object != nil {
			isWrapper := func(member rawjson.Member) bool { return fold(member.Name) == key }
			entry.Object = slices.Concat(slices.DeleteFunc(entry.Object, isWrapper), nested.Object)
		}
	}
	kind := entry.text("type", "transport", "transportType")
	hasURL := strings.TrimSpace(entry.text(urlKeys...)) != ""
	switch command := entry.text("command", "path"); {
	case entry.is("demo"):
		server.Demo = true
		server.Listeners = entry.text("listeners")
	case command != "" && (kind == "" || fold(kind) == "stdio" || fold(kind) == "local"):
		server.Command = command
		readCommand(entry, &server)
	case fold(kind) == "stdio":
		entry.fail(errors.New("the type is stdio, but the command is missing"))
	case hasURL:
		readRemote(entry, kind, &server)
	case kind != "":
		entry.fail(fmt.Errorf("the type is %q, but the url is missing", kind))
	default:
		entry.fail(errors.New("the entry needs a command or a url"))
	}
	s.readSettings(entry, &server)
	disabled := entry.is("disabled") || strings.EqualFold(entry.text("enabled"), "false")
	return Entry{Name: name, Target: server, Disabled: disabled, Err: *entry.err}
}

func readCommand(entry fields, server *target.Target) {
	server.Args = entry.list("args")
	server.Dir = entry.text("cwd")
	entry.pairs("env", func(key, value string) { server.Env = append(server.Env, key+"="+value) })
	// Codex lists the variables to pass on. We pass on all, so only credentials need an entry, to be masked.
	for _, passed := range rawjson.Elements(entry.get("env_vars")) {
		name := cmp.Or(rawjson.Text(passed), rawjson.Members(passed).Text("name"))
		if secret.IsName(name) && !entry.object("env").Has(name) {
			server.Env = append(server.Env, name+"=${"+name+"}")
		}
	}
}

func readRemote(entry fields, kind string, server *target.Target) {
	server.URL = strings.TrimSpace(entry.text(urlKeys...))
	if address, ok := target.AsURL(server.URL); ok {
		server.URL = address
	} else if !strings.HasPrefix(server.URL, "${") {
		entry.fail(errors.New("the url must start with http:// or https://"))
	}
	if entry.get("httpUrl") != nil && kind == "" {
		kind = "http"
	}
	server.Style = styleOf(entry, kind)
	server.Header = http.Header{}
	// Names are kept as they are written.
	add := func(name, value string) { server.Header[name] = append(server.Header[name], value) }
	entry.pairs("headers", add)
	entry.pairs("http_headers", add)
	entry.pairs("env_http_headers", func(name, variable string) { add(name, "${"+variable+"}") })
	if variable := entry.text("bearer_token_env_var"); variable != "" {
		add("Authorization", "Bearer ${"+variable+"}")
	}
	server.CACert = entry.text("caCert")
	server.ClientCert = entry.text("clientCert")
	server.ClientKey = entry.text("clientKey")
	readOAuth(entry, server)
}

func readOAuth(entry fields, server *target.Target) {
	client := entry.object("oauth", "auth")
	server.OAuth = oauth.Client{
		ID:          client.text("clientId"),
		Secret:      client.text("clientSecret"),
		KeyFile:     client.text("keyFile"),
		MetadataURL: client.text("metadataUrl"),
		Scope:       cmp.Or(rawjson.Text(client.get("scopes", "scope")), rawjson.Text(entry.get("scopes"))),
		RedirectURL: client.text("redirectUri"),
		Machine:     client.is("machine"),
	}
	for _, holder := range []fields{client, entry} {
		if rawjson.Kind(holder.get("scopes")) == '[' {
			server.OAuth.Scope = strings.Join(holder.list("scopes"), " ")
		}
	}
}

func styleOf(entry fields, kind string) transport.Style {
	switch fold(kind) {
	case "http", "streamablehttp", "streamable":
		return transport.Streamable
	case "sse":
		return transport.SSE
	case "", target.Auto, "remote":
	default:
		entry.fail(fmt.Errorf("the type must be stdio, http or sse, not %q", kind))
	}
	return ""
}

func (s source) readSettings(entry fields, server *target.Target) {
	server.Origin.EnvFile = entry.text("envFile")
	server.Roots = entry.list("roots")
	revision, err := target.ParseProtocolVersion(cmp.Or(entry.text("protocolVersion"), target.Auto))
	entry.fail(err)
	server.Revision = revision

	// Clients disagree on the unit of timeout. Assume that it is at least a second.
	unit := "s"
	if number, _ := strconv.ParseFloat(entry.text("timeout"), 64); number >= 1000 && s.client != cline {
		unit = "ms"
	}
	for _, setting := range []struct {
		key, unit string
		value     *time.Duration
	}{
		{"timeout", unit, &server.Timeout}, {"tool_timeout_sec", "s", &server.Timeout},
		{"startup_timeout_ms", "ms", &server.ConnectTimeout}, {"startup_timeout_sec", "s", &server.ConnectTimeout},
	} {
		text := entry.text(setting.key)
		if text == "" || text == "0" {
			continue
		}
		if _, err := strconv.ParseFloat(text, 64); err == nil && setting.unit == "ms" {
			text += "ms"
		}
		*setting.value, err = human.ParseDuration(text)
		if err != nil {
			entry.fail(fmt.Errorf("%s: %w", setting.key, err))
		}
	}
}

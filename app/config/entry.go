package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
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

// warn notes a part of an entry that is passed over.
func warn(server *target.Target, warning string) {
	server.Origin.Warnings = append(server.Origin.Warnings, warning)
}

// markOptional notes a setting that is left out while its variable has no value.
func markOptional(server *target.Target, place target.Place, name, variable string) {
	server.Origin.Optional = append(server.Origin.Optional, target.Optional{Variable: variable, Place: place, Name: name})
}

var (
	urlKeys = []string{"url", "httpUrl", "serverUrl"}
	// bareVariable is Gemini CLI's $NAME.
	bareVariable = regexp.MustCompile(`\$([A-Za-z_]\w*)`)
)

func (s source) entry(name string, raw rawjson.Value) Entry {
	server := s.target(name)
	switch s.client {
	case geminiCLI:
		raw = bareVariable.ReplaceAll(raw, []byte(`$${$1}`))
	case openCode:
		raw = openCodeVariable.ReplaceAll(raw, []byte(`$${env:$1}`))
		if openCodeFile.Match(raw) {
			warn(&server, "{file:…} is not read, and is passed as written. Give that value with --header or --env")
		}
	}
	entry := fieldsOf(raw)
	entry.expect("the entry", raw, "{", "an object")
	if s.client == goose {
		entry = fromGoose(entry)
	}
	// Some clients nest the settings under transport, and older versions of Zed under command.
	for _, key := range []string{"transport", "command"} {
		if nested := entry.object(key); nested.Object != nil {
			isWrapper := func(member rawjson.Member) bool { return fold(member.Name) == key }
			entry.Object = slices.Concat(slices.DeleteFunc(entry.Object, isWrapper), nested.Object)
		}
	}
	kind := entry.text("type", "transport", "transportType")
	hasURL := strings.TrimSpace(entry.text(urlKeys...)) != ""
	switch words := commandWords(entry); {
	case entry.is("demo"):
		server.Demo = true
		server.Listeners = entry.text("listeners")
	case words[0] != "" && (kind == "" || fold(kind) == "stdio" || fold(kind) == "local"):
		readCommand(entry, words, &server)
	case fold(kind) == "stdio" || fold(kind) == "local":
		entry.fail(fmt.Errorf("the type is %s, but the command is missing", fold(kind)))
	case hasURL:
		readRemote(entry, kind, &server)
		s.readCallbackPort(entry, &server)
	case entry.get("settings") != nil || entry.text("source") == "extension":
		entry.fail(ErrInExtension)
	case kind != "":
		entry.fail(fmt.Errorf("the type is %q, but the url is missing", kind))
	default:
		entry.fail(errors.New("the entry needs a command or a url"))
	}
	s.readSettings(entry, &server)
	disabled := entry.is("disabled") || slices.Contains([]string{"false", "no", "off"}, fold(entry.text("enabled")))
	return Entry{Name: name, Target: server, Disabled: disabled, Err: *entry.err}
}

// commandWords returns at least one word. opencode writes the command and its arguments as one array.
func commandWords(entry fields) []string {
	if len(rawjson.Elements(entry.get("command"))) > 0 {
		return entry.list("command")
	}
	return []string{entry.text("command", "path")}
}

func readCommand(entry fields, words []string, server *target.Target) {
	server.Command = words[0]
	server.Args = slices.Concat(words[1:], entry.list("args"))
	server.Dir = entry.text("cwd")
	isSet := map[string]bool{}
	for _, key := range []string{"env", "environment"} {
		entry.pairs(key, func(name, value string) {
			isSet[name] = true
			server.Env = append(server.Env, name+"="+value)
		})
	}
	// Codex lists the variables to pass on. We pass on all, so only credentials need an entry, to be masked.
	for _, passed := range rawjson.Elements(entry.get("env_vars")) {
		name := cmp.Or(rawjson.Text(passed), rawjson.Members(passed).Text("name"))
		if secret.IsName(name) && !isSet[name] {
			server.Env = append(server.Env, name+"=${"+name+"}")
			markOptional(server, target.InEnv, name, name)
		}
	}
	// Cursor's install links write the whole line as the command.
	if len(server.Args) == 0 && strings.ContainsAny(server.Command, " \t") && !commandIsFile(*server) {
		split, err := server.WithLine(server.Command)
		entry.fail(err)
		*server = split
	}
}

// commandIsFile reports whether the command, with any spaces in it, is the path of a file.
func commandIsFile(server target.Target) bool {
	// With a variable missing, the command is looked for as it is written.
	resolved, _ := target.Target{Command: server.Command, Dir: server.Dir, Origin: server.Origin}.Resolve(nil)
	path := resolved.Command
	if !filepath.IsAbs(path) {
		path = filepath.Join(resolved.Dir, path)
	}
	_, statErr := os.Stat(path)
	_, lookErr := exec.LookPath(resolved.Command) // on Windows this tries .exe and .cmd too
	return statErr == nil || lookErr == nil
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
	entry.pairs("env_http_headers", func(name, variable string) {
		add(name, "${"+variable+"}")
		markOptional(server, target.InHeader, name, variable)
	})
	if entry.get("headersHelper") != nil {
		warn(server, "headersHelper is not run, so its headers are not sent. "+
			"Give them with --header, or under Options in the window")
	}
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
		DPoP:        client.is("dpop"),
		IDPIssuer:   client.text("idpIssuer"),
		IDPClientID: client.text("idpClientId"),
		IDPSecret:   client.text("idpClientSecret"),
		IDToken:     client.text("idToken"),
	}
	for _, holder := range []fields{client, entry} {
		if rawjson.Kind(holder.get("scopes")) == '[' {
			server.OAuth.Scope = strings.Join(holder.list("scopes"), " ")
		}
	}
}

// readCallbackPort spells the redirect URI as the entry's client does, since that is what was registered.
func (s source) readCallbackPort(entry fields, server *target.Target) {
	text := entry.object("oauth").text("callbackPort")
	if text == "" || server.OAuth.RedirectURL != "" {
		return
	}
	port, _ := strconv.ParseFloat(text, 64)
	if port < 1 || port != float64(uint16(port)) {
		entry.fail(fmt.Errorf("callbackPort must be a port from 1 to 65535, not %q", text))
		return
	}
	format := "http://localhost:%d/callback"
	if s.client == openCode {
		format = "http://127.0.0.1:%d/mcp/oauth/callback"
	}
	server.OAuth.RedirectURL = fmt.Sprintf(format, int(port))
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

	// Clients disagree on the unit of timeout. Where it is not known, assume at least a second.
	unit := "s"
	number, _ := strconv.ParseFloat(entry.text("timeout"), 64)
	if s.client == openCode || number >= 1000 && s.client != cline && s.client != goose {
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

package target

import (
	"runtime"
	"slices"
	"strings"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// OwnParams returns a request's params without those that the client adds automatically.
func OwnParams(params rawjson.Value) rawjson.Value {
	object := rawjson.Members(params).With("inputResponses", nil).With("requestState", nil)
	meta := rawjson.Members(object.Get("_meta"))
	automatic := []string{
		schema.MetaProgressToken, schema.MetaRevision, schema.MetaClientInfo, schema.MetaCapabilities, schema.MetaLogLevel,
	}
	for _, key := range automatic {
		meta = meta.With(key, nil)
	}
	object = object.With("_meta", meta.Raw())
	if len(meta) == 0 {
		object = object.With("_meta", nil)
	}
	if len(object) == 0 {
		return nil
	}
	return object.Raw()
}

// CommandLine returns the mcploupe command that makes a request, with credentials masked.
func (t Target) CommandLine(request jsonrpc.Message) string {
	own := OwnParams(request.Params)
	params := rawjson.Members(own)
	name := params.Text("name")
	uri := params.Text("uri")
	// The short commands take no other params, and would read a leading - as a flag.
	onlyArguments := len(params) == 2 && params.Has("arguments") && !strings.HasPrefix(name, "-")
	onlyURI := len(params) == 1 && !strings.HasPrefix(uri, "-")
	words := []string{"send", request.Method}
	switch {
	case request.Method == schema.MethodCallTool && onlyArguments:
		words = []string{"call", name, "--args", string(params.Get("arguments"))}
	case request.Method == schema.MethodGetPrompt && onlyArguments:
		words = []string{"prompt", name, "--args", string(params.Get("arguments"))}
	case request.Method == schema.MethodReadResource && onlyURI:
		words = []string{"read", uri}
	case own != nil:
		words = append(words, "--params", string(own))
	}
	return t.CommandFor(words...)
}

// CommandName is the program of a copied command. On Windows, mcploupe has no console to print to.
func CommandName() string {
	if runtime.GOOS == "windows" {
		return "mcploupe-cli"
	}
	return "mcploupe"
}

// CommandFor returns the mcploupe command that has these arguments and the target, with credentials masked.
func (t Target) CommandFor(arguments ...string) string {
	words := append([]string{CommandName()}, arguments...)
	if t.Revision != "" {
		words = append(words, "--protocol", string(t.Revision))
	}
	words = append(words, t.Masked().Profile.words()...)
	if t.Timeout != Default().Timeout {
		words = append(words, "--timeout", FormatDuration(t.Timeout))
	}
	if t.ConnectTimeout != Default().ConnectTimeout {
		words = append(words, "--init-timeout", FormatDuration(t.ConnectTimeout))
	}
	return t.Secrets().Text(human.CommandLine(append(words, t.Masked().words()...)...))
}

// words returns the command-line arguments that name the target.
func (t Target) words() (words []string) {
	for _, root := range t.Roots {
		words = append(words, "--root", root)
	}
	if t.Demo {
		return append(words, "--demo")
	}
	if t.URL != "" {
		for _, line := range HeaderLines(t.Header) {
			words = append(words, "--header", line)
		}
		for _, flag := range [][2]string{
			{"--transport", string(t.Style)},
			{"--ca-cert", t.CACert},
			{"--client-cert", t.ClientCert},
			{"--client-key", t.ClientKey},
			{"--client-id", t.OAuth.ID},
			{"--client-secret", t.OAuth.Secret},
			{"--client-key-file", t.OAuth.KeyFile},
			{"--scope", t.OAuth.Scope},
			{"--idp-issuer", t.OAuth.IDPIssuer},
			{"--idp-client-id", t.OAuth.IDPClientID},
			{"--idp-client-secret", t.OAuth.IDPSecret},
			{"--id-token", t.OAuth.IDToken},
		} {
			if flag[1] != "" {
				words = append(words, flag[:]...)
			}
		}
		if t.OAuth.DPoP {
			words = append(words, "--dpop")
		}
		if t.OAuth.Machine {
			words = append(words, "--client-credentials")
		}
		return append(words, t.URL)
	}
	for _, pair := range t.Env {
		words = append(words, "--env", pair)
	}
	if t.Trace {
		words = append(words, "--trace")
	}
	if t.Dir != "" {
		words = append(words, "--cwd", t.Dir)
	}
	return append(append(words, "--", t.Command), t.Args...)
}

// Curl returns the curl command for a recorded HTTP request.
func Curl(request capture.HTTP, body []byte) string {
	words := []string{"curl", "-N", "-X", request.Method}
	for _, line := range HeaderLines(request.Header) {
		words = append(words, "-H", line)
	}
	if len(body) > 0 {
		words = append(words, "--data-raw", string(body))
	}
	return human.CommandLine(append(words, "--url", request.URL)...)
}

// BehindTap returns a target that starts program as a tap on stdio, which forwards to t.
func (t Target) BehindTap(program string) Target {
	t.Roots = nil // the client supplies the roots
	return t.behind(program, "tap")
}

// BehindDebugger returns the target that runs this one under `mcploupe mcp`.
func (t Target) BehindDebugger(program string) Target { return t.behind(program, "mcp") }

func (t Target) behind(program, command string) Target {
	tap := Default()
	tap.Command = program
	tap.Env = slices.Clone(t.Env)
	tap.Origin = t.Origin
	t.Env = nil // the server inherits our environment
	tap.Args = append([]string{command}, t.words()...)
	return tap
}

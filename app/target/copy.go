package target

import (
	"slices"
	"strings"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// OwnParams returns a request's params without what the client adds to each by itself.
func OwnParams(params rawjson.Value) rawjson.Value {
	object := rawjson.Members(params).With("inputResponses", nil).With("requestState", nil)
	meta := rawjson.Members(object.Get("_meta"))
	for _, key := range []string{schema.MetaProgressToken, schema.MetaRevision, schema.MetaClientInfo, schema.MetaCapabilities, schema.MetaLogLevel} {
		meta = meta.With(key, nil)
	}
	if object = object.With("_meta", meta.Raw()); len(meta) == 0 {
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
	words := []string{"mcploupe", "send", request.Method}
	switch {
	case request.Method == schema.MethodCallTool && len(params) == 2 && params.Has("arguments") && !strings.HasPrefix(params.Text("name"), "-"):
		words = []string{"mcploupe", "call", params.Text("name"), "--args", string(params.Get("arguments"))}
	case request.Method == schema.MethodGetPrompt && len(params) == 2 && params.Has("arguments") && !strings.HasPrefix(params.Text("name"), "-"):
		words = []string{"mcploupe", "prompt", params.Text("name"), "--args", string(params.Get("arguments"))}
	case request.Method == schema.MethodReadResource && len(params) == 1 && !strings.HasPrefix(params.Text("uri"), "-"):
		words = []string{"mcploupe", "read", params.Text("uri")}
	case own != nil:
		words = append(words, "--params", string(own))
	}
	if t.Revision != "" {
		words = append(words, "--protocol", string(t.Revision))
	}
	if t.Timeout != Default().Timeout {
		words = append(words, "--timeout", FormatDuration(t.Timeout))
	}
	if t.ConnectTimeout != Default().ConnectTimeout {
		words = append(words, "--init-timeout", FormatDuration(t.ConnectTimeout))
	}
	return t.Secrets().Text(human.CommandLine(append(words, t.Masked().words()...)...))
}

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
			{"--transport", string(t.Style)}, {"--ca-cert", t.CACert}, {"--client-cert", t.ClientCert}, {"--client-key", t.ClientKey},
			{"--client-id", t.OAuth.ID}, {"--client-secret", t.OAuth.Secret}, {"--client-key-file", t.OAuth.KeyFile}, {"--scope", t.OAuth.Scope},
		} {
			if flag[1] != "" {
				words = append(words, flag[:]...)
			}
		}
		if t.OAuth.Machine {
			words = append(words, "--client-credentials")
		}
		return append(words, t.URL)
	}
	for _, pair := range t.Env {
		words = append(words, "--env", pair)
	}
	if t.Dir != "" {
		words = append(words, "--cwd", t.Dir)
	}
	return append(append(words, "--", t.Command), t.Args...)
}

// Curl returns the curl command for a recorded HTTP request.
func Curl(head capture.HTTP, body []byte) string {
	words := []string{"curl", "-N", "-X", head.Method}
	for _, line := range HeaderLines(head.Header) {
		words = append(words, "-H", line)
	}
	if len(body) > 0 {
		words = append(words, "--data-raw", string(body))
	}
	return human.CommandLine(append(words, "--url", head.URL)...)
}

// BehindTap returns the target that starts program as a tap on stdio before t.
func (t Target) BehindTap(program string) Target {
	tap := Default()
	tap.Command, tap.Env, tap.Origin = program, slices.Clone(t.Env), t.Origin
	t.Env, t.Roots = nil, nil // the server inherits the one, and the client has the other
	tap.Args = append([]string{"tap"}, t.words()...)
	return tap
}

package appmeta

import (
	"slices"
	"strings"
	"testing"
)

func TestReadTool(t *testing.T) {
	for _, test := range []struct {
		meta, view string
		app        bool
	}{
		{`{}`, "", true},
		{`{"ui/resourceUri":"ui://old"}`, "ui://old", true},
		{`{"ui/resourceUri":"ui://old","ui":{"resourceUri":"ui://new","visibility":["app"]}}`, "ui://new", true},
		{`{"ui":{"visibility":["model"]}}`, "", false},
		{`{"ui":{"visibility":[]}}`, "", false},
		{`{"ui":{"visibility":"model"}}`, "", false},
	} {
		tool := ReadTool([]byte(`{"_meta":` + test.meta + `}`))
		if tool.View() != test.view || tool.VisibleTo(App) != test.app {
			t.Errorf("%s: got %+v", test.meta, tool)
		}
	}
}

func TestAcceptableSource(t *testing.T) {
	for _, source := range []string{"https://*.example.com", "wss://a.example:8443", "example.com", "https://a.example/npm/"} {
		if !AcceptableSource(source) {
			t.Errorf("%q is refused", source)
		}
	}
	for _, source := range []string{"", "*", "https:", "https://*", "'unsafe-eval'", "a; script-src *", "a b", "a,b", "a\n"} {
		if AcceptableSource(source) {
			t.Errorf("%q is accepted", source)
		}
	}
}

func TestPolicyHasOnlyAcceptableSources(t *testing.T) {
	resource := ReadResource([]byte(`{"_meta":{"ui":{"permissions":{"clipboardWrite":{},"usb":{}},
		"csp":{"connectDomains":["https://a.example","*"],"frameDomains":"https://b.example"}}}}`))
	if policy := resource.CSP.Policy(); !strings.Contains(policy, "connect-src https://a.example; frame-src 'none';") {
		t.Errorf("the policy is %s", policy)
	}
	if want := []Source{{ConnectDomains, "*"}, {FrameDomains, `"https://b.example"`}}; !slices.Equal(resource.Rejected, want) {
		t.Errorf("rejected %v", resource.Rejected)
	}
	if want := []Permission{{"clipboardWrite", "clipboard-write"}}; !slices.Equal(resource.Permissions, want) {
		t.Errorf("the permissions are %v", resource.Permissions)
	}
}

func TestIsMediaType(t *testing.T) {
	if !IsMediaType(`text/html; profile="mcp-app"`) || IsMediaType("text/html") {
		t.Error("the profile must decide, and its spelling must not")
	}
}

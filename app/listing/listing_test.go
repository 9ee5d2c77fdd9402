package listing_test

import (
	"strings"
	"testing"

	"mcploupe/app/listing"
	"mcploupe/core/client"
	"mcploupe/internal/dev/mcptest"
)

func TestParse(t *testing.T) {
	const hints = `{"title":"Find","readOnlyHint":true,"destructiveHint":true,"openWorldHint":true}`
	tool := listing.Parse(listing.Tool, []byte(`{"name":"find","annotations":`+hints+`}`))
	mcptest.Equal(t, "the title", tool.Title, "Find")
	mcptest.Equal(t, "the badges", strings.Join(tool.Badges, ", "), "read-only, open world")

	template := listing.Parse(listing.Template, []byte(`{"uriTemplate":"test://{id}{?full}"}`))
	mcptest.Contains(t, string(template.Schema), `"full":{"type":"string"`, `"required":["id"]`)

	malformed := listing.Parse(listing.Resource, []byte(`{"name":5,"uri":"test://note"}`))
	mcptest.Equal(t, "the key of a malformed entry", malformed.Key, "test://note")
}

func TestExpandTakesListsAndMaps(t *testing.T) {
	uri := mcptest.Must(listing.Expand("test://a{/path*}{?query*,absent}", []byte(`{"path":["b c",2],"query":{"k":true}}`)))
	mcptest.Equal(t, "the URI", uri, "test://a/b%20c/2?k=true")
	if _, err := listing.Expand("test://{id", nil); err == nil {
		t.Error("an unclosed expression was accepted")
	}
}

func TestCapabilitiesLeaveOutWhatIsFalse(t *testing.T) {
	server := client.Server{Raw: []byte(`{"capabilities":{"logging":{},"resources":{"subscribe":true,"listChanged":false}}}`)}
	mcptest.Equal(t, "the lines", strings.Join(listing.Capabilities(server), "; "), "logging; resources: subscribe")
}

func TestATemplateWithForbiddenNames(t *testing.T) {
	const template = "demo://all-users/{user-id}{?page-size,$top}"
	definition := listing.Parse(listing.Template, []byte(`{"uriTemplate":"`+template+`"}`))
	mcptest.Contains(t, string(definition.Schema), `"page-size":{`, `"required":["user-id"]`)
	uri := mcptest.Must(listing.Expand(template, []byte(`{"user-id":"a-b c","page-size":5,"$top":1}`)))
	mcptest.Equal(t, "the URI", uri, "demo://all-users/a-b%20c?page-size=5&$top=1")
	for invalid, want := range map[string]string{"a:{b": "braces", "a:{b c}": `"{b c}" is not`, "a b:{c}": "percent-encoded"} {
		if _, err := listing.Expand(invalid, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", invalid, err)
		}
	}
}

package target

import (
	"net/http"
	"testing"

	"mcploupe/internal/dev/mcptest"
)

func TestABearerTokenIsEditedApartFromTheHeaders(t *testing.T) {
	server := Default()
	server.Header = http.Header{"authorization": {"bearer old"}, "X-Team": {"a"}}
	typed := server.Settings()
	mcptest.Equal(t, "the token", typed.BearerToken, "old")
	mcptest.Equal(t, "the headers", typed.Headers, "X-Team: a")
	for token, want := range map[string]string{" new ": "Bearer new", "Bearer new": "Bearer new", "": ""} {
		typed.BearerToken = token
		mcptest.Equal(t, token, mcptest.Must(server.WithSettings(typed)).Header.Get("Authorization"), want)
	}

	server.Header = http.Header{"Authorization": {"Basic abc"}}
	typed = server.Settings()
	mcptest.Equal(t, "another scheme", typed.Headers, "Authorization: Basic abc")
	typed.BearerToken = "new"
	if _, err := server.WithSettings(typed); err == nil {
		t.Error("two Authorization headers were accepted")
	}
}

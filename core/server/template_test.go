package server_test

import (
	"context"
	"testing"

	"mcploupe/core/schema"
	"mcploupe/core/server"
	"mcploupe/internal/dev/mcptest"
)

func TestATemplateMayHaveNamesThatTheRFCForbids(t *testing.T) {
	for _, test := range []struct{ template, uri, want string }{
		{"x://users/{user-id}", "x://users/a-b", `{"user-id":"a-b"}`},
		{"x://users?user-id={user-id}", "x://users?user-id=7", `{"user-id":"7"}`},
		{"x://users{?page-size,$top}", "x://users?page-size=5&$top=a-b", `{"page-size":"5","$top":"a-b"}`},
	} {
		s := newSubject(t)
		read := func(_ context.Context, call *server.Call) (schema.ResourceResult, error) {
			contents := schema.ResourceContents{URI: call.URI(), Text: new(string(call.Arguments()))}
			return schema.ResourceResult{Contents: []schema.ResourceContents{contents}}, nil
		}
		if err := s.AddResourceTemplate(schema.ResourceTemplate{Name: "users", URITemplate: test.template}, read); err != nil {
			t.Fatal(err)
		}
		c := s.talker(false, `{}`)
		result := c.result(schema.MethodReadResource, `{"uri":"`+test.uri+`"}`)
		mcptest.Equal(t, test.template, at(result, "contents", "0", "text"), test.want)
		c.refused(schema.MethodReadResource, `{"uri":"x://others/1"}`, schema.CodeResourceNotFound, "not found")
	}
}

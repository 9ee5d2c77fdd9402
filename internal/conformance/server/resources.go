package main

import (
	"context"
	"errors"
	"fmt"

	"mcploupe/core/schema"
	"mcploupe/core/server"
	"mcploupe/internal/base/rawjson"
)

func addResources(s *server.Server) error {
	add := func(name, description string, contents schema.ResourceContents) error {
		contents.URI = "test://" + name
		definition := schema.Resource{URI: contents.URI, Name: name, Description: description, MIMEType: contents.MIMEType}
		return s.AddResource(definition, func(context.Context, *server.Call) (schema.ResourceResult, error) {
			return schema.ResourceResult{Contents: []schema.ResourceContents{contents}}, nil
		})
	}
	return errors.Join(
		add("static-text", "A text.", plainText("This is the content of the static text resource.")),
		add("static-binary", "An image.", schema.ResourceContents{MIMEType: image.MIMEType, Blob: &image.Data}),
		add("watched-resource", "Something to subscribe to.", plainText("Watch this.")),
		s.AddResourceTemplate(schema.ResourceTemplate{
			URITemplate: "test://template/{id}/data",
			Name:        "record",
			Description: "A record for any id.",
			MIMEType:    "application/json",
		}, readRecord),
	)
}

func plainText(text string) schema.ResourceContents {
	return schema.ResourceContents{MIMEType: "text/plain", Text: &text}
}

func readRecord(_ context.Context, call *server.Call) (schema.ResourceResult, error) {
	id := call.Text("id")
	record := fmt.Sprintf(`{"id":%s,"templateTest":true,"data":%s}`, rawjson.Quote(id), rawjson.Quote("Data for ID: "+id))
	contents := schema.ResourceContents{URI: call.URI(), MIMEType: "application/json", Text: &record}
	return schema.ResourceResult{Contents: []schema.ResourceContents{contents}}, nil
}

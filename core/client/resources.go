package client

import (
	"context"
	"encoding/json"
	"errors"

	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// ResourceResult is the contents of a resource.
type ResourceResult struct {
	schema.ResourceResult
	Raw json.RawMessage
}

func uriParams(uri string) (rawjson.Object, *Error) {
	if uri == "" {
		return nil, invalidArgument("The resource URI is invalid", errors.New("it is empty"))
	}
	return rawjson.Object{{Name: "uri", Value: rawjson.Quote(uri)}}, checkText(uri)
}

// ReadResource reads a resource.
func (c *Client) ReadResource(ctx context.Context, uri string, options ...CallOption) (*ResourceResult, error) {
	params, failure := uriParams(uri)
	if failure != nil {
		return nil, failure
	}
	_, answer, failure := c.request(ctx, schema.MethodReadResource, params, options)
	result := &ResourceResult{Raw: answer.result}
	if failure == nil {
		failure = decodeResult(answer, &result.ResourceResult, "contents")
	}
	if failure != nil {
		return nil, failure
	}
	return result, nil
}

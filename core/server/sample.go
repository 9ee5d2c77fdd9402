package server

import (
	"context"

	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// Sample asks the client's model for a message. What is said of Elicit holds here too.
func (c *Call) Sample(ctx context.Context, key string, request schema.Sampling) (answer schema.SamplingResult, err error) {
	if !c.offers("sampling") {
		return answer, c.lacks("sampling", "sampling")
	}
	raw, err := inquire(ctx, c, key, schema.MethodSample, request)
	if err != nil {
		return answer, err
	}
	if rawjson.Decode(raw, &answer) != nil || answer.Content == nil {
		return answer, invalidParams("The answer to %q needs a message with content", key)
	}
	return answer, nil
}

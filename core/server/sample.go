package server

import (
	"context"

	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// Sample asks the client's model for a message. The rules for Elicit apply here too.
func (c *Call) Sample(
	ctx context.Context, key string, request schema.Sampling,
) (answer schema.SamplingResult, err error) {
	if !c.offers("sampling") {
		return answer, c.missingCapability("sampling", "sampling")
	}
	raw, err := askClient(ctx, c, key, schema.MethodSample, request)
	if err != nil {
		return answer, err
	}
	err = rawjson.Decode(raw, &answer)
	if err != nil || answer.Content == nil {
		return answer, invalidParams("The answer to %q needs a message with content", key)
	}
	return answer, nil
}

package server

import (
	"context"

	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// Roots asks the client for its roots. The rules for Elicit apply here too.
func (c *Call) Roots(ctx context.Context, key string) (roots []schema.Root, err error) {
	if !c.offers("roots") {
		return nil, c.missingCapability("a list of roots", "roots")
	}
	raw, err := askClient(ctx, c, key, schema.MethodListRoots, struct{}{})
	if err != nil {
		return nil, err
	}
	err = rawjson.Decode(rawjson.Get(raw, "roots"), &roots)
	if err != nil || roots == nil {
		return nil, invalidParams("The answer to %q needs a list of roots", key)
	}
	return roots, nil
}

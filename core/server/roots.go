package server

import (
	"context"

	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// Roots asks the client where the server may work. What is said of Elicit holds here too.
func (c *Call) Roots(ctx context.Context, key string) (roots []schema.Root, err error) {
	if !c.offers("roots") {
		return nil, c.lacks("a list of roots", "roots")
	}
	raw, err := inquire(ctx, c, key, schema.MethodListRoots, struct{}{})
	if err != nil {
		return nil, err
	}
	if rawjson.Decode(rawjson.Get(raw, "roots"), &roots) != nil || roots == nil {
		return nil, invalidParams("The answer to %q needs a list of roots", key)
	}
	return roots, nil
}

package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/skill"
)

// HasExtension reports whether the server declares an extension, such as schema.ExtensionSkills.
func (s Server) HasExtension(key string) bool {
	return rawjson.Kind(rawjson.Get(s.Raw, "capabilities", "extensions", key)) == '{'
}

// ListSkills returns the server's skills. Read their files with ReadResource.
func (c *Client) ListSkills(ctx context.Context, options ...CallOption) (List[schema.Skill], error) {
	skills := listing[schema.Skill]{method: schema.MethodListSkills, member: "skills", key: "uri", check: checkSkill}
	_, list, failure := skills.fetch(ctx, c, options)
	return list, asError(failure)
}

func checkSkill(_ *connection, entry *Entry[schema.Skill]) error {
	parsed, err := skill.Parse(entry.Value)
	return cmp.Or(err, parsed.CheckName(), parsed.CheckFiles())
}

// ListEvents returns the types of event that the server offers.
func (c *Client) ListEvents(ctx context.Context, options ...CallOption) (List[schema.EventType], error) {
	events := listing[schema.EventType]{method: schema.MethodListEvents, member: "events", key: "name", check: checkEvent}
	_, list, failure := events.fetch(ctx, c, options)
	return list, asError(failure)
}

func checkEvent(_ *connection, entry *Entry[schema.EventType]) error {
	switch event := entry.Value; {
	case len(event.Delivery) == 0:
		return errors.New("it has no delivery mode")
	case rawjson.Kind(event.InputSchema) != '{':
		return errors.New("its inputSchema is " + rawjson.Describe(event.InputSchema) + ", not an object")
	case rawjson.Kind(event.PayloadSchema) != '{':
		return errors.New("its payloadSchema is " + rawjson.Describe(event.PayloadSchema) + ", not an object")
	}
	return nil
}

// StreamEvents sends events/stream, and returns when the server or ctx ends the stream. Notified gets the
// stream's notifications, and must not block. The request timeout applies only until the first of them.
func (c *Client) StreamEvents(
	ctx context.Context, params json.RawMessage, notified func(method string, params json.RawMessage),
) error {
	_, err := c.Send(ctx, schema.MethodStreamEvents, params, func(s *callSettings) { s.onStream = notified })
	return err
}

func (c *call) streamed(method string, params json.RawMessage) {
	if c.onStream != nil {
		c.streaming.Do(c.clock.pause)
		c.onStream(method, params)
	}
}

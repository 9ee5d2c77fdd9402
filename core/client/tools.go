package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/mcpheader"
)

// ToolResult is a tool's answer. One with IsError is a result, not an error.
type ToolResult struct {
	schema.ToolResult
	Raw json.RawMessage
	// Checked is set if StructuredContent was validated against the tool's output schema.
	Checked bool
	// Warnings say how the result breaks that schema.
	Warnings []string
}

// knownTool is what a call needs to know from the last tools/list.
type knownTool struct {
	inputSchema json.RawMessage
	// output is nil for a tool with no output schema.
	output func() (*schema.Validator, error)
	// dropped says why the tool must not be called, if it must not.
	dropped   string
	needsTask bool
}

// mirrorsHeaders reports whether arguments marked x-mcp-header are also sent as HTTP headers.
func (c *connection) mirrorsHeaders() bool {
	return c.wire.HTTP() && c.serverInfo().Revision.Stateless()
}

func checkTool(conn *connection, entry *Entry[schema.Tool]) error {
	input := entry.Value.InputSchema
	if rawjson.Kind(input) != '{' {
		return errors.New("its inputSchema is " + rawjson.Describe(input) + ", not an object")
	}
	if !conn.mirrorsHeaders() {
		return nil
	}
	if _, err := mcpheader.Params(input); err != nil {
		entry.Dropped = true
		return fmt.Errorf("its %w, so clients must drop this tool", err)
	}
	return nil
}

func (c *connection) learnTools(entries []Entry[schema.Tool]) {
	tools := make(map[string]knownTool, len(entries))
	// Backward, so that of two tools with one name the first counts.
	for _, entry := range slices.Backward(entries) {
		tool := knownTool{
			inputSchema: entry.Value.InputSchema,
			needsTask:   entry.Value.Execution.TaskSupport == schema.TaskRequired,
		}
		if output := entry.Value.OutputSchema; rawjson.Kind(output) == '{' {
			tool.output = sync.OnceValues(func() (*schema.Validator, error) { return schema.Compile(output) })
		}
		if entry.Dropped {
			tool.dropped = entry.Fault
		}
		tools[entry.Key] = tool
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.tools = tools
}

func (c *connection) tool(name string) knownTool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.tools[name]
}

// CallTool calls a tool. Arguments is a JSON object, or nil, and is sent even
// where it breaks the tool's schema. If the tool has been listed, its result is
// checked against its output schema.
func (c *Client) CallTool(ctx context.Context, name string, arguments json.RawMessage, options ...CallOption) (*ToolResult, error) {
	result := new(ToolResult)
	conn, answer, failure := c.invoke(ctx, schema.MethodCallTool, name, arguments, options)
	if failure == nil {
		failure = decodeResult(answer, &result.ToolResult, "content", "structuredContent")
	}
	if failure != nil {
		return nil, failure
	}
	result.Raw = answer.result
	if output := conn.tool(name).output; output != nil && !result.IsError {
		result.check(output)
	}
	for _, warning := range result.Warnings {
		conn.note(answer.exchange, warning)
	}
	return result, nil
}

// invoke makes a request that has a name and arguments.
func (c *Client) invoke(
	ctx context.Context, method, name string, arguments json.RawMessage, options []CallOption,
) (*connection, reply, *Error) {
	object, failure := encodeObject("arguments", arguments)
	if failure == nil {
		failure = checkText(name)
	}
	if failure != nil {
		return nil, reply{}, failure
	}
	params := rawjson.Object{{Name: "name", Value: rawjson.Quote(name)}, {Name: "arguments", Value: object.Raw()}}
	return c.request(ctx, method, params, options)
}

// decodeResult decodes a result that must have at least one of the members. The error names the first.
func decodeResult[T any](answer reply, result *T, members ...string) *Error {
	object := rawjson.Members(answer.result)
	if failure := checkBlockCount(answer, members[0], object.Get(members[0])); failure != nil {
		return failure
	}
	if err := rawjson.Decode(answer.result, result); err != nil {
		return answer.malformed(err)
	}
	if !slices.ContainsFunc(members, object.Has) {
		return answer.malformed(errors.New("it has no " + members[0]))
	}
	return nil
}

// maxBlocks limits the blocks of a result, since a decoded block can take forty times the space of its JSON.
const maxBlocks = 100_000

func checkBlockCount(answer reply, member string, blocks rawjson.Value) *Error {
	if len(blocks) <= maxBlocks {
		return nil
	}
	count := rawjson.Measure(blocks).Children
	if count <= maxBlocks {
		return nil
	}
	return answer.withRecords(&Error{
		Kind:    ErrRequest,
		Summary: "The result of " + answer.label + " is too large",
		Detail:  fmt.Sprintf("It has %d entries in %s, more than the limit of %d.", count, member, maxBlocks),
		Hint:    "Have the server send fewer blocks.",
	})
}

func (r *ToolResult) check(output func() (*schema.Validator, error)) {
	validator, err := output()
	switch {
	case err != nil:
		r.Warnings = []string{human.Ended("The server's outputSchema cannot be used to check this result: " + err.Error())}
	case r.StructuredContent == nil:
		r.Warnings = []string{"The server declares an outputSchema for this tool, but sent no structuredContent."}
	default:
		violations := validator.Validate(r.StructuredContent)
		r.Checked = len(violations) == 0 || !violations[0].Unchecked
		if !r.Checked {
			r.Warnings = []string{"This result was " + violations[0].Message + "."}
			return
		}
		for _, violation := range violations[:min(len(violations), maxNotedFaults)] {
			const prefix = "The server's structuredContent does not match its outputSchema at "
			r.Warnings = append(r.Warnings, human.Ended(prefix+human.Cut(violation.String(), maxQuoted)))
		}
	}
}

// roundTripWithHeaders mirrors a tool's arguments into headers where the
// protocol asks for it. A header mismatch means that the schema has changed or was
// never listed, so it then lists the tools and tries once more.
func (c *connection) roundTripWithHeaders(ctx context.Context, asked request) (reply, *Error) {
	if asked.method != schema.MethodCallTool || !c.mirrorsHeaders() {
		return c.roundTrip(ctx, asked)
	}
	for relisted := false; ; relisted = true {
		tool := c.tool(asked.params.Text("name"))
		if tool.dropped != "" {
			return reply{}, &Error{
				Kind:    ErrRuntime,
				Summary: "Cannot send " + asked.label(),
				Detail:  tool.dropped,
				Hint:    "Fix the annotation in the server's inputSchema.",
			}
		}
		params, _ := mcpheader.Params(tool.inputSchema) // a tool for which this fails was dropped
		asked.header = mcpheader.ForArguments(params, asked.params.Get("arguments"))
		answer, failure := c.roundTrip(ctx, asked)
		if relisted || failure == nil || failure.Code == nil || *failure.Code != schema.CodeHeaderMismatch {
			return answer, failure
		}
		if _, err := c.client.ListTools(ctx); err != nil {
			return answer, failure
		}
	}
}

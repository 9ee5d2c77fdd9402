package check

// rule is one kind of fault. Its id is for good: scripts depend on it.
type rule struct {
	id       string
	severity Severity
	fix      string
}

var rules []rule

func newRule(id string, severity Severity, fix string) rule {
	rules = append(rules, rule{id, severity, fix})
	return rules[len(rules)-1]
}

var (
	noise            = newRule("noise", Error, "Write only JSON-RPC messages there. Send logs and banners to stderr.")
	malformedMessage = newRule("malformed-message", Error, "Send one well-formed JSON-RPC 2.0 message at a time, in UTF-8.")
	unknownID        = newRule("unknown-id", Error, "Answer each request once, with its id unchanged. Do not answer notifications.")
	malformedResult  = newRule("malformed-result", Error, "Give the result the shape that the protocol defines for this method.")
	outputMismatch   = newRule("output-mismatch", Error, "Return structuredContent that fits the tool's outputSchema, or correct the schema.")
	unknownAccepted  = newRule("unknown-method-accepted", Error, "Answer a method that you do not know with the error -32601.")
	noReply          = newRule("no-reply", Error, "Answer every request, if only with an error. If the server is just slow, raise the timeout.")
	brokenCapability = newRule("broken-capability", Error, "Make this method work, or stop offering what needs it.")
	cursorLoop       = newRule("cursor-loop", Error, "Give each page a new nextCursor, and leave it out of the last page.")
	malformedEntry   = newRule("malformed-entry", Error, "Correct the entry. Many clients refuse the whole list over one.")
	duplicateEntry   = newRule("duplicate-entry", Error, "List each entry once, under a name or URI of its own.")
	invalidSchema    = newRule("invalid-schema", Error, `Make it a valid JSON Schema, with "type": "object" at its root.`)

	unknownCode        = newRule("unknown-method-code", Warning, "Answer a method that you do not know with the error -32601.")
	incompleteResult   = newRule("incomplete-result", Warning, "Add the members that revision 2026-07-28 requires.")
	refusedName        = newRule("refused-name", Warning, "Use a short name of ASCII letters, digits, _ and -.")
	refusedSchema      = newRule("refused-schema", Warning, "Use a plain object whose properties are all declared, and give each array its items.")
	missingDescription = newRule("missing-description", Warning, "Say what it does, and when to use it.")
	largeDefinition    = newRule("large-definition", Warning, "Shorten descriptions and schemas, or offer fewer tools. Move reference text to a resource.")
	hiddenCharacters   = newRule("hidden-characters", Warning, "Remove them. If the server is not yours, find out why they are there before you trust it.")
	cannotCheck        = newRule("cannot-check", Warning, "Check this part by other means. It may well be right.")
)

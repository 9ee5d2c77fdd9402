package check

// rule is one kind of problem. Its id must never change, since scripts depend on it.
type rule struct {
	id       string
	severity Severity
	fix      string
}

// rules lists every rule. A test requires a row in docs/check.md and test scenarios for each.
var rules []rule

func newRule(id string, severity Severity, fix string) rule {
	rules = append(rules, rule{id, severity, fix})
	return rules[len(rules)-1]
}

var (
	noise = newRule("noise", Error,
		"Write only JSON-RPC messages to stdout and HTTP responses. Send logs and banners to stderr.")
	malformedMessage = newRule("malformed-message", Error,
		"Send one well-formed JSON-RPC 2.0 message at a time, in UTF-8.")
	unknownID = newRule("unknown-id", Error,
		"Answer each request once, with its id unchanged. Do not answer notifications.")
	malformedResult = newRule("malformed-result", Error,
		"Return the result that the MCP specification defines for this method.")
	outputMismatch = newRule("output-mismatch", Error,
		"Return structuredContent that matches the tool's outputSchema, or correct the schema.")
	unknownAccepted = newRule("unknown-method-accepted", Error,
		"Answer unknown methods with error -32601 (method not found).")
	noReply = newRule("no-reply", Error,
		"Answer every request, with a result or an error. If the server is only slow, raise the timeout.")
	brokenCapability = newRule("broken-capability", Error,
		"Make this method work, or stop declaring the capability that requires it.")
	cursorLoop = newRule("cursor-loop", Error,
		"Give each page a new nextCursor, and omit it from the last page.")
	malformedEntry = newRule("malformed-entry", Error,
		"Correct the entry. Many clients reject the whole list if one entry is invalid.")
	duplicateEntry = newRule("duplicate-entry", Error,
		"List each entry once, with a unique name or URI.")
	invalidSchema = newRule("invalid-schema", Error,
		`Use a valid JSON Schema, with "type": "object" at its root.`)
	appURI = newRule("app-uri", Error,
		"Give the view a URI that starts with ui://, and serve it as a resource.")
	appUnreadable = newRule("app-unreadable", Error,
		"Register a resource at exactly the URI in the tool's _meta.ui.resourceUri.")
	appContent = newRule("app-content", Error,
		"Return an HTML document as text or blob, with the mimeType text/html;profile=mcp-app.")
	appMetadata = newRule("app-metadata", Error,
		"Give _meta.ui the shape that the MCP Apps specification defines.")
	skillName = newRule("skill-name", Error,
		"Give the skill and its folder the same name, of lowercase letters, digits and hyphens.")
	skillFiles = newRule("skill-files", Error,
		"List SKILL.md and every other file of the skill once, each with a URI inside the skill's folder.")
	skillDigest = newRule("skill-digest", Error,
		"Compute the size and SHA-256 from the bytes that are served. If the file has just changed, list the skills again.")
	skillFrontmatter = newRule("skill-frontmatter", Error,
		"List the front matter of SKILL.md unchanged, with every field. Hosts refuse a skill if the two differ.")

	unknownCode = newRule("unknown-method-code", Warning,
		"Answer unknown methods with error -32601 (method not found).")
	incompleteResult = newRule("incomplete-result", Warning,
		"Add the fields that protocol version 2026-07-28 requires.")
	refusedName = newRule("refused-name", Warning,
		"Use a short name of ASCII letters, digits, _ and -.")
	refusedSchema = newRule("refused-schema", Warning,
		`Use a plain object schema, declare every required property, and give each array an "items" schema.`)
	missingDescription = newRule("missing-description", Warning,
		"Add a description that says what the tool or prompt does, and when to use it.")
	largeDefinition = newRule("large-definition", Warning,
		"Shorten descriptions and schemas, or offer fewer tools. Move reference text to a resource.")
	hiddenCharacters = newRule("hidden-characters", Warning,
		"Remove the hidden characters. If the server is not yours, find out why they are there before you trust it.")
	templateName = newRule("template-name", Warning,
		"Use only ASCII letters, digits and _ in the names of a template's variables.")
	unpaddedBase64 = newRule("unpadded-base64", Warning,
		"Pad base64 with = to a multiple of four characters.")
	oauthDeviation = newRule("oauth-deviation", Warning,
		"Correct the OAuth metadata or token response. Stricter clients cannot sign in.")
	redirect = newRule("redirect", Warning,
		"Publish the URL that the redirect leads to, or serve both. Some clients do not follow redirects.")
	wrongStatus = newRule("wrong-status", Warning,
		"Answer an unknown session with 404, and let server/discover reach the server. Clients act on these statuses.")
	appCSPSource = newRule("app-csp-source", Warning,
		"List origins, such as https://api.example.com or https://*.example.com. A host may drop any other source.")
	appDeprecatedKey = newRule("app-deprecated-key", Warning,
		"Name the view in _meta.ui.resourceUri. Keep the old key only with the same value.")
	appIgnored = newRule("app-ignored-metadata", Warning,
		"Put resourceUri and visibility in the tool's _meta.ui, and csp and permissions in that of the view's contents.")
	largeSkill = newRule("large-skill", Warning,
		"Split the skill, or remove files from it.")
	cannotCheck = newRule("cannot-check", Warning,
		"Check this part another way. It may be correct.")
)

package check

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"mcploupe/core/schema"
	"mcploupe/internal/base/budget"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/mcpheader"
)

// cursorNameLimit is what Cursor allows a server's and a tool's name together.
const cursorNameLimit = 60

var (
	portableName     = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)
	portableProperty = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,64}$`)
)

// judgeTool returns the validator of the tool's output, if it has one that can be trusted.
func judgeTool(tool rawjson.Object, revision schema.Revision, at site) *schema.Validator {
	name := tool.Text("name")
	if !portableName.MatchString(name) {
		at.flag(refusedName, "The Anthropic and OpenAI APIs refuse a name with anything but ASCII letters, digits, _ and -.")
	}
	if len(name) >= cursorNameLimit {
		at.flag(refusedName, fmt.Sprintf("The name is %d long. Cursor allows %d with the server's name, and the OpenAI API 64.", len(name), cursorNameLimit))
	}
	if input := tool.Get("inputSchema"); rawjson.Kind(input) == '{' {
		judgeSchema("inputSchema", input, revision, at.showing(input))
		judgePortability(input, at.showing(input))
		if _, err := mcpheader.Params(input); err != nil && revision.Stateless() {
			at.flag(malformedEntry, "Its "+err.Error()+", so HTTP clients must drop this tool.")
		}
	}
	if output := tool.Get("outputSchema"); rawjson.Kind(output) == '{' {
		return judgeSchema("outputSchema", output, revision, at.showing(output))
	}
	return nil
}

func judgeSchema(member string, raw rawjson.Value, revision schema.Revision, at site) *schema.Validator {
	root := rawjson.Members(raw)
	if root.Text("type") != "object" && (member == "inputSchema" || !revision.Stateless()) {
		at.flag(invalidSchema, "The "+member+` does not have "type": "object" at its root.`)
	}
	validator, err := schema.Compile(raw)
	// The protocol has named a default draft only since 2025-11-25.
	if err != nil && !root.Has("$schema") && revision < schema.Revision20251125 {
		if older, olderErr := schema.Compile(root.With("$schema", rawjson.Quote("http://json-schema.org/draft-07/schema#")).Raw()); olderErr == nil {
			validator, err = older, nil
		}
	}
	if err != nil {
		if obstacle := foreignPart(root); obstacle != "" {
			at.flag(cannotCheck, "The "+member+" "+obstacle+".")
		} else if limit, ok := errors.AsType[budget.Exceeded](err); ok {
			at.flag(cannotCheck, "The "+member+" "+string(limit)+".")
		} else {
			at.flag(invalidSchema, "In the "+member+", "+err.Error()+".")
		}
		return nil
	}
	if pattern := foreignPattern(raw); pattern != "" {
		at.showing([]byte(pattern)).flag(cannotCheck, "The "+member+" has a pattern that Go cannot compile.")
		return nil
	}
	return validator
}

// foreignPart names what a schema needs from elsewhere, or returns "".
func foreignPart(root rawjson.Object) (obstacle string) {
	if draft := root.Text("$schema"); draft != "" {
		if _, err := schema.Compile(rawjson.Set(nil, rawjson.Quote(draft), "$schema")); err != nil {
			return "is in the unknown draft " + draft
		}
	}
	walkSchema(root.Raw(), "", func(_ string, node rawjson.Object) {
		if ref := node.Text("$ref"); ref != "" && ref[0] != '#' {
			obstacle = "refers to " + ref + ", which is not fetched"
		}
	})
	return obstacle
}

// foreignPattern returns a pattern that Go cannot compile, such as a lookahead, or "".
func foreignPattern(raw rawjson.Value) (found string) {
	walkSchema(raw, "", func(_ string, node rawjson.Object) {
		patterns := []string{node.Text("pattern")}
		for _, property := range rawjson.Members(node.Get("patternProperties")) {
			patterns = append(patterns, property.Name)
		}
		for _, pattern := range patterns {
			if _, err := regexp.Compile(pattern); err != nil {
				found = pattern
			}
		}
	})
	return found
}

// judgePortability finds what is valid in an input schema, and refused all the same.
func judgePortability(input rawjson.Value, at site) {
	root := rawjson.Members(input)
	for _, keyword := range []string{"oneOf", "anyOf", "allOf"} {
		if root.Has(keyword) {
			at.flag(refusedSchema, "The Anthropic and OpenAI APIs refuse "+keyword+" at the root of an inputSchema.")
		}
	}
	properties := rawjson.Members(root.Get("properties"))
	for _, property := range properties {
		if !portableProperty.MatchString(property.Name) {
			at.flag(refusedName, "The Anthropic API refuses the property name "+property.Name+". It allows up to 64 ASCII letters, digits, _, . and -.")
		}
	}
	for _, required := range rawjson.Elements(root.Get("required")) {
		if name := rawjson.Text(required); name != "" && !properties.Has(name) {
			at.flag(refusedSchema, "The Gemini API refuses a required property that is not declared: "+name+".")
		}
	}
	walkSchema(input, "", func(path string, node rawjson.Object) {
		types := append(rawjson.Elements(node.Get("type")), node.Get("type"))
		if !node.Has("items") && slices.ContainsFunc(types, func(name rawjson.Value) bool { return rawjson.Text(name) == "array" }) {
			at.showing(node.Raw()).flag(refusedSchema, "VS Code and the OpenAI API refuse an array with no items, as at "+cmp.Or(path, "the root")+".")
		}
	})
}

// walkSchema visits a schema and those within it, but no values such as defaults.
func walkSchema(raw rawjson.Value, path string, visit func(path string, node rawjson.Object)) {
	for i, element := range rawjson.Elements(raw) {
		walkSchema(element, path+"/"+strconv.Itoa(i), visit)
	}
	if rawjson.Kind(raw) != '{' {
		return
	}
	node := rawjson.Members(raw)
	visit(path, node)
	for _, member := range node {
		switch member.Name {
		case "properties", "patternProperties", "dependentSchemas", "$defs", "definitions":
			for _, named := range rawjson.Members(member.Value) {
				walkSchema(named.Value, path+"/"+member.Name+"/"+named.Name, visit)
			}
		case "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "additionalProperties", "unevaluatedProperties",
			"propertyNames", "allOf", "anyOf", "oneOf", "not", "if", "then", "else":
			walkSchema(member.Value, path+"/"+member.Name, visit)
		}
	}
}

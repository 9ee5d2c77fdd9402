package check

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mcploupe/core/schema"
	"mcploupe/internal/base/budget"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/mcpheader"
	"mcploupe/internal/core/shape"
)

// cursorNameLimit is the length that the Cursor editor allows for a server's and a tool's name together.
const cursorNameLimit = 60

var (
	portableName     = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)
	portableProperty = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z0-9_.-]{1,64}$`) })
)

// checkTool checks a tool. It returns a validator for the outputSchema, if that schema can be fully applied.
func checkTool(tool rawjson.Object, version schema.Revision, at site) *schema.Validator {
	name := tool.Text("name")
	if !portableName.MatchString(name) {
		at.add(refusedName, "The Anthropic and OpenAI APIs reject a name with anything but ASCII letters, digits, _ and -.")
	}
	if len(name) >= cursorNameLimit {
		const format = "The name has %d characters. Cursor allows %d including the server's name; the OpenAI API allows 64."
		at.add(refusedName, fmt.Sprintf(format, len(name), cursorNameLimit))
	}
	if input := tool.Get("inputSchema"); rawjson.Kind(input) == '{' {
		checkSchema("inputSchema", input, version, at.withEvidence(input))
		checkPortability(input, at.withEvidence(input))
		if _, err := mcpheader.Params(input); err != nil && version.Stateless() {
			at.add(malformedEntry, "The "+err.Error()+", so HTTP clients must drop this tool.")
		}
	}
	if output := tool.Get("outputSchema"); rawjson.Kind(output) == '{' {
		return checkSchema("outputSchema", output, version, at.withEvidence(output))
	}
	return nil
}

func checkSchema(member string, raw rawjson.Value, version schema.Revision, at site) *schema.Validator {
	root := rawjson.Members(raw)
	if root.Text("type") != "object" && (member == "inputSchema" || !version.Stateless()) {
		at.add(invalidSchema, "The "+member+` does not have "type": "object" at its root.`)
	}
	validator, err := schema.Compile(raw)
	// The protocol has named a default draft only since 2025-11-25.
	if err != nil && !root.Has("$schema") && version < schema.Revision20251125 {
		asDraft7 := root.With("$schema", rawjson.Quote("http://json-schema.org/draft-07/schema#"))
		if older, olderErr := schema.Compile(asDraft7.Raw()); olderErr == nil {
			validator = older
			err = nil
		}
	}
	if err != nil {
		if reason := externalDependency(root); reason != "" {
			at.add(cannotCheck, "The "+member+" "+reason+".")
		} else if limit, ok := errors.AsType[budget.Exceeded](err); ok {
			at.add(cannotCheck, "The "+member+" "+string(limit)+".")
		} else {
			at.add(invalidSchema, "In the "+member+", "+err.Error()+".")
		}
		return nil
	}
	if pattern := unsupportedPattern(raw); pattern != "" {
		at.withEvidence([]byte(pattern)).add(cannotCheck, "The "+member+" has a pattern that Go cannot compile.")
		return nil
	}
	return validator
}

// externalDependency describes an unknown draft or an external $ref in a schema, or returns "".
func externalDependency(root rawjson.Object) (reason string) {
	if draft := root.Text("$schema"); draft != "" {
		if _, err := schema.Compile(rawjson.Set(nil, rawjson.Quote(draft), "$schema")); err != nil {
			return "uses the unknown draft " + draft
		}
	}
	shape.Walk(root.Raw(), func(node shape.Subschema) {
		if ref := node.Text("$ref"); shape.IsExternal(ref) {
			reason = "refers to " + ref + ", which is not fetched"
		}
	})
	return reason
}

// unsupportedPattern returns a pattern that Go cannot compile, such as a lookahead, or "".
func unsupportedPattern(raw rawjson.Value) (found string) {
	shape.Walk(raw, func(node shape.Subschema) {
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

// checkPortability reports parts of an input schema that are valid, but that popular clients reject.
func checkPortability(input rawjson.Value, at site) {
	root := rawjson.Members(input)
	for _, keyword := range []string{"oneOf", "anyOf", "allOf"} {
		if root.Has(keyword) {
			at.add(refusedSchema, "The Anthropic and OpenAI APIs reject "+keyword+" at the root of an inputSchema.")
		}
	}
	properties := rawjson.Members(root.Get("properties"))
	for _, property := range properties {
		if !portableProperty().MatchString(property.Name) {
			at.add(refusedName, "The Anthropic API rejects the property name "+property.Name+
				". It allows up to 64 ASCII letters, digits, _, . and -.")
		}
	}
	for _, required := range rawjson.Elements(root.Get("required")) {
		if name := rawjson.Text(required); name != "" && !properties.Has(name) {
			at.add(refusedSchema, "The Gemini API rejects a required property that is not declared: "+name+".")
		}
	}
	shape.Walk(input, func(node shape.Subschema) {
		if node.Has("items") || !slices.Contains(shape.Types(node.Get("type")), "array") {
			return
		}
		place := "the root"
		if len(node.Path) > 0 {
			place = "/" + strings.Join(node.Path, "/")
		}
		message := "The array at " + place + ` has no "items" schema, which VS Code and the OpenAI API reject.`
		at.withEvidence(node.Raw()).add(refusedSchema, message)
	})
}

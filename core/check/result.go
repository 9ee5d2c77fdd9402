package check

import (
	"cmp"
	_ "embed" // for the shapes
	"slices"
	"strings"
	"sync"

	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/wire"
)

// shapesJSON has a schema for each method's result and each kind of entry, valid in every protocol version.
//
//go:embed shapes.json
var shapesJSON []byte

var shapes = sync.OnceValue(func() map[string]*schema.Validator {
	document := rawjson.Members(shapesJSON)
	compiled := map[string]*schema.Validator{}
	for _, shape := range rawjson.Members(document.Get("$defs")) {
		ref := "#/$defs/" + strings.ReplaceAll(shape.Name, "/", "~1")
		validator, err := schema.Compile(document.With("$ref", rawjson.Quote(ref)).Raw())
		if err != nil {
			panic(err)
		}
		compiled[shape.Name] = validator
	}
	return compiled
})

// shapeViolation returns the first way in which a value violates the named schema, or "".
func shapeViolation(name string, value rawjson.Value) string {
	if shape := shapes()[name]; shape != nil {
		if found := shape.Validate(value); len(found) > 0 && !found[0].Unchecked {
			return found[0].String()
		}
	}
	return ""
}

func (r *run) checkResult(conn *connection, req *request, raw rawjson.Value, at site) {
	result := rawjson.Members(raw)
	resultType := result.Text("resultType")
	switch {
	case req.method == noSuchMethod:
		at.add(unknownAccepted, "The server returned a result for a method that does not exist.")
		return
	case req.method == schema.MethodDiscover && !result.Has("supportedVersions"):
		return // to a server older than 2026-07-28, this is an unknown method
	case rawjson.Kind(raw) != '{':
		at.add(malformedResult, "The result is "+rawjson.Describe(raw)+", not an object.")
		return
	case resultType == "input_required" || resultType == "task" || result.Has("task"):
		return // the final result comes later
	}
	if problem := shapeViolation(req.method, raw); problem != "" {
		at.add(malformedResult, "The result is malformed at "+problem+".")
	}
	checkPadding(result, at)
	if req.method == schema.MethodReadResource {
		r.checkSkillFile(req.name, raw, at)
	}
	if req.version.Stateless() && conn.version == "" {
		checkStateless(req.method, result, at)
	}
	switch req.method {
	case schema.MethodInitialize:
		conn.version = schema.Revision(result.Text("protocolVersion"))
		conn.capabilities = checkServerInfo(result, at)
		r.checkForbiddenProbe(conn)
	case schema.MethodDiscover:
		r.discovered = checkServerInfo(result, at)
	case schema.MethodReadResource:
		r.checkView(req, result, at)
	case schema.MethodCallTool:
		r.checkOutput(req.name, result, at)
	default:
		if kind, isList := listKinds[req.method]; isList {
			r.takePage(kind, req, cmp.Or(conn.version, req.version), result, at)
		}
	}
}

// checkServerInfo checks a server's instructions, and returns its capabilities.
func checkServerInfo(result rawjson.Object, at site) (offered schema.ServerCapabilities) {
	at.subject = "instructions"
	checkCharacters(result.Get("instructions"), at)
	capabilities := wire.RepairCapabilities(result.Get("capabilities"))
	_ = rawjson.Decode(capabilities, &offered) // checkResult has reported a wrong shape
	return offered
}

func checkStateless(method string, result rawjson.Object, at site) {
	required := []string{"resultType"}
	if _, isList := listKinds[method]; isList || method == schema.MethodDiscover || method == schema.MethodReadResource {
		required = append(required, "ttlMs", "cacheScope")
	}
	if missing := slices.DeleteFunc(required, result.Has); len(missing) > 0 {
		at.add(incompleteResult, "The result is missing "+strings.Join(missing, ", ")+".")
	}
	if shapes()[method] != nil && result.Has("resultType") && result.Text("resultType") != "complete" {
		at.add(malformedResult, "The resultType is not complete or input_required.")
	}
}

func (r *run) checkOutput(tool string, result rawjson.Object, at site) {
	tools := r.listed[schema.MethodListTools]
	if tools == nil || tools.outputs[tool] == nil || rawjson.Kind(result.Get("isError")) == 't' {
		return
	}
	at.subject = "tool " + tool
	content := result.Get("structuredContent")
	if content == nil {
		at.add(outputMismatch, "The tool has an outputSchema, but its result has no structuredContent.")
		return
	}
	found := tools.outputs[tool].Validate(content)
	if len(found) > 0 && found[0].Unchecked {
		at.add(cannotCheck, "The structuredContent was "+found[0].Message+".")
	} else if len(found) > 0 {
		at.evidence = content
		at.add(outputMismatch, "The structuredContent does not match the outputSchema at "+found[0].String()+".")
	}
}

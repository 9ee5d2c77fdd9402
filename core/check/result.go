package check

import (
	"cmp"
	_ "embed" // for the shapes
	"slices"
	"strings"
	"sync"

	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// shapesJSON has what every revision asks of each result, by method, and of each kind of entry.
//
//go:embed shapes.json
var shapesJSON []byte

var shapes = sync.OnceValue(func() map[string]*schema.Validator {
	document, compiled := rawjson.Members(shapesJSON), map[string]*schema.Validator{}
	for _, shape := range rawjson.Members(document.Get("$defs")) {
		validator, err := schema.Compile(document.With("$ref", rawjson.Quote("#/$defs/"+strings.ReplaceAll(shape.Name, "/", "~1"))).Raw())
		if err != nil {
			panic(err)
		}
		compiled[shape.Name] = validator
	}
	return compiled
})

// misshapen says how a value departs from the shape of that name, or returns "".
func misshapen(name string, value rawjson.Value) string {
	if shape := shapes()[name]; shape != nil {
		if found := shape.Validate(value); len(found) > 0 && !found[0].Unchecked {
			return found[0].String()
		}
	}
	return ""
}

func (r *run) judgeResult(conn *connection, asked *request, raw rawjson.Value, at site) {
	result := rawjson.Members(raw)
	resultType := result.Text("resultType")
	switch {
	case asked.method == noSuchMethod:
		at.flag(unknownAccepted, "The server answers a method that does not exist with success.")
		return
	case asked.method == schema.MethodDiscover && !result.Has("supportedVersions"):
		return // a server of the handshake era, to which this is an unknown method
	case rawjson.Kind(raw) != '{':
		at.flag(malformedResult, "The result is "+rawjson.Describe(raw)+", not an object.")
		return
	case resultType == "input_required" || resultType == "task" || result.Has("task"):
		return // the result proper comes later
	}
	if problem := misshapen(asked.method, raw); problem != "" {
		at.flag(malformedResult, "The result is malformed at "+problem+".")
	}
	if asked.revision.Stateless() && conn.revision == "" {
		judgeStateless(asked.method, result, at)
	}
	switch asked.method {
	case schema.MethodInitialize:
		conn.revision, conn.capabilities = schema.Revision(result.Text("protocolVersion")), greeted(result, at)
	case schema.MethodDiscover:
		r.discovered = greeted(result, at)
	case schema.MethodCallTool:
		r.judgeOutput(asked.name, result, at)
	default:
		if kind, isList := listKinds[asked.method]; isList {
			r.takePage(kind, asked, cmp.Or(conn.revision, asked.revision), result, at)
		}
	}
}

// greeted judges what a server says of itself, and returns what it offers.
func greeted(result rawjson.Object, at site) (offered schema.ServerCapabilities) {
	at.subject = "instructions"
	judgeCharacters(result.Get("instructions"), at)
	_ = rawjson.Decode(result.Get("capabilities"), &offered) // its shape has been judged
	return offered
}

func judgeStateless(method string, result rawjson.Object, at site) {
	required := []string{"resultType"}
	if _, isList := listKinds[method]; isList || method == schema.MethodDiscover || method == schema.MethodReadResource {
		required = append(required, "ttlMs", "cacheScope")
	}
	if missing := slices.DeleteFunc(required, result.Has); len(missing) > 0 {
		at.flag(incompleteResult, "The result lacks "+strings.Join(missing, ", ")+".")
	}
	if shapes()[method] != nil && result.Has("resultType") && result.Text("resultType") != "complete" {
		at.flag(malformedResult, "The resultType is not complete or input_required.")
	}
}

func (r *run) judgeOutput(tool string, result rawjson.Object, at site) {
	tools := r.listed[schema.MethodListTools]
	if tools == nil || tools.outputs[tool] == nil || rawjson.Kind(result.Get("isError")) == 't' {
		return
	}
	at.subject = "tool " + tool
	if content := result.Get("structuredContent"); content == nil {
		at.flag(outputMismatch, "The tool has an outputSchema, but its result has no structuredContent.")
	} else if found := tools.outputs[tool].Validate(content); len(found) > 0 && found[0].Unchecked {
		at.flag(cannotCheck, "The structuredContent was "+found[0].Message+".")
	} else if len(found) > 0 {
		at.showing(content).flag(outputMismatch, "The structuredContent breaks the outputSchema at "+found[0].String()+".")
	}
}

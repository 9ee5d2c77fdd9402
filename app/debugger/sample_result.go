package debugger

import (
	"cmp"

	"mcploupe/internal/base/rawjson"
)

// sampleResults has the smallest useful result of each method whose result cannot be empty.
var sampleResults = map[string]string{
	"tools/call":               `{"content":[{"type":"text","text":""}]}`,
	"tools/list":               `{"tools":[]}`,
	"resources/list":           `{"resources":[]}`,
	"resources/templates/list": `{"resourceTemplates":[]}`,
	"resources/read":           `{"contents":[]}`,
	"prompts/list":             `{"prompts":[]}`,
	"prompts/get":              `{"messages":[]}`,
	"completion/complete":      `{"completion":{"values":[]}}`,
	"roots/list":               `{"roots":[]}`,
	"elicitation/create":       `{"action":"accept","content":{}}`,
	"sampling/createMessage":   `{"role":"assistant","model":"","content":{"type":"text","text":""}}`,
}

// SampleResult returns indented JSON from which to start typing a result for Respond.
func (p *Paused) SampleResult() string {
	return string(rawjson.Indent([]byte(cmp.Or(sampleResults[p.Method], "{}"))))
}

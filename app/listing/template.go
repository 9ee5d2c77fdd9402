package listing

import (
	"strings"

	"github.com/yosida95/uritemplate/v3"

	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/template"
)

func templateVariables(text string) []schema.PromptArgument {
	parsed, err := template.Parse(text)
	if err != nil {
		return nil
	}
	var variables []schema.PromptArgument
	for _, name := range parsed.Names {
		// Only a simple expansion leaves a hole in the URI when its value is missing.
		required := strings.Contains(text, "{"+name+"}")
		variables = append(variables, schema.PromptArgument{Name: name, Required: required})
	}
	return variables
}

// Expand fills in a URI template. A value may be a list or a map, as RFC 6570 allows.
func Expand(text string, arguments rawjson.Value) (string, error) {
	parsed, err := template.Parse(text)
	if err != nil {
		return "", err
	}
	values := uritemplate.Values{}
	for _, variable := range rawjson.Members(arguments) {
		values.Set(variable.Name, templateValue(variable.Value))
	}
	return parsed.Expand(values)
}

func templateValue(value rawjson.Value) uritemplate.Value {
	var parts []string
	switch rawjson.Kind(value) {
	case '[':
		for _, element := range rawjson.Elements(value) {
			parts = append(parts, rawjson.Plain(element))
		}
		return uritemplate.List(parts...)
	case '{':
		for _, member := range rawjson.Members(value) {
			parts = append(parts, member.Name, rawjson.Plain(member.Value))
		}
		return uritemplate.KV(parts...)
	}
	return uritemplate.String(rawjson.Plain(value))
}

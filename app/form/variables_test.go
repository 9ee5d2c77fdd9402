package form

import (
	"testing"

	"mcploupe/app/variables"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

func TestAFieldOfAnyTypeTakesAVariable(t *testing.T) {
	form := New(rawjson.Value(`{"properties":{"n":{"type":"integer"},"b":{"type":"boolean"},"l":{"type":"array","items":{}}}}`))
	form.Variables = &variables.Set{All: []variables.Variable{
		{Name: "n", Value: rawjson.Value(`7`)},
		{Name: "b", Value: rawjson.Value(`true`)},
		{Name: "l", Value: rawjson.Value(`[1.10]`)},
	}}
	for _, field := range form.Root.Children {
		field.UseVariable(field.Name)
		mcptest.Equal(t, "the field's text", field.Text(), variables.Reference(field.Name))
	}
	sent, _, err := form.Resolved()
	mcptest.Equal(t, "the error", err, nil)
	mcptest.Equal(t, "the arguments", string(sent), `{"n":7,"b":true,"l":[1.10]}`)
	mcptest.Equal(t, "the problems", len(form.Problems()), 0)
}

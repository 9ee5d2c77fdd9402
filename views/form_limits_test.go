package views

import (
	"fmt"
	"strings"
	"testing"

	"mcploupe/app/form"
	"mcploupe/internal/dev/mcptest"
)

// wideSchema returns the schema of an object with count required properties.
func wideSchema(count int, property string) string {
	var properties, names []string
	for i := range count {
		names = append(names, fmt.Sprintf(`"p%d"`, i))
		properties = append(properties, names[i]+":"+property)
	}
	return `{"type":"object","required":[` + strings.Join(names, ",") + `],"properties":{` + strings.Join(properties, ",") + `}}`
}

func TestAnObjectShowsItsFirstFields(t *testing.T) {
	view := newFormView(newUser(t).window, func() {}, func() {})
	wide := form.New([]byte(wideSchema(101, `{"type":"boolean"}`)))
	mcptest.WithinBudget(t, 64<<20, func() { view.show(wide) })
	mcptest.Equal(t, "the controls", view.reserved, 100)
	mcptest.Contains(t, laidOutText(view.view), "1 more field can be set in the JSON tab.")
}

func TestAWideFormHasFewControls(t *testing.T) {
	choices := `{"type":"array","items":{"enum":[0` + strings.Repeat(",1", 59) + `]}}`
	for property, want := range map[string]int{wideSchema(60, `{"type":"string"}`): 180, choices: maxControls} {
		view := newFormView(newUser(t).window, func() {}, func() {})
		view.show(form.New([]byte(wideSchema(60, property))))
		mcptest.Equal(t, "the controls", view.reserved, want)
	}
}

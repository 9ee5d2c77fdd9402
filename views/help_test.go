package views

import (
	"testing"

	"mcploupe/app/eventlog"
)

func TestEveryFilterExampleIsValid(t *testing.T) {
	for _, term := range filterTerms {
		if _, err := eventlog.ParseFilter(term.example); err != nil {
			t.Errorf("%s: %v", term.example, err)
		}
	}
}

func TestHelpListsShortcutsAndFilterSyntax(t *testing.T) {
	u := newUser(t)
	u.jump("Keyboard shortcuts")
	u.sees("Ctrl+K Go to anything", "F8 Continue", "Ctrl+5 Timeline", "Ctrl+Z Undo", "Enter Sort a table")
	u.press("Close")
	u.jump("Filter syntax")
	u.sees("slow:>100ms", "Commas separate alternatives")
}

func TestEveryPaneOfTheTableOpens(t *testing.T) {
	u := onLocalServer(t)
	for _, spec := range paneTable() {
		u.page().show(spec.name)
		shown := u.page().tabs.Current() == spec.name
		if shown != spec.available(u.app.Current) {
			t.Errorf("%s is shown: %v", spec.name, shown)
		}
	}
}

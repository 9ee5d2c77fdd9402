package calls

import (
	"fmt"
	"strings"

	"mcploupe/app/form"
	"mcploupe/app/suite"
	"mcploupe/app/target"
	"mcploupe/internal/base/rawjson"
)

// Draft is a saved call as the texts that the user edits.
type Draft struct {
	Name string
	// Input is the arguments or the params as JSON, or a resource's URI.
	Input string
	With  string
	// Bind has NAME = EXPRESSION on each line, and Expect an assertion.
	Bind, Expect string
	Fails        bool

	original suite.Call
}

// DraftOf returns a call's texts.
func DraftOf(call suite.Call) Draft {
	draft := Draft{Name: call.Name, Input: call.Resource, With: call.With, Fails: call.Fails, original: call}
	if arguments := string(call.Arguments) + string(call.Params); arguments != "" {
		draft.Input = string(rawjson.Indent([]byte(arguments)))
	}
	var bindings []string
	for _, name := range call.Bind.Names() {
		bindings = append(bindings, name+" = "+strings.ReplaceAll(call.Bind[name], "\n", " "))
	}
	draft.Bind = strings.Join(bindings, "\n")
	for _, assertion := range call.Expect {
		draft.Expect += strings.ReplaceAll(assertion, "\n", " ") + "\n"
	}
	return draft
}

// InputName is what Input is called for this kind of call.
func (d Draft) InputName() string {
	switch {
	case d.original.Resource != "":
		return "URI"
	case d.original.Method != "":
		return "Params"
	}
	return "Arguments"
}

// Call reads the texts. Saving it checks the expressions.
func (d Draft) Call() (suite.Call, error) {
	call := d.original
	call.Name = strings.TrimSpace(d.Name)
	call.With = strings.TrimSpace(d.With)
	call.Fails = d.Fails
	// A text that was not edited keeps its expressions' line breaks, which may end comments.
	unedited := DraftOf(d.original)
	if d.Expect != unedited.Expect {
		call.Expect = target.Entries(d.Expect)
	}
	if d.Bind != unedited.Bind {
		bindings, err := parseBindings(d.Bind)
		if err != nil {
			return call, err
		}
		call.Bind = bindings
	}
	return d.withInput(call)
}

func (d Draft) withInput(call suite.Call) (suite.Call, error) {
	if call.Resource != "" {
		call.Resource = strings.TrimSpace(d.Input)
		return call, nil
	}
	input, err := form.ParseObject(d.Input)
	if err != nil {
		return call, fmt.Errorf("invalid JSON in the %s: %w", strings.ToLower(d.InputName()), err)
	}
	if strings.TrimSpace(d.Input) == "" {
		input = nil
	}
	if call.Method != "" {
		call.Params = input
	} else {
		call.Arguments = input
	}
	return call, nil
}

func parseBindings(text string) (suite.Bindings, error) {
	bindings := suite.Bindings{}
	for _, line := range target.Entries(text) {
		name, expression, found := strings.Cut(line, "=")
		name = strings.TrimPrefix(strings.TrimSpace(name), "$")
		if !found {
			return nil, fmt.Errorf("the binding %.80q has no name: write it as order = .structuredContent.id", line)
		}
		if bindings.Has(name) {
			return nil, fmt.Errorf("the variable %.80q is bound twice: remove one line", name)
		}
		bindings[name] = strings.TrimSpace(expression)
	}
	return bindings, nil
}

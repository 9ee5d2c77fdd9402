package cli

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"mcploupe/app/suite"
	"mcploupe/app/variables"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
)

// parseVariables reads the values of --var.
func parseVariables(pairs []string) (suite.Values, error) {
	values := suite.Values{}
	for _, pair := range pairs {
		name, value, found := strings.Cut(pair, "=")
		if !found {
			return nil, fmt.Errorf("--var %.80q has no value: write NAME=VALUE", pair)
		}
		if err := variables.CheckName(name); err != nil {
			return nil, fmt.Errorf("--var: %w", err)
		}
		if !utf8.ValidString(value) {
			return nil, fmt.Errorf("--var: the value of %s is not valid UTF-8", name)
		}
		values[name] = rawjson.Quote(value)
	}
	return values, nil
}

// checkVariables refuses a variable that is neither given nor bound by an earlier one of the chosen calls.
func checkVariables(file suite.File, chosen []suite.Call, given suite.Values) error {
	for _, input := range suite.Inputs(chosen) {
		if given[input.Name] != nil {
			continue
		}
		advice := `add it to the "bind" of an earlier call`
		if at := slices.IndexFunc(file.Calls, func(call suite.Call) bool { return call.Bind.Has(input.Name) }); at >= 0 {
			advice = fmt.Sprintf("run the call %q, which binds it, before this one", file.Calls[at].Name)
		}
		const format = "%s: the call %q uses the unknown variable $%s: pass --var %[3]s=VALUE, or %s"
		return fmt.Errorf(format, file.Path, input.Call, input.Name, advice)
	}
	return nil
}

// maskVariables treats the value of a variable with a name such as token as a credential.
func maskVariables(values suite.Values, secrets secret.Set) {
	for name, value := range values {
		if secret.IsName(name) {
			secrets.Add(rawjson.Text(value))
		}
	}
}

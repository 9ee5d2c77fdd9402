package calls

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcploupe/app/suite"
	"mcploupe/app/target"
	"mcploupe/internal/base/human"
)

// keptFrom returns a binding for each variable that was kept from a result of the call.
func (l *List) keptFrom(call suite.Call) suite.Bindings {
	bindings := suite.Bindings{}
	request := identity(call)
	for _, variable := range l.runner.Variables.All {
		if variable.Origin.Request == request {
			bindings[variable.Name] = variable.Origin.Expression
		}
	}
	return bindings
}

// callsBefore returns the calls that run before the one with a name, which are all for a new call.
func callsBefore(calls []suite.Call, name string) []suite.Call {
	if at := slices.IndexFunc(calls, func(call suite.Call) bool { return call.Name == name }); at >= 0 {
		return calls[:at]
	}
	return calls
}

// link finds the earlier calls that a call's variables were kept from. It returns them with
// the bindings added, and the variables that still no earlier call binds.
func (l *List) link(earlier []suite.Call, call suite.Call) (changed []suite.Call, unbound []string) {
	unbound = slices.DeleteFunc(call.Needs(), func(name string) bool {
		return slices.ContainsFunc(earlier, func(other suite.Call) bool { return other.Bind.Has(name) })
	})
	for _, source := range slices.Backward(earlier) {
		bindings := l.keptFrom(source)
		maps.DeleteFunc(bindings, func(name, _ string) bool { return !slices.Contains(unbound, name) })
		if len(bindings) > 0 {
			unbound = slices.DeleteFunc(unbound, bindings.Has)
			maps.Copy(bindings, source.Bind)
			source.Bind = bindings
			changed = append(changed, source)
		}
	}
	return changed, unbound
}

// bindInEarlierCalls adds to a file the bindings that one of its calls needs.
func (l *List) bindInEarlierCalls(path string, call suite.Call) error {
	file, err := suite.Load(path)
	if err != nil {
		return err
	}
	changed, _ := l.link(callsBefore(file.Calls, call.Name), call)
	for _, source := range changed {
		if err := suite.Put(path, nil, source.Name, &source); err != nil {
			return err
		}
	}
	return nil
}

func (l *List) saved() []suite.Call {
	calls := make([]suite.Call, len(l.Calls))
	for i, call := range l.Calls {
		calls[i] = call.Call
	}
	return calls
}

// DescribeLinks says where a call that is about to be saved will get its variables.
func (l *List) DescribeLinks(oldName string, call suite.Call) string {
	changed, unbound := l.link(callsBefore(l.saved(), oldName), call)
	var lines []string
	for _, source := range changed {
		names := "$" + strings.Join(source.Bind.Names(), ", $")
		lines = append(lines, fmt.Sprintf("The call %q will bind %s.", human.Line(source.Name, 80), names))
	}
	for _, name := range unbound {
		const format = "No earlier call binds $%s. First save the call that it came from, or give run --var %[1]s=VALUE."
		lines = append(lines, fmt.Sprintf(format, name))
	}
	return strings.Join(lines, "\n")
}

// Command is the command line that runs the calls, with a place for each variable that they do not bind.
func (l *List) Command() string {
	words := []string{target.CommandName(), "run", l.File()}
	for _, input := range suite.Inputs(l.saved()) {
		words = append(words, "--var", input.Name+"=VALUE")
	}
	return human.CommandLine(words...)
}

// DescribeChain lists a call's with and bind.
func (c *Call) DescribeChain() string {
	var lines []string
	if c.With != "" {
		lines = append(lines, "with "+c.With)
	}
	for _, name := range c.Bind.Names() {
		lines = append(lines, "bind $"+name+" = "+c.Bind[name])
	}
	return human.Cut(strings.Join(lines, "\n"), 2<<10)
}

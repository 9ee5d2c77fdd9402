package target

import (
	"slices"
	"strings"
)

// Place is a kind of setting that can be optional.
type Place string

// The places of an Optional.
const (
	InArgs   Place = "args"
	InEnv    Place = "env"
	InHeader Place = "headers"
)

// Optional is a setting that is left out when a variable in it is unset or blank. That variable is not asked for.
type Optional struct {
	Variable string `json:"variable"`
	Place    Place  `json:"place"`
	// Name is the environment variable, the header, or the option before the argument. A positional argument has none.
	Name string `json:"name,omitzero"`
}

// RequiredArgs returns the arguments as they are when no optional variable is given.
func (t Target) RequiredArgs() []string {
	return t.withoutOptional(func(string) bool { return false }).Args
}

// withoutOptional returns a copy without the optional settings whose variable has no value.
func (t Target) withoutOptional(hasValue func(variable string) bool) Target {
	t = t.clone()
	if t.Origin == nil {
		return t
	}
	unset := map[Optional]bool{}
	for _, optional := range t.Origin.Optional {
		unset[optional] = !hasValue(optional.Variable)
	}
	isLeftOut := func(place Place, name, text string) bool {
		return slices.ContainsFunc(referredTo(text), func(variable string) bool {
			return unset[Optional{variable, place, name}]
		})
	}
	args := t.Args[:0]
	for _, word := range t.Args {
		if last := len(args) - 1; last >= 0 && args[last] != "" && isLeftOut(InArgs, args[last], word) {
			args = args[:last]
		} else if !isLeftOut(InArgs, "", word) {
			args = append(args, word)
		}
	}
	t.Args = args
	t.Env = slices.DeleteFunc(t.Env, func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		return isLeftOut(InEnv, name, value)
	})
	for name, values := range t.Header {
		t.Header[name] = slices.DeleteFunc(values, func(value string) bool { return isLeftOut(InHeader, name, value) })
		if len(t.Header[name]) == 0 {
			delete(t.Header, name)
		}
	}
	return t
}

// referredTo returns the names of the variables in a text.
func referredTo(text string) (names []string) {
	for _, parts := range reference.FindAllStringSubmatch(text, -1) {
		names = append(names, parts[1])
	}
	return names
}

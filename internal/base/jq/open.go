package jq

import (
	"errors"
	"fmt"
	"strings"
)

// maxVariables bounds the work of CompileOpen, which compiles once for each variable.
const maxVariables = 100

// CompileOpen is Compile for an expression that may use any variable.
// It returns their names, without the $, in the order in which Outputs takes their values.
func CompileOpen(text string) (program *Program, names []string, err error) {
	var declared []string
	for len(names) <= maxVariables {
		program, err = Compile(text, declared...)
		name := undefinedVariable(err)
		if name == "" {
			return program, names, err
		}
		names = append(names, name)
		declared = append(declared, "$"+name)
	}
	return nil, nil, fmt.Errorf("uses more than the limit of %d variables", maxVariables)
}

// undefinedVariable reads the name from gojq's message, since the type of that error is private.
func undefinedVariable(err error) string {
	cause := errors.Unwrap(err)
	if cause == nil {
		return ""
	}
	if name, found := strings.CutPrefix(cause.Error(), "variable not defined: $"); found {
		return name
	}
	return ""
}

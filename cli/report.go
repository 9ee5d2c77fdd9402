package cli

import (
	"cmp"
	"fmt"

	"mcploupe/cli/junit"
)

// writeJUnit writes the report of --junit, and returns the error that the command should end with.
// commandErr comes first: with one, a failure to write is only a warning.
func (c *console) writeJUnit(path, suite string, cases []junit.Case, commandErr error) error {
	err := junit.Write(path, suite, cases, c.secrets)
	if err == nil {
		return commandErr
	}
	if commandErr == nil {
		return fmt.Errorf("--junit: %w", err)
	}
	c.warn("--junit: " + err.Error())
	return commandErr
}

// erroredCase returns a case that err kept from running.
func erroredCase(name string, err error) junit.Case {
	detail := cmp.Or(detailOf(nil, err), err.Error())
	return junit.Case{Name: name, Status: junit.Errored, Message: err.Error(), Detail: detail}
}

// Package jq runs the expressions that users write. They have no access to
// files or the environment, since gojq is given no loader for them.
package jq

import (
	"errors"
	"fmt"
	"sync/atomic"
	"unicode/utf8"

	"github.com/itchyny/gojq"
)

// maxText also bounds the nesting, which gojq compiles by recursion.
const maxText = 64 << 10

// Program is an expression that is ready to run.
type Program struct {
	Query *gojq.Query
	code  *gojq.Code
	// abandoned counts its runs that were given up on, and have yet to end.
	abandoned atomic.Int32
}

// Compile reads an expression. Its error is worded to follow the expression's name.
func Compile(text string, variables ...string) (*Program, error) {
	if len(text) > maxText {
		return nil, fmt.Errorf("is longer than the limit of %d KiB", maxText>>10)
	}
	query, err := gojq.Parse(text)
	if syntax, ok := errors.AsType[*gojq.ParseError](err); ok {
		before := text[:min(len(text), max(0, syntax.Offset-len(syntax.Token)))]
		err = fmt.Errorf("%w at character %d", err, utf8.RuneCountInString(before)+1)
	}
	var code *gojq.Code
	if err == nil {
		code, err = compileGuarded(text, variables)
	}
	if err != nil {
		return nil, fmt.Errorf("is not valid jq: %w", err)
	}
	return &Program{Query: query, code: code}, nil
}

// True reports whether a value is neither false nor null.
func True(value any) bool { return value != nil && value != false }

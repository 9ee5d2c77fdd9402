package schema

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"mcploupe/internal/base/budget"
	"mcploupe/internal/core/format"
)

// Validator checks values against one JSON Schema.
type Validator struct {
	compiled *jsonschema.Schema
	// mu gives the meter to one validation at a time.
	mu    sync.Mutex
	meter meter
}

// Violation is one way in which a value breaks a schema.
type Violation struct {
	// Path is a JSON Pointer into the value; for a missing property, to where it should be.
	Path    string
	Message string
	// Unchecked says that validation gave up, so the value may be valid after all.
	Unchecked bool
}

func (v Violation) String() string { return cmp.Or(v.Path, "the value") + ": " + v.Message }

// Compile prepares a schema, as draft 2020-12 unless it names another. It never
// reads a file or the network, so a $ref that leaves the schema is an error.
func Compile(schema json.RawMessage) (validator *Validator, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("the schema %w", whyStopped(failure, schema))
		}
	}()
	if err := checkValueCount(schema); err != nil {
		return nil, fmt.Errorf("the schema %w", err)
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
	if err != nil {
		return nil, fmt.Errorf("the schema is not JSON: %w", err)
	}
	if parts := countParts(document); parts > maxParts {
		tooLarge := budget.Exceeded(fmt.Sprintf("has %d parts, more than the limit of %d", parts, maxParts))
		return nil, fmt.Errorf("the schema %w", tooLarge)
	}
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.UseLoader(noLoader{})
	compiler.UseRegexpEngine(compilePattern)
	const location = "mcp:///schema.json"
	if err := compiler.AddResource(location, document); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(location)
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if cause, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err); ok {
			return nil, fmt.Errorf("the schema is not valid at %s", violations(cause)[0])
		}
	}
	if err != nil {
		return nil, errors.New(strings.ReplaceAll(err.Error(), location, ""))
	}
	validator = &Validator{compiled: compiled}
	validator.meter.attach(reflect.ValueOf(compiled), map[*jsonschema.Schema]bool{})
	return validator, nil
}

// Validate returns the violations in a value, ordered by path. Where that
// would take too long, it returns one that is Unchecked.
func (v *Validator) Validate(value json.RawMessage) (found []Violation) {
	if err := checkValueCount(value); err != nil {
		return []Violation{{Message: "not checked: it " + err.Error(), Unchecked: true}}
	}
	instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(value))
	if err != nil {
		return []Violation{{Message: "not JSON: " + err.Error()}}
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	ctx, cancel := budget.Start(context.Background(), timeLimit)
	defer cancel()
	v.meter = meter{ctx: ctx, limit: baseSteps + stepsPerByte*len(value)}
	defer func() {
		if failure := recover(); failure != nil {
			found = []Violation{{Message: "not checked: the schema " + whyStopped(failure, value).Error(), Unchecked: true}}
		}
	}()
	failure, ok := errors.AsType[*jsonschema.ValidationError](v.compiled.Validate(instance))
	if !ok {
		return nil
	}
	found = violations(failure)
	slices.SortStableFunc(found, func(a, b Violation) int { return cmp.Compare(a.Path, b.Path) })
	return slices.Compact(found)
}

var (
	english        = message.NewPrinter(language.English)
	pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")
)

func violations(failure *jsonschema.ValidationError) []Violation {
	var path string
	for _, step := range failure.InstanceLocation {
		path += "/" + pointerEscaper.Replace(step)
	}
	var found []Violation
	if required, ok := failure.ErrorKind.(*kind.Required); ok {
		for _, name := range required.Missing {
			found = append(found, Violation{Path: path + "/" + pointerEscaper.Replace(name), Message: "required, but missing"})
		}
		return found
	}
	for _, cause := range likelyCauses(failure) {
		found = append(found, violations(cause)...)
	}
	if len(found) == 0 {
		found = append(found, Violation{Path: path, Message: describe(failure.ErrorKind)})
	}
	return found
}

// likelyCauses leaves out the branches of a union that are for another type of
// value, so that an optional integer is not reported as "want null".
func likelyCauses(failure *jsonschema.ValidationError) []*jsonschema.ValidationError {
	switch failure.ErrorKind.(type) {
	case *kind.AnyOf, *kind.OneOf:
	default:
		return failure.Causes
	}
	// Prefer branches whose constants match, since those tell which branch was meant.
	preferred := slices.DeleteFunc(slices.Clone(failure.Causes), wantsOtherConstant)
	for _, cause := range append(preferred, failure.Causes...) {
		_, wrongType := cause.ErrorKind.(*kind.Type)
		if !wrongType || len(cause.InstanceLocation) > len(failure.InstanceLocation) {
			return []*jsonschema.ValidationError{cause}
		}
	}
	return failure.Causes[:min(1, len(failure.Causes))]
}

func wantsOtherConstant(failure *jsonschema.ValidationError) bool {
	_, isConstant := failure.ErrorKind.(*kind.Const)
	return isConstant || slices.ContainsFunc(failure.Causes, wantsOtherConstant)
}

func describe(problem jsonschema.ErrorKind) string {
	switch problem := problem.(type) {
	case *kind.Maximum:
		return "above the maximum of " + decimal(problem.Want)
	case *kind.Minimum:
		return "below the minimum of " + decimal(problem.Want)
	case *kind.MaxLength:
		return fmt.Sprintf("longer than %d characters", problem.Want)
	case *kind.MinLength:
		return fmt.Sprintf("shorter than %d characters", problem.Want)
	case *kind.Type:
		return fmt.Sprintf("expected %s, got %s", strings.Join(problem.Want, " or "), problem.Got)
	case *kind.Format:
		return format.Expected(problem.Want)
	case *kind.Pattern:
		return "does not match the pattern " + problem.Want
	}
	return problem.LocalizedString(english)
}

func decimal(number *big.Rat) string {
	digits, _ := number.FloatPrec()
	return number.FloatString(digits)
}

type noLoader struct{}

func (noLoader) Load(string) (any, error) {
	return nil, errors.New("references outside the schema are not followed")
}

// uncheckedPattern replaces a pattern that Go cannot compile, such as a lookahead. It matches everything.
type uncheckedPattern string

func (uncheckedPattern) MatchString(string) bool { return true }
func (p uncheckedPattern) String() string        { return string(p) }

func compilePattern(pattern string) (jsonschema.Regexp, error) {
	if compiled, err := regexp.Compile(pattern); err == nil {
		return compiled, nil
	}
	return uncheckedPattern(pattern), nil
}

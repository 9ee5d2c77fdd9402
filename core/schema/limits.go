package schema

import (
	"context"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"mcploupe/internal/base/budget"
	"mcploupe/internal/base/rawjson"
)

const (
	// maxParts limits the subschemas of a schema, since compile time is quadratic in their number.
	maxParts = 10_000
	// maxValues limits a schema or a value before it is read, which takes up to a hundred bytes for each.
	maxValues = 2_000_000
	// A few unions that refer to each other can take 2ⁿ steps on the smallest value.
	baseSteps    = 100_000
	stepsPerByte = 10
	timeLimit    = 10 * time.Second
)

// countParts counts what may be a schema: objects and booleans.
func countParts(document any) (count int) {
	switch document := document.(type) {
	case bool:
		return 1
	case map[string]any:
		count++
		for _, member := range document {
			count += countParts(member)
		}
	case []any:
		for _, element := range document {
			count += countParts(element)
		}
	}
	return count
}

// meter counts the steps of one validation.
type meter struct {
	ctx          context.Context
	steps, limit int
}

// step panics past a limit, since the library has no other way to be stopped.
func (m *meter) step() {
	m.steps++
	if m.steps > m.limit {
		panic(budget.Exceeded(fmt.Sprintf("took more than %d steps", m.limit)))
	}
	if m.ctx.Err() != nil {
		panic(context.Cause(m.ctx))
	}
}

// attach makes every schema reachable from part count a step each time it is applied.
// The counter is installed as the schema's format, the only hook that runs before its subschemas.
func (m *meter) attach(part reflect.Value, seen map[*jsonschema.Schema]bool) {
	switch part.Kind() {
	case reflect.Interface:
		m.attach(part.Elem(), seen)
	case reflect.Slice, reflect.Map:
		for _, element := range part.Seq2() {
			m.attach(element, seen)
		}
	case reflect.Struct:
		for i := range part.NumField() {
			m.attach(part.Field(i), seen)
		}
	case reflect.Pointer:
		switch part.Type() {
		case reflect.TypeFor[*jsonschema.DynamicRef]():
			m.attach(part.Elem(), seen)
		case reflect.TypeFor[*jsonschema.Schema]():
			// The targets of $dynamicRef are in a field that is not exported.
			if schema := (*jsonschema.Schema)(part.UnsafePointer()); schema != nil && !seen[schema] {
				seen[schema] = true
				schema.Format = m.counting(schema.Format)
				m.attach(part.Elem(), seen)
			}
		}
	}
}

// counting wraps a format, which may be nil, so that it counts a step first.
func (m *meter) counting(format *jsonschema.Format) *jsonschema.Format {
	if format == nil {
		format = &jsonschema.Format{Validate: func(any) error { return nil }}
	}
	return &jsonschema.Format{Name: format.Name, Validate: func(value any) error {
		m.step()
		return format.Validate(value)
	}}
}

// hugeExponent matches the numbers that math/big refuses, on which the library panics.
var hugeExponent = regexp.MustCompile(`\d[eE][+-]?0*[1-9]\d{6}`)

// checkValueCount refuses JSON that would take too much memory to read, in words that follow its subject.
func checkValueCount(raw []byte) error {
	if len(raw) <= maxValues {
		return nil
	}
	if count := rawjson.Measure(raw).Values; count > maxValues {
		return budget.Exceeded(fmt.Sprintf("has %d values, more than the limit of %d", count, maxValues))
	}
	return nil
}

// whyStopped describes a panic of the meter or the library, in words that follow "the schema".
func whyStopped(failure any, documents ...[]byte) budget.Exceeded {
	if exceeded, ok := failure.(budget.Exceeded); ok {
		return exceeded
	}
	if slices.ContainsFunc(documents, hugeExponent.Match) {
		return "could not be applied, because a number has an exponent past the limit of one million"
	}
	return "could not be applied, because the validator failed on it"
}

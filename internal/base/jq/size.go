package jq

import (
	"encoding/json"
	"fmt"
	"math/big"

	"mcploupe/internal/base/budget"
)

// The limits of one value, as it would be written out. In memory its parts may be shared, so that
// it is tiny: reduce range(60) as $i ([1]; [., .]) has 61 arrays there, and 2^61 as JSON.
const (
	maxParts = 5_000_000
	maxBytes = 128 << 20
	maxDepth = 10_000
)

var (
	errTooManyParts = budget.Exceeded(fmt.Sprintf("made a value with more than %d million parts", maxParts/1_000_000))
	errTooMuchText  = budget.Exceeded(fmt.Sprintf("made a value with more than %d MiB of text", maxBytes>>20))
	errTooDeep      = budget.Exceeded(fmt.Sprintf("made a value nested deeper than %d levels", maxDepth))
)

// checkSize returns an error if a value is over a limit. It stops counting there.
func checkSize(value any) error {
	var total size
	return total.add(value, 0)
}

type size struct{ parts, bytes int }

func (s *size) add(value any, depth int) error {
	if depth > maxDepth {
		return errTooDeep
	}
	s.parts++
	switch value := value.(type) {
	case string:
		s.bytes += len(value)
	case json.Number:
		s.bytes += len(value)
	case *big.Int:
		s.bytes += value.BitLen() / 3
	case []any:
		for _, element := range value {
			if err := s.add(element, depth+1); err != nil {
				return err
			}
		}
	case map[string]any:
		for name, member := range value {
			s.bytes += len(name)
			if err := s.add(member, depth+1); err != nil {
				return err
			}
		}
	}
	switch {
	case s.parts > maxParts:
		return errTooManyParts
	case s.bytes > maxBytes:
		return errTooMuchText
	}
	return nil
}

// checkEither passes if one of two values is within the limits, which bounds a walk of both side by side.
func checkEither(left, right any) error {
	if !isContainer(left) || !isContainer(right) || checkSize(right) == nil {
		return nil
	}
	return checkSize(left)
}

func isContainer(value any) bool {
	switch value.(type) {
	case []any, map[string]any:
		return true
	}
	return false
}

// checkPath refuses a path whose indexes would pad arrays with too many nulls.
func checkPath(path any) error {
	keys, _ := path.([]any)
	if len(keys) > maxDepth {
		return errTooDeep
	}
	padding := 0.0
	for _, key := range keys {
		padding += max(0, number(key))
	}
	if padding > maxParts {
		return errTooManyParts
	}
	return nil
}

// checkProduct covers the two costly meanings of *: repeating a string, and merging objects.
func checkProduct(left, right any) error {
	if max(textLength(left)*number(right), textLength(right)*number(left)) > maxBytes {
		return errTooMuchText
	}
	return checkEither(left, right)
}

// checkJoin counts the separator once for each element.
func checkJoin(input, separator any) error {
	elements, _ := input.([]any)
	members, _ := input.(map[string]any)
	if float64(len(elements)+len(members))*textLength(separator) > maxBytes {
		return errTooMuchText
	}
	return checkSize(input)
}

// textLength returns 0 for a value that is not a string.
func textLength(value any) float64 {
	text, _ := value.(string)
	return float64(len(text))
}

// number returns 0 for a value that is not a number.
func number(value any) (result float64) {
	switch value := value.(type) {
	case int:
		result = float64(value)
	case float64:
		result = value
	case json.Number:
		result, _ = value.Float64() // out of range, it is an infinity
	case *big.Int:
		result, _ = value.Float64()
	}
	return result
}

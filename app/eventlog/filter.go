package eventlog

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
)

// Filter selects rows. The zero value selects all.
type Filter struct {
	terms []term
	// steps must all match the same step of a row.
	steps      []func(Step) bool
	readsSteps bool
	texts      []textTerm
}

type rowTest func(*Row) bool

type term struct {
	negated bool
	matches rowTest
}

// textTerm is looked for in a row's label and in its records.
type textTerm struct {
	negated bool
	lowered []byte
}

var wordPattern = regexp.MustCompile(`(?:"[^"]*"?|[^\s"])+`)

// ParseFilter reads words that must all match. A word is text, or key:value with
// alternatives separated by commas. A leading - negates a word.
func ParseFilter(text string) (Filter, error) {
	var filter Filter
	for _, word := range wordPattern.FindAllString(strings.ToLower(text), -1) {
		if err := filter.addWord(word); err != nil {
			return Filter{}, err
		}
	}
	return filter, nil
}

// After returns the filter without the rows that began at or before a position in the capture.
func (f Filter) After(position int64) Filter {
	if position > 0 {
		isLater := func(row *Row) bool { return row.Position > position }
		f.terms = append(slices.Clip(f.terms), term{matches: isLater})
	}
	return f
}

func (f *Filter) addWord(word string) error {
	// A negative number is more likely an error code than a negation.
	negated := strings.HasPrefix(word, "-") && strings.Trim(word[1:], "0123456789") != ""
	if negated {
		word = word[1:]
	}
	key, values, hasKey := strings.Cut(word, ":")
	switch {
	case hasKey && stepFields[key] != nil:
		f.addStepTerm(stepFields[key], unquote(values), negated)
	case hasKey && rowKeys[key] != nil:
		return f.addRowTerm(key, unquote(values), negated)
	default:
		f.texts = append(f.texts, textTerm{negated, []byte(unquote(word))})
	}
	return nil
}

func (f *Filter) addRowTerm(key, values string, negated bool) error {
	var alternatives []rowTest
	for value := range strings.FieldsFuncSeq(values, func(r rune) bool { return r == ',' }) {
		matches, err := rowKeys[key](value)
		if err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
		alternatives = append(alternatives, matches)
	}
	if alternatives == nil {
		return nil // the value has not been typed yet
	}
	f.terms = append(f.terms, term{negated: negated, matches: func(row *Row) bool {
		return slices.ContainsFunc(alternatives, func(matches rowTest) bool { return matches(row) })
	}})
	return nil
}

// stepFields are the keys that test a row's steps.
var stepFields = map[string]func(Step) string{
	"event":    func(step Step) string { return string(step.Event) },
	"listener": func(step Step) string { return step.Listener },
	// Both the capture's word and the label match, such as "held" and "paused".
	"outcome": func(step Step) string { return string(step.Outcome) + " " + step.OutcomeLabel() },
}

func (f *Filter) addStepTerm(field func(Step) string, values string, negated bool) {
	// A value matches the start of a word, so that "changed" does not find "unchanged".
	var prefixes []string
	for value := range strings.SplitSeq(values, ",") {
		prefixes = append(prefixes, " "+value)
	}
	matches := func(step Step) bool {
		text := " " + strings.ToLower(field(step))
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.Contains(text, prefix) })
	}
	f.readsSteps = true
	if !negated {
		f.steps = append(f.steps, matches)
		return
	}
	anyStep := func(row *Row) bool { return slices.ContainsFunc(row.Steps, matches) }
	f.terms = append(f.terms, term{negated: true, matches: anyStep})
}

func (f *Filter) matchesStep(step Step) bool {
	return !slices.ContainsFunc(f.steps, func(matches func(Step) bool) bool { return !matches(step) })
}

// unquote removes the quotes around a phrase, and leaves those of a piece of JSON.
func unquote(text string) string {
	if strings.HasPrefix(text, `"`) && !strings.Contains(strings.Trim(text, `"`), `"`) {
		return strings.Trim(text, `"`)
	}
	return text
}

func contains(text, lowered string) bool { return strings.Contains(strings.ToLower(text), lowered) }

// rowKeys are the keys that test a row, each with the parser of its values.
var rowKeys = map[string]func(value string) (rowTest, error){
	"method": func(value string) (rowTest, error) {
		return func(row *Row) bool { return row.Role != 0 && contains(row.Method, value) }, nil
	},
	"tool": func(value string) (rowTest, error) {
		return func(row *Row) bool { return row.Method == schema.MethodCallTool && contains(row.Name, value) }, nil
	},
	"id": func(value string) (rowTest, error) {
		return func(row *Row) bool { return strings.EqualFold(row.ID, value) }, nil
	},
	"status": parseStatus,
	"dir":    parseDirection,
	"kind":   parseKind,
	"slow":   parseSlow,
}

func parseStatus(value string) (rowTest, error) {
	switch status := Status(value); status {
	case Failed:
		return func(row *Row) bool { return row.Status.IsFailure() }, nil
	case "problem":
		return func(row *Row) bool { return row.Status.IsFailure() || row.HasFault }, nil
	case Pending, OK, ToolError, TimedOut, Cancelled:
		return func(row *Row) bool { return row.Status == status }, nil
	}
	return nil, fmt.Errorf("%q is not ok, error, tool-error, timeout, cancelled, pending or problem", value)
}

func parseDirection(value string) (rowTest, error) {
	switch value {
	case "to-server", "out":
		return func(row *Row) bool { return row.Dir == capture.ToServer }, nil
	case "to-client", "in":
		return func(row *Row) bool { return row.Dir == capture.ToClient }, nil
	}
	return nil, fmt.Errorf("%q is not to-server (out) or to-client (in)", value)
}

// parseKind takes any word, since a capture may hold kinds that this release does not know.
func parseKind(value string) (rowTest, error) {
	roles := map[string]jsonrpc.Kind{"request": jsonrpc.Request, "notification": jsonrpc.Notification}
	if role, ok := roles[value]; ok {
		return func(row *Row) bool { return row.Kind == capture.KindMessage && row.Role == role }, nil
	}
	return func(row *Row) bool {
		return string(row.Kind) == value || strings.HasPrefix(string(row.Kind), value+"-")
	}, nil
}

func parseSlow(value string) (rowTest, error) {
	value, faster := strings.CutPrefix(value, "<")
	limit, err := human.ParseDuration(strings.TrimLeft(value, ">="))
	return func(row *Row) bool {
		return row.Duration > 0 && (row.Duration < limit) == faster
	}, err
}

// matchesKeys reports whether a row passes all but the filter's texts.
func (f *Filter) matchesKeys(row *Row) bool {
	if f.steps != nil && !slices.ContainsFunc(row.Steps, f.matchesStep) {
		return false
	}
	return !slices.ContainsFunc(f.terms, func(term term) bool { return term.matches(row) == term.negated })
}

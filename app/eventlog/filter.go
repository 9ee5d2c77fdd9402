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

// Filter chooses rows. The zero value chooses all.
type Filter struct {
	terms []term
	// steps must all hold for one and the same step of a row.
	steps      []func(Step) bool
	readsSteps bool
	texts      []textTerm
}

type term struct {
	negated bool
	matches func(*Row) bool
}

// textTerm is looked for in a row's label and in its records.
type textTerm struct {
	negated bool
	lowered []byte
}

var word = regexp.MustCompile(`(?:"[^"]*"?|[^\s"])+`)

// ParseFilter reads words that must all hold: text, or key:value with
// alternatives parted by commas. A leading - negates a word.
func ParseFilter(text string) (Filter, error) {
	var filter Filter
	for _, written := range word.FindAllString(strings.ToLower(text), -1) {
		written, negated := strings.CutPrefix(written, "-")
		// A negative number is more likely an error code than a negation.
		if negated && strings.Trim(written, "0123456789") == "" {
			written, negated = "-"+written, false
		}
		key, values, _ := strings.Cut(written, ":")
		if field := stepFields[key]; field != nil && strings.Contains(written, ":") {
			filter.addStepTerm(field, unquote(values), negated)
			continue
		}
		parse := keys[key]
		if parse == nil || !strings.Contains(written, ":") {
			filter.texts = append(filter.texts, textTerm{negated, []byte(unquote(written))})
			continue
		}
		var alternatives []func(*Row) bool
		for value := range strings.FieldsFuncSeq(unquote(values), func(r rune) bool { return r == ',' }) {
			matches, err := parse(value)
			if err != nil {
				return Filter{}, fmt.Errorf("%s: %w", key, err)
			}
			alternatives = append(alternatives, matches)
		}
		if alternatives != nil {
			filter.terms = append(filter.terms, term{negated: negated, matches: func(row *Row) bool {
				return slices.ContainsFunc(alternatives, func(matches func(*Row) bool) bool { return matches(row) })
			}})
		}
	}
	return filter, nil
}

var stepFields = map[string]func(Step) string{
	"event":    func(step Step) string { return string(step.Event) },
	"listener": func(step Step) string { return step.Listener },
	"outcome":  Step.OutcomeLabel,
}

func (f *Filter) addStepTerm(field func(Step) string, values string, negated bool) {
	starts := strings.Split(" "+strings.ReplaceAll(values, ",", ", "), ",")
	matches := func(step Step) bool {
		// By the start of a word, so that "changed" does not find "unchanged".
		text := " " + strings.ToLower(field(step))
		return slices.ContainsFunc(starts, func(start string) bool { return strings.Contains(text, start) })
	}
	if f.readsSteps = true; negated {
		f.terms = append(f.terms, term{negated: true, matches: func(row *Row) bool { return slices.ContainsFunc(row.Steps, matches) }})
	} else {
		f.steps = append(f.steps, matches)
	}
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

var keys = map[string]func(value string) (func(*Row) bool, error){
	"method": func(value string) (func(*Row) bool, error) {
		return func(row *Row) bool { return row.Role != 0 && contains(row.Method, value) }, nil
	},
	"tool": func(value string) (func(*Row) bool, error) {
		return func(row *Row) bool { return row.Method == schema.MethodCallTool && contains(row.Name, value) }, nil
	},
	"id": func(value string) (func(*Row) bool, error) {
		return func(row *Row) bool { return strings.EqualFold(row.ID, value) }, nil
	},
	"status": parseStatus,
	"dir":    parseDirection,
	"kind":   parseKind,
	"slow":   parseSlow,
}

func parseStatus(value string) (func(*Row) bool, error) {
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

func parseDirection(value string) (func(*Row) bool, error) {
	dir, ok := map[string]capture.Direction{"to-server": capture.ToServer, "out": capture.ToServer, "to-client": capture.ToClient, "in": capture.ToClient}[value]
	if !ok {
		return nil, fmt.Errorf("%q is not to-server (out) or to-client (in)", value)
	}
	return func(row *Row) bool { return row.Dir == dir }, nil
}

// parseKind takes any word, since a capture may hold kinds that this release does not know.
func parseKind(value string) (func(*Row) bool, error) {
	if role, ok := map[string]jsonrpc.Kind{"request": jsonrpc.Request, "notification": jsonrpc.Notification}[value]; ok {
		return func(row *Row) bool { return row.Kind == capture.KindMessage && row.Role == role }, nil
	}
	return func(row *Row) bool {
		return string(row.Kind) == value || strings.HasPrefix(string(row.Kind), value+"-")
	}, nil
}

func parseSlow(value string) (func(*Row) bool, error) {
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

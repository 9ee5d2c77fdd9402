package check

import (
	"fmt"
	"strings"
	"unicode"

	"mcploupe/internal/base/human"
)

// maxPerRule bounds the findings of one rule in a report. The rest fold into one.
const maxPerRule = 200

// report is a set of findings in which repeats are counted.
type report struct {
	mask    func(string) string
	all     []Finding
	index   map[findingKey]int
	perRule map[string]int
}

type findingKey struct{ rule, subject, message string }

func newReport(mask func(string) string) *report {
	if mask == nil {
		mask = func(text string) string { return text }
	}
	return &report{mask: mask, index: map[findingKey]int{}, perRule: map[string]int{}}
}

func (r *report) findings() []Finding { return append([]Finding(nil), r.all...) }

// site is a subject, with the record and the text that show it.
type site struct {
	report   *report
	subject  string
	record   int64
	evidence []byte
}

func (s site) showing(evidence []byte) site {
	s.evidence = evidence
	return s
}

// flag adds a finding. The message may hold the server's text as it came.
func (s site) flag(broken rule, message string) {
	r := s.report
	key := findingKey{broken.id, r.line(s.subject, 120), r.line(message, 300)}
	if _, seen := r.index[key]; !seen && r.perRule[broken.id] >= maxPerRule {
		key.subject, key.message = "others", fmt.Sprintf("There are more of this kind than the %d that are listed.", maxPerRule)
	}
	if at, seen := r.index[key]; seen {
		r.all[at].Count++
		return
	}
	r.index[key] = len(r.all)
	r.perRule[broken.id]++
	r.all = append(r.all, Finding{
		Rule: broken.id, Severity: broken.severity, Subject: key.subject, Message: key.message, Fix: broken.fix,
		Evidence: r.line(string(s.evidence), 400), Record: s.record, Count: 1,
	})
}

// line masks and cuts text, and spells out what could not be seen.
func (r *report) line(text string, limit int) string {
	var spelled strings.Builder
	for _, char := range human.Cut(r.mask(text), limit) {
		if char > unicode.MaxASCII && invisible(char) && !unicode.In(char, unicode.Join_Control, unicode.Variation_Selector) {
			fmt.Fprintf(&spelled, "<%U>", char)
		} else {
			spelled.WriteRune(char)
		}
	}
	return human.Line(spelled.String(), 2*limit)
}

package check

import (
	"fmt"
	"strings"
	"unicode"

	"mcploupe/internal/base/human"
)

// maxPerRule limits the findings of one rule in a report. The rest are counted in one finding.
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

// site is the place being checked: the subject, record and evidence that a finding there would have.
type site struct {
	report   *report
	subject  string
	record   int64
	evidence []byte
}

func (s site) withEvidence(evidence []byte) site {
	s.evidence = evidence
	return s
}

// add reports a finding. The message may contain the server's raw text, which is masked and escaped here.
func (s site) add(broken rule, message string) {
	r := s.report
	key := findingKey{broken.id, r.line(s.subject, 120), r.line(message, 300)}
	if _, seen := r.index[key]; !seen && r.perRule[broken.id] >= maxPerRule {
		key.subject = "others"
		key.message = fmt.Sprintf("Only the first %d findings of this rule are listed.", maxPerRule)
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

// line masks and truncates text, and writes invisible characters as <U+200B>.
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

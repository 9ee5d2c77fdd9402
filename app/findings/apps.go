package findings

import (
	"slices"

	"mcploupe/app/apphost"
	"mcploupe/core/capture"
	"mcploupe/core/check"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// maxFound limits the findings, since a view can fail in any number of ways.
const maxFound = 200

// addViewProblem lists a problem that the host of an MCP App recorded.
func (f *failures) addViewProblem(record capture.Record) {
	var problem apphost.Problem
	if record.Fault == "" || rawjson.Decode(record.Raw, &problem) != nil {
		return
	}
	line := func(text string) string { return human.Line(f.mask(text), 400) }
	finding := check.Finding{
		Rule:     line(problem.Rule),
		Severity: check.Error,
		Subject:  "view of " + line(problem.Tool),
		Message:  line(problem.Message),
		Fix:      line(problem.Fix),
		Evidence: line(problem.Evidence),
		Record:   record.Seq,
		Count:    1,
	}
	at := slices.IndexFunc(f.found, func(found check.Finding) bool {
		return found.Subject == finding.Subject && found.Message == finding.Message
	})
	if at >= 0 {
		f.found[at].Count++
	} else if len(f.found) < maxFound {
		f.found = append(f.found, finding)
	}
}

package change

import (
	"fmt"
	"strings"

	"mcploupe/internal/base/human"
)

// Compared reports whether the two captures had anything to compare. Two requests without a reply are not alike.
func (r Report) Compared() bool {
	return len(r.Changes) > 0 || r.Capabilities || r.Lists > 0 || r.Paired > r.Unanswered
}

// Complete reports whether there was something to compare, and no request or list was left out.
func (r Report) Complete() bool {
	return r.Compared() && r.OnlyBefore+r.OnlyAfter+r.Unanswered+r.UnmatchedLists == 0
}

// WithoutChanges says what it means that a report has no changes.
func (r Report) WithoutChanges() string {
	switch {
	case !r.Compared():
		return "Nothing was compared: the captures have no answered request in common."
	case !r.Complete():
		return "No differences in what could be compared."
	}
	return "No differences."
}

// Scope says what was compared, and what was not.
func (r Report) Scope() string {
	compared := []string{human.Count(r.Paired-r.Unanswered, "answer")}
	if r.Lists > 0 {
		compared = append(compared, human.Count(r.Lists, "list"))
	}
	if r.Capabilities {
		compared = append(compared, "the capabilities")
	}
	text := fmt.Sprintf("Compared %s. Unmatched requests: %d in the old capture, %d in the new.",
		strings.Join(compared, ", "), r.OnlyBefore, r.OnlyAfter)
	if r.Unanswered > 0 {
		text += " " + human.Count(r.Unanswered, "request") + " got no reply in either."
	}
	if r.UnmatchedLists > 0 {
		text += " Left out " + human.Count(r.UnmatchedLists, "list") + " that only one capture has."
	}
	return text
}

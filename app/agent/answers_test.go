package agent

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"mcploupe/internal/dev/mcptest"
)

var cutNote = regexp.MustCompile(`\n\[Cut at .* uri (\S+) .*\]$`)

func TestPagesJoinToTheWholeAnswer(t *testing.T) {
	var kept answers
	whole := strings.Repeat("€", pageBytes)
	joined := ""
	for next := kept.firstPage(failure(whole)); ; {
		mcptest.Equal(t, "valid UTF-8", utf8.ValidString(next.text), true)
		joined += cutNote.ReplaceAllString(next.text, "")
		note := cutNote.FindStringSubmatch(next.text)
		if note == nil {
			break
		}
		next = kept.rest(note[1])
	}
	mcptest.Equal(t, "the joined pages are the answer", joined == whole, true)
}

func TestOldestCutAnswersAreDropped(t *testing.T) {
	var kept answers
	large := strings.Repeat("x", maxKeptBytes/2+1)
	kept.keep(large)
	kept.keep(large)
	for uri, want := range map[string]string{
		fmt.Sprintf(restFormat, 1, 0):          "no longer kept",
		fmt.Sprintf(restFormat, 2, 0):          "xxx",
		fmt.Sprintf(restFormat, 2, -1):         "outside the answer",
		fmt.Sprintf(restFormat, 2, len(large)): "outside the answer",
		fmt.Sprintf(restFormat, 3, 0):          "no such answer",
		restPrefix + "two":                     "no such answer",
	} {
		mcptest.Contains(t, kept.rest(uri).text, want)
	}
}

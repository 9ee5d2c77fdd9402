package agent

import (
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
)

const (
	// pageBytes is about 4,000 tokens, well under what clients accept from a tool.
	pageBytes = 16_000
	// maxKeptBytes bounds the cut answers that can still be read. The newest is always kept.
	maxKeptBytes = 32 << 20
	restPrefix   = "mcploupe://answer/"
	restFormat   = restPrefix + "%d?offset=%d"
)

// answer is what a tool says.
type answer struct {
	text   string
	failed bool
}

func success(lines ...string) answer { return answer{text: strings.Join(lines, "\n")} }

func failure(lines ...string) answer { return answer{text: strings.Join(lines, "\n"), failed: true} }

// withNotes adds our own remarks, apart from the server's text.
func (a answer) withNotes(notes ...string) answer {
	if len(notes) > 0 {
		a.text += "\n\n--- mcploupe ---\n" + strings.Join(notes, "\n")
	}
	return a
}

func (a answer) result() schema.ToolResult {
	return schema.ToolResult{Content: []schema.Content{schema.Text(a.text)}, IsError: a.failed}
}

// answers keeps the answers that were cut, so that reading on repeats nothing on the server.
type answers struct {
	mu   sync.Mutex
	kept []string
	// dropped counts the answers before kept[0]. Answers are numbered from 1.
	dropped int
	bytes   int
}

func (a *answers) firstPage(whole answer) answer {
	if !utf8.ValidString(whole.text) {
		whole.text = string(human.EscapeInvalid([]byte(whole.text)))
	}
	if len(whole.text) > pageBytes {
		whole.text = page(a.keep(whole.text), whole.text, 0)
	}
	return whole
}

func (a *answers) keep(text string) (number int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.kept = append(a.kept, text)
	a.bytes += len(text)
	for a.bytes > maxKeptBytes && len(a.kept) > 1 {
		a.bytes -= len(a.kept[0])
		a.kept[0] = ""
		a.kept = a.kept[1:]
		a.dropped++
	}
	return a.dropped + len(a.kept)
}

// rest returns the page that a URI names.
func (a *answers) rest(uri string) answer {
	a.mu.Lock()
	defer a.mu.Unlock()
	var number, offset int
	_, err := fmt.Sscanf(uri, restFormat, &number, &offset)
	if err != nil || number < 1 || number > a.dropped+len(a.kept) {
		return failure("There is no such answer. Copy the URI from the end of the answer that was cut.")
	}
	if number <= a.dropped {
		return failure("That answer is no longer kept, since newer ones took its place. Repeat the request.")
	}
	text := a.kept[number-a.dropped-1]
	if offset < 0 || offset >= len(text) {
		return failure(fmt.Sprintf("The offset is outside the answer. Use one from 0 to %d.", len(text)-1))
	}
	return success(page(number, text, offset))
}

func page(number int, text string, offset int) string {
	start := runeStart(text, offset)
	if len(text)-start <= pageBytes {
		return text[start:]
	}
	end := runeStart(text, start+pageBytes)
	const note = "%s\n[Cut at byte %d of %d. For more, use the read tool with the uri %s (any offset works; " +
		"the server is not asked again).]"
	return fmt.Sprintf(note, text[start:end], end, len(text), fmt.Sprintf(restFormat, number, end))
}

func runeStart(text string, at int) int {
	for at > 0 && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}

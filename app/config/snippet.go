package config

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"mcploupe/internal/base/files"
)

// snippetStart matches the start of a JSON object, or of its members without the braces, after any comments.
var snippetStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[\s\x{A0}]|//.*\n|/\*(?s:.*?)\*/)*(\{|"[^"\n]*"\s*:)`)
})

func unfenced(text string) string {
	text = strings.TrimPrefix(text, "\uFEFF")
	if parts := codeFence.FindStringSubmatch(text); parts != nil {
		return parts[1]
	}
	return text
}

// IsSnippet reports whether a text is meant as JSON configuration, and not as a command or a URL.
func IsSnippet(text string) bool { return snippetStart().MatchString(unfenced(text)) }

// ParseSnippet reads JSON configuration as a README gives it. The origins of its entries name no file.
func ParseSnippet(text string) ([]Entry, error) {
	if len(text) > files.MaxBytes {
		return nil, fmt.Errorf("the text is longer than the limit of %d MiB", files.MaxBytes>>20)
	}
	text = unfenced(text)
	start := snippetStart().FindStringSubmatch(text)
	if start == nil {
		return nil, errors.New("the text is not a JSON object")
	}
	if start[1] == "{" {
		text = strings.TrimSuffix(strings.TrimSpace(text), ",") // one that was copied out of a longer file
	} else {
		text = "{" + text + "\n}"
	}
	file := File{uses: map[string]int{}}
	if err := file.parse(source{}, []byte(text)); err != nil {
		return nil, err
	}
	if len(file.Entries) == 0 {
		return nil, errors.New(`the JSON lists no server: paste "mcpServers", or one entry with a "command" or a "url"`)
	}
	for i, entry := range file.Entries {
		file.Entries[i].Name = cmp.Or(entry.Name, entry.Target.Name())
	}
	return file.Entries, nil
}

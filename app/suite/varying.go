package suite

import (
	"regexp"
	"strings"
	"sync"
)

// varyingWords end the keys of values that differ from run to run.
const varyingWords = `id|uuid|guid|ulid|token|cursor|etag|nonce|at|ts|time|timestamp|date|now|created|updated|modified|` +
	`expires|duration|elapsed|latency|uptime|ms|ns`

// varyingShapes are values that differ from run to run, whatever their key.
var varyingShapes = []string{
	`(?i:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})`, // UUID
	`(?i:\b[0-9a-f]{16,}\b)`,                           // hash, or long number
	`\b[0-7][0-9A-Z]{25}\b`,                            // ULID
	`\b[a-z]{2,8}_[A-Za-z]*\d[A-Za-z0-9]{5,}`,          // cus_9s6XKzkN
	`\b[12]\d{9}(?:\d{3})?\b`,                          // seconds or milliseconds since 1970
	`\b\d{4}[-/]\d\d[-/]\d\d`,
	`\b\d\d?[/.]\d\d?[/.]\d{4}\b`,
	`\b(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? +)?(?:\d\d? )?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]* +\d`,
	`\b\d\d?:\d\d\b`,
	`\b\d[\d.]* ?(?:ms|µs|ns)\b`,
	`#\d+`,
	`(?:\b(?i:id)|_id|[a-z]I[dD])\b["']?(?: ?[:=] ?| \S*\d)`, // id: x, "userId": 7, ID 7
}

var (
	varyingKey = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:^|[-_. ])(?:` + varyingWords + `)$`)
	})
	varyingText = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(strings.Join(varyingShapes, "|"))
	})
	camelCaseGap = regexp.MustCompile(`([a-z0-9])([A-Z])`)
)

// keyVaries reports whether a key names an id or a time, as createdAt and user_id do.
func keyVaries(key string) bool {
	return varyingKey().MatchString(camelCaseGap.ReplaceAllString(key, "${1}_${2}"))
}

// steadyStart returns a text up to the first word that is an id or a time, or is one of some values that vary.
func steadyStart(text string, varyingValues []string) string {
	end := len(text)
	if found := varyingText().FindStringIndex(text); found != nil {
		end = found[0]
	}
	for _, value := range varyingValues {
		if at := strings.Index(text, value); at >= 0 && value != "" {
			end = min(end, at)
		}
	}
	if end == len(text) {
		return text
	}
	return text[:strings.LastIndexAny(text[:end], " \n\t/")+1]
}

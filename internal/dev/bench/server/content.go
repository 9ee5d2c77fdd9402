package main

import "fmt"

const workingTools = `{"name":"echo","description":"Returns its message.",` +
	`"inputSchema":{"type":"object","properties":{"message":{"type":"string"}}}},` +
	`{"name":"big","description":"Returns a long log.","inputSchema":{"type":"object"}},` +
	`{"name":"big_json","description":"Returns a long text that is JSON.","inputSchema":{"type":"object"}},` +
	`{"name":"burst","description":"Sends log messages, and then a result.",` +
	`"inputSchema":{"type":"object","properties":{"count":{"type":"integer"}}}}`

// toolFormat takes a name, a verb, a noun, a number and whether the tool is read-only.
const toolFormat = `,{"name":"%s",` +
	`"description":"Use this to %s one %[3]s or several in workspace %[4]d. Results are paged, and newest first.",` +
	`"inputSchema":{"type":"object","properties":{` +
	`"%[3]s_id":{"type":"string","description":"The id of the %[3]s in workspace %[4]d."},` +
	`"query":{"type":"string","description":"Words that must appear."},` +
	`"state":{"type":"string","enum":["open","closed","all"],"default":"open"},` +
	`"labels":{"type":"array","items":{"type":"string"},"description":"Labels that must all be set."},` +
	`"limit":{"type":"integer","minimum":1,"maximum":100,"description":"The size of a page."}},` +
	`"required":["%[3]s_id"]},"annotations":{"readOnlyHint":%[5]t}}`

// endMarker shows that a long text arrived whole.
const endMarker = "the end of the text"

var (
	verbs = []string{"list", "get", "create", "update", "delete", "search", "archive"}
	nouns = []string{
		"issue", "invoice", "customer", "deployment", "document", "channel",
		"order", "report", "project", "comment", "webhook",
	}
)

func toolName(n int) string {
	return fmt.Sprintf("%s_%s_%d", verbs[n%len(verbs)], nouns[n%len(nouns)], n)
}

// toolList has definitions of about 700 bytes, and no two schemas alike.
func toolList(count int) []byte {
	list := []byte(`{"tools":[` + workingTools)
	for n := 5; n <= count; n++ {
		list = fmt.Appendf(list, toolFormat, toolName(n), verbs[n%len(verbs)], nouns[n%len(nouns)], n, n%len(verbs) < 2)
	}
	return append(list, "]}"...)
}

func logText(size int) string {
	text := make([]byte, 0, size+200)
	for n := 1; len(text) < size; n++ {
		text = fmt.Appendf(text, "line %d: worker %d finished %s in %d ms with status 200\n", n, n%16, toolName(n), n*37%900)
	}
	return string(text) + endMarker
}

// jsonText has that size once its quotes are escaped, since the Inspector refuses a message past 10 MiB.
func jsonText(size int) string {
	const quotesEach = 16
	text := append(make([]byte, 0, size+200), '[')
	for n := 1; len(text)+n*quotesEach < size; n++ {
		text = fmt.Appendf(text, `{"id":%d,"title":"%s","open":%t,"price":%d.50,"labels":["%s","bench"]},`,
			n, toolName(n), n%3 == 0, n*37%900, nouns[n%len(nouns)])
	}
	return string(text) + `"` + endMarker + `"]`
}

package change

import (
	"fmt"
	"strings"
	"testing"

	"mcploupe/internal/dev/mcptest"
)

func TestCapturesDiffer(t *testing.T) {
	before := mcptest.Conversation(t,
		`>{"id":1,"method":"initialize"}`, `<{"id":1,"result":{"capabilities":{"logging":{},"tools":{},"resources":{"subscribe":true}}}}`,
		`>{"id":2,"method":"tools/list"}`, `<{"id":2,"result":{"tools":[{"name":"stale"}]}}`,
		`>{"id":3,"method":"tools/list"}`, `<{"id":3,"result":{"tools":[{"name":"a"}],"nextCursor":"n"}}`,
		`>{"id":4,"method":"tools/list","params":{"cursor":"n"}}`, `<{"id":4,"result":{"tools":[{"name":"b"}]}}`,
		`>{"id":5,"method":"tools/list"}`, `<{"id":5,"result":{"tools":[{"name":"unfinished"}],"nextCursor":"m"}}`,
		`>{"id":6,"method":"prompts/list"}`, `<{"id":6,"result":{"prompts":[{"name":"only here"}]}}`,
		`>{"id":7,"method":"resources/list"}`, `<{"id":7,"result":{"resources":[]}}`,
		`>{"id":8,"method":"tools/call","params":{"name":"a","arguments":{"x":1,"y":2}}}`, `<{"id":8,"result":{"n":1,"m":2}}`,
		`>{"id":9,"method":"tools/call","params":{"name":"a","arguments":{"x":1,"y":2}}}`, `<{"id":9,"result":{"n":2}}`,
		`>{"id":10,"method":"tools/call","params":{"name":"b"}}`, `<{"id":10,"result":{}}`,
		`>{"id":11,"method":"resources/read","params":{"uri":"u"}}`, `<{"id":11,"error":{"code":1,"message":"no"}}`,
		`>{"id":12,"method":"tools/call","params":{"name":"alone"}}`, `<{"id":12,"result":{}}`,
	)
	after := mcptest.Conversation(t,
		`>{"id":"a","method":"initialize"}`, `<{"id":"a","result":{"capabilities":{"tools":{"listChanged":false},"resources":{},"prompts":{}}}}`,
		`>{"id":"b","method":"tools/list"}`, `<{"id":"b","result":{"tools":[{"name":"a"},{"name":"c"}]}}`,
		`>{"id":"c","method":"resources/list"}`, `<{"id":"c","error":{"code":1,"message":"no"}}`,
		`>{"id":"d","method":"tools/call","params":{"arguments":{"y":2,"x":1},"name":"a"}}`, `<{"id":"d","result":{"m":2,"n":1,"isError":false}}`,
		`>{"id":"e","method":"tools/call","params":{"name":"a","arguments":{"x":1,"y":2}}}`, `<{"id":"e","result":{"n":3}}`,
		`>{"id":"f","method":"tools/call","params":{"name":"b"}}`, `<{"id":"f","result":{"isError":true}}`,
		`>{"id":"g","method":"resources/read","params":{"uri":"u"}}`, `<{"id":"g","result":{}}`,
	)
	var got strings.Builder
	for _, change := range mcptest.Must(Captures(t.Context(), before, after)) {
		fmt.Fprintln(&got, change.Kind, change.Key+":", change.Summary(), change.Breaking())
	}
	mcptest.Equal(t, "the changes", got.String(), `capability logging: removed true
capability resources: subscribe is no longer offered true
capability prompts: added false
tool b: removed true
tool c: added false
answer resources/list: a success became an error true
answer tools/call a {"x":1,"y":2}: the result differs false
answer tools/call b: a success became a tool error true
answer resources/read u: an error became a success false
`)
	report := mcptest.Must(Compare(t.Context(), before, after))
	mcptest.Equal(t, "paired and alone", [3]int{report.Paired, report.OnlyBefore, report.OnlyAfter}, [3]int{4, 1, 0})
}

func TestOnlyTheServersOwnAnswersAreCompared(t *testing.T) {
	plain := mcptest.Conversation(t,
		`>{"id":1,"method":"tools/call","params":{"name":"edited"}}`, `<{"id":1,"result":{"by":"server"}}`,
		`>{"id":2,"method":"tools/call","params":{"name":"handled"}}`, `<{"id":2,"result":{"by":"server"}}`,
		`>{"id":3,"method":"tools/call","params":{"name":"stubbed"}}`, `<{"id":3,"result":{"by":"server"}}`,
	)
	report := mcptest.Must(Compare(t.Context(), plain, mcptest.AlteredConversation(t)))
	mcptest.Equal(t, "the changes", len(report.Changes), 0)
	mcptest.Equal(t, "paired and alone", [3]int{report.Paired, report.OnlyBefore, report.OnlyAfter}, [3]int{2, 1, 0})
}

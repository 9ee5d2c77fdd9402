package rule

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/dev/mcptest"
)

const request = `{"jsonrpc":"2.0", "id":1, "method":"tools/call", "params":{"z":1.10,"name":"echo","arguments":{"n":9007199254740993,"message":"hi\u0021"}}}`

// through sends the request through a table to a handler that returns the params, and gives the reply and the trace.
func through(table *dispatch.Table) (reply string, trace []capture.Record) {
	flow := dispatch.Flow{
		Table: table, Yield: func() {}, Session: dispatch.NewSession(dispatch.Identity{ID: "s1"}),
		Record: func(record capture.Record) int64 {
			if record.Kind == capture.KindListener {
				trace = append(trace, record)
			}
			return 1
		},
	}
	messages, _, _ := jsonrpc.Parse([]byte(request))
	raw := flow.Request(context.Background(), messages[0], func(_ context.Context, handled jsonrpc.Message) (rawjson.Value, error) { return handled.Params, nil })
	return string(raw), trace
}

func tableOf(rules []*Rule) *dispatch.Table {
	table := new(dispatch.Table)
	Install(table, rules, func(string, string) {})
	return table
}

func TestActions(t *testing.T) {
	t.Setenv("HOME", "/home/me")
	for members, want := range map[string][]string{
		`"set":".params.arguments.message |= ascii_upcase"`: {"changed", `{"z":1.10,"name":"echo","arguments":{"n":9007199254740993,"message":"HI!"}}`},
		`"set":".params.arguments.n += 1"`:                  {"changed", `"z":1.10`, `{"n":9007199254740994,"message":"hi\u0021"}`},
		`"set":".params = {a: .params.z}"`:                  {"changed", `{"a":1.10}`},
		`"set":"."`:                                         {"unchanged", `"hi\u0021"`},
		`"when":".params.name == \"add\"","fail":{}`:        {"skipped", `"result"`},
		`"fail":{"code":4001,"message":"not today"}`:        {"failed", `{"code":4001,"message":"not today"}`},
		`"log":"[$method, $session.id, $request.id, env]"`:  {"unchanged", `["tools/call","s1",1,{}]`},
		`"break":true`:                                      {"unchanged", `"result"`},
		`"set":".id + \"x\""`:                               {"failed", `-32603`, "cannot add"},
		`"respond":"{name: .params.name}"`:                  {"answered", `"id":1,"result":{"name":"echo"}`},
		`"respond":".id"`:                                   {"failed", "-32603", "must be an object"},
		`"when":".id + \"x\"","log":"."`:                    {"failed", `"result"`, "the message went on"},
		`"break":true,"log":"., ."`:                         {"failed", `"result"`, "the message went on"},
		`"when":".id + \"x\"","fail":{"code":4001}`:         {"failed", "-32603", "cannot add"},
		`"set":"., ."`:                                      {"failed", "several"},
		`"set":".params"`:                                   {"failed", "not a JSON-RPC message"},
		`"when":"until(false; .)","set":"."`:                {"failed", "longer than 1s"},
	} {
		reply, trace := through(tableOf(mcptest.Must(Parse("f", []byte(`{"listeners":[{"name":"l","on":"request",`+members+`}]}`)))))
		mcptest.Equal(t, members, string(trace[0].Outcome), want[0])
		mcptest.Contains(t, reply+trace[0].Note, want[1:]...)
	}
}

func TestVersion1SampleRunsTheSameHoweverItIsSaved(t *testing.T) {
	clean := string(mcptest.Must(os.ReadFile("testdata/version1.json")))
	saved := "\uFEFF// mine\r\n" + strings.NewReplacer("\n", "\r\n", `"when"`, `/* why */ "When"`, `"response"`, `"Response"`, `"}`, `",}`, `"version": 1,`, "").Replace(clean) + "// end"
	for _, text := range []string{clean, saved} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			reply, trace := through(tableOf(mcptest.Must(Parse("f", []byte(text)))))
			got := fmt.Sprint(time.Since(began))
			for _, record := range trace {
				got += " " + record.Listener + ":" + string(record.Outcome)
			}
			mcptest.Equal(t, "trace", got, "250ms shout:changed deny:skipped lag:unchanged")
			mcptest.Contains(t, reply, "HI!")
		})
	}
}

func TestMistakesNameTheListenerAndThePlace(t *testing.T) {
	for members, want := range map[string]string{
		`"on":"request","wen":"."`:                `line 2, column 28: the listener "l" has the unknown key "wen"`,
		`"on":"requests"`:                         `line 2, column 18: in the listener "l", "on" is "requests"`,
		`"on":"request","set":".a |= |"`:          `line 2, column 34: in the listener "l", "set" is not valid jq: unexpected token "|" at character 7`,
		`"on":"request","log":"input"`:            `"log" is not valid jq`,
		`"on":"request","log":"$nope"`:            `$nope`,
		`"on":"request","delay":250`:              `write "250ms" or "250s"`,
		`"on":"request","priority":"high"`:        `"priority" cannot be a string`,
		`"on":"request","fail":{"msg":"x"}`:       `unknown key "msg"`,
		`"on":"tools-changed","set":"."`:          `carries no message`,
		`"on":"response","respond":"{}"`:          `carries no request`,
		`"on":"request","respond":"{}","fail":{}`: `cannot be used with "fail"`,
		`"on":"request","after":-1`:               `"after" cannot be negative`,
		`"on":"request","times":-1`:               `"times" cannot be negative`,
		`"on":"request","times":"2"`:              `"times" cannot be a string`,
		`"on":"request","ON":"error"`:             `the key "on" twice`,
		`"on":"error"},{"name":"l","on":"error"`:  `two listeners are named "l"`,
		`"on":`:                                   `f.json, line 2, column 18`,
	} {
		_, err := Parse("f.json", []byte("{\"listeners\":[\n{\"name\":\"l\","+members+"}]}"))
		mcptest.Contains(t, fmt.Sprint(err), want)
	}
	_, err := Parse("f.json", []byte(`{"version":2,"listeners":[]}`))
	mcptest.Contains(t, fmt.Sprint(err), "version 2")
}

func TestBrokenFileLeavesTheLastGoodSetRunning(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		file := File{Path: filepath.Join(t.TempDir(), "l.json"), Table: new(dispatch.Table)}
		loads := make(chan error)
		go file.Watch(t.Context(), func(err error) { loads <- err })
		for _, step := range []struct{ code, problem, runs string }{{"1", "<nil>", "1"}, {"2,,", "l.json, line 1", "1"}, {"3", "<nil>", "3"}} {
			mcptest.Equal(t, "writing", os.WriteFile(file.Path, []byte(`{"listeners":[{"name":"l","on":"request","fail":{"code":`+step.code+`}}]}`), 0o600), nil)
			mcptest.Contains(t, fmt.Sprint(<-loads), step.problem)
			reply, _ := through(file.Table)
			mcptest.Contains(t, reply, `"code":`+step.runs)
		}
	})
}

func TestEditKeepsCommentsAndOtherListeners(t *testing.T) {
	text := []byte("{\"listeners\": [\n    // keep me\n    {\"name\": \"a\", \"On\": \"error\" /* and me */, \"log\": \".\"},\n    {\"name\": \"b\", \"on\": \"error\"}\n]}")
	text = mcptest.Must(Edit("f", text, "a", &Spec{Name: "a", On: "request", Enabled: new(false)}))
	text = mcptest.Must(Edit("f", text, "", &Spec{Name: "c", On: "error", Set: `.a = "b"`}))
	text = mcptest.Must(Edit("f", text, "b", nil))
	mcptest.Equal(t, "file", string(text), `{"listeners": [
    // keep me
    {"name": "a", "On": "request" /* and me */, "enabled": false},
    {"name": "c", "on": "error", "set": ".a = \"b\""}
]}
`)
	_, err := Edit("f", text, "", &Spec{Name: "c", On: "error"})
	mcptest.Contains(t, fmt.Sprint(err), "two listeners")
}

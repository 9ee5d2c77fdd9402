package check

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"mcploupe/core/capture"
	"mcploupe/internal/core/wire"
	"mcploupe/internal/dev/mcptest"
)

type scenario func(t *testing.T) []Finding

func played(play func(*script)) scenario {
	return func(t *testing.T) []Finding {
		s := newScript(mcptest.NewCapture(t))
		play(s)
		return s.findings(t)
	}
}

func says(line string) scenario { return played(func(s *script) { s.say(capture.ToClient, line) }) }

func replies(method, reply string) scenario {
	return played(func(s *script) { s.call(method, `{}`, reply) })
}

func lists(method, entries string) scenario {
	return replies(method, `"result":{"`+listKinds[method].member+`":[`+entries+`]}`)
}

func tool(name, description, input string) string {
	return `{"name":"` + name + `","description":"` + description + `","inputSchema":{"type":"object"` + input + `}}`
}

func named(name string) scenario     { return lists("tools/list", tool(name, "d", "")) }
func described(text string) scenario { return lists("tools/list", tool("a", text, "")) }
func takes(input string) scenario    { return lists("tools/list", tool("a", "d", ","+input)) }

func returns(result string) scenario {
	return played(func(s *script) {
		s.call("tools/list", `{}`, `"result":{"tools":[{"name":"a","description":"d","inputSchema":{"type":"object"},"outputSchema":{"type":"object","required":["n"]}}]}`)
		s.call("tools/call", `{"name":"a"}`, `"result":`+result)
	})
}

func pages(last string) scenario {
	return played(func(s *script) {
		s.call("tools/list", `{}`, `"result":{"tools":[],"nextCursor":"a"}`).call("tools/list", `{"cursor":"a"}`, `"result":{"tools":[]`+last+`}`)
	})
}

func stateless(result string) scenario {
	return func(t *testing.T) []Finding {
		store := mcptest.NewCapture(t)
		s := &script{Link: wire.NewLink(store, wire.DefaultMaxMessage), store: store}
		return s.call("tools/list", `{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"}}`, `"result":`+result).findings(t)
	}
}

func probed(method, reply string) scenario {
	return func(t *testing.T) []Finding {
		behaviour := mcptest.Behaviour{Replies: map[string]string{method: reply}}
		if reply == "silence" {
			return probe(t, Checker{Patience: time.Second}, mcptest.Stdio(behaviour))
		}
		return probe(t, Checker{}, mcptest.HTTP(t, behaviour, nil))
	}
}

func refusedOverHTTP(method string, status int) scenario {
	return func(t *testing.T) []Finding {
		return probe(t, Checker{}, mcptest.HTTP(t, mcptest.Behaviour{}, mcptest.Respond(method, status, "no")))
	}
}

// overHTTP records a request within a session, and its HTTP response.
func overHTTP(method string, status int, body string) scenario {
	return played(func(s *script) {
		s.SetSession("s1")
		sent := s.Observe(capture.ToServer, wire.Packet{Raw: []byte(`{"jsonrpc":"2.0","id":9,"method":"` + method + `"}`)})
		s.Record(capture.Record{Kind: capture.KindHTTPResponse, Exchange: sent.Seq, HTTP: &capture.HTTP{Status: status}})
		s.Record(capture.Record{Kind: capture.KindHTTPBody, Exchange: sent.Seq, Raw: []byte(body)})
	})
}

func failure(code int) string { return fmt.Sprintf(`"error":{"code":%d,"message":"no"}`, code) }

const (
	logLine   = `{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":1}}`
	cacheable = `"resultType":"complete","ttlMs":0,"cacheScope":"public"`
)

// cases has, for each rule, scenarios in which it alone fires and scenarios in which nothing does.
var cases = map[rule]struct{ fires, quiet []scenario }{
	noise: {
		[]scenario{says("Listening"), says(`{"level":"info"}`)},
		[]scenario{says(logLine), played(func(s *script) { s.say(capture.ToServer, "hello") })},
	},
	appURI: {
		[]scenario{
			toolMeta(`{"ui":{"resourceUri":"https://a.example"}}`), toolMeta(`{"ui":{"resourceUri":""}}`),
			lists("resources/list", `{"name":"a","uri":"file:///a",`+viewType+`}`),
		},
		[]scenario{toolMeta(viewMeta), toolMeta(`{"ui":{"domain":"its own"}}`), toolMeta(`{"ui":"compact"}`)},
	},
	appUnreadable: {
		[]scenario{probedView(failure(-32002)), probedView(failure(-32601))},
		[]scenario{probedView(viewReply)},
	},
	appContent: {
		[]scenario{
			viewResult(`{"contents":[]}`), viewContent(`"mimeType":"text/html","text":"<p>"`), viewContent(`"text":"<p>"`),
			viewContent(viewType + `,"text":""`), viewContent(viewType + `,"text":"dist/index.html"`), viewContent(viewType + `,"blob":"aGk="`),
		},
		[]scenario{
			viewContent(viewHTML), viewContent(viewType + `,"blob":"PHA+aGk="`),
			replies("resources/read", `"result":{"contents":[{"uri":"ui://other","mimeType":"text/uri-list","text":"a"}]}`),
		},
	},
	appMetadata: {
		[]scenario{
			toolMeta(`{"ui":"ui://a"}`), toolMeta(`{"ui":{"resourceUri":1}}`), toolMeta(`{"ui":{"visibility":"app"}}`),
			toolMeta(`{"ui":{"visibility":["user"]}}`), viewUI(`[]`), viewUI(`{"csp":"default-src *"}`),
			viewUI(`{"csp":{"connectDomains":"https://a.example"}}`), viewUI(`{"permissions":["camera"]}`),
			viewUI(`{"permissions":{"camera":true}}`), viewUI(`{"prefersBorder":"yes"}`), viewUI(`{"domain":1}`),
		},
		[]scenario{toolMeta(`{"ui":{"visibility":["app"]}}`), viewUI(`{"prefersBorder":false,"csp":null,"permissions":{"camera":{}}}`)},
	},
	appCSPSource: {
		[]scenario{viewUI(`{"csp":{"connectDomains":["*"]}}`), viewUI(`{"csp":{"resourceDomains":["a; script-src *"]}}`)},
		[]scenario{viewUI(`{"csp":{"resourceDomains":["https://*.a.example"],"frameDomains":[]}}`)},
	},
	appDeprecatedKey: {
		[]scenario{toolMeta(`{"ui/resourceUri":"ui://a"}`), toolMeta(`{"ui/resourceUri":"ui://b","ui":{"resourceUri":"ui://a"}}`)},
		[]scenario{toolMeta(`{"ui/resourceUri":"ui://a","ui":{"resourceUri":"ui://a"}}`)},
	},
	appIgnored: {
		[]scenario{
			toolMeta(`{"ui":{"resourceUri":"ui://a","csp":{}}}`), toolMeta(`{"ui":{"visibility":[]}}`),
			viewUI(`{"csp":{"connect_domains":[]}}`), viewUI(`{"permissions":{"usb":{}}}`), viewContent(viewHTML + `,"_meta":{"csp":{}}`),
			viewResult(`{"_meta":{"ui":{"csp":{}}},"contents":[{"uri":"ui://a",` + viewHTML + `}]}`),
		},
		[]scenario{viewUI(`{"csp":{}}`)},
	},
	skillName: {
		[]scenario{skillNamed("a", "b"), skillNamed("A_b", "A_b")},
		[]scenario{skillNamed("acme/pdf-2", "pdf-2")},
	},
	skillFiles: {
		[]scenario{
			skillWith(fileEntry("ab/x", "", 0)), skillWith(fileEntry("a/%2e%2e/x", "", 0)), skillWith(fileEntry("a/SKILL.md", "", 0)),
			lists("skills/list", skillEntry("a", skillFields)),
		},
		[]scenario{skillWith(fileEntry("a/b/c%20d.md", "", 0))},
	},
	skillDigest: {
		[]scenario{listedAs("other", len(skillText)), listedAs(skillText, 1)},
		[]scenario{
			listedAs(skillText, len(skillText)),
			serves(`{"uri":"skill://a/SKILL.md","frontmatter":{`+skillFields+`},"resources":"dynamic"}`, skillText),
		},
	},
	skillFrontmatter: {
		[]scenario{
			frontmatter("", "Text"), frontmatter("", withYAML("license: MIT")), frontmatter(`,"license":"MIT"`, skillText),
			frontmatter(`,"v":"1.0"`, withYAML("v: 1.0")), frontmatter("", withYAML("v: [")), frontmatter("", "---\n---\n"),
		},
		[]scenario{
			frontmatter("", "\uFEFF"+strings.ReplaceAll(skillText, "\n", "\r\n")),
			frontmatter(`,"m":{"b":[true,null,16],"a":1.1},"on":"2026-01-02"`, withYAML("on: 2026-01-02\nm: {a: 1.10, b: [True, ~, 0x10]}")),
		},
	},
	largeSkill: {
		[]scenario{skillWith(manyFiles(512)...), skillWith(fileEntry("a/b", "", 16<<20+1))},
		[]scenario{skillWith(manyFiles(511)...), skillWith(fileEntry("a/b", "", 16<<20))},
	},
	redirect: {
		[]scenario{overHTTP("ping", 307, "")},
		[]scenario{overHTTP("ping", 200, "")},
	},
	wrongStatus: {
		[]scenario{overHTTP("ping", 400, "No valid session ID provided"), refusedOverHTTP("server/discover", 403)},
		[]scenario{overHTTP("ping", 404, "Session not found"), overHTTP("ping", 400, "Bad JSON"), overHTTP("server/discover", 403, "")},
	},
	malformedMessage: {
		[]scenario{replies("ping", `"result":{},`+failure(1)), replies("ping", `"error":"no"`), says(`{"jsonrpc":"1.0","method":"x"}`), says("[" + logLine + "]")},
		[]scenario{replies("ping", `"result":{}`), played(func(s *script) { s.say(capture.ToServer, `{"jsonrpc":"1.0","method":"x"}`) })},
	},
	unknownID: {
		[]scenario{says(`{"jsonrpc":"2.0","id":1,"result":{}}`), says(`{"jsonrpc":"2.0","id":null,"result":{}}`)},
		[]scenario{says(`{"jsonrpc":"2.0","id":null,` + failure(-32700) + `}`), played(func(s *script) {
			s.say(capture.ToServer, `{"id":7,"method":"ping"}`).say(capture.ToClient, `{"jsonrpc":"2.0","id":7,`+failure(-32600)+`}`)
		})},
	},
	malformedResult: {
		[]scenario{
			replies("initialize", `"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":[]},"serverInfo":{"name":"s","version":"1"}}`),
			replies("initialize", `"result":{"protocolVersion":"2025-11-25","capabilities":{"experimental":[]},"serverInfo":{"name":"s","version":"1"}}`),
			replies("ping", `"result":3`), replies("tools/list", `"result":{"tools":null}`), replies("tools/call", `"result":{"content":[{"type":"text"}]}`),
			replies("prompts/get", `"result":{"messages":[{"role":"system","content":{"type":"text","text":""}}]}`),
			probed("resources/read", `"result":{"contents":[{"uri":"a:b"}]}`),
		},
		[]scenario{replies("tools/call", `"result":{"task":{"taskId":"1"}}`), replies("tools/call", `"result":{"content":[{"type":"resource","resource":{"uri":"a:b","blob":""}}]}`)},
	},
	templateName: {
		[]scenario{lists("resources/templates/list", `{"name":"a","uriTemplate":"a:{user-id}"}`)},
		[]scenario{lists("resources/templates/list", `{"name":"a","uriTemplate":"a:all-users/{user_id}"}`)},
	},
	unpaddedBase64: {
		[]scenario{
			replies("tools/call", `"result":{"content":[{"type":"image","mimeType":"image/png","data":"aGk"}]}`),
			replies("prompts/get", `"result":{"messages":[{"role":"user","content":{"type":"resource","resource":{"uri":"a:b","blob":"aA"}}}]}`),
		},
		[]scenario{replies("resources/read", `"result":{"contents":[{"uri":"a:b","blob":"aGk="},{"uri":"a:b","blob":"aGlp\r\naGlp"}]}`)},
	},
	oauthDeviation: {
		[]scenario{played(func(s *script) {
			s.Record(capture.Record{Kind: capture.KindAuth, Method: "A step", Fault: "An array."})
		})},
		[]scenario{played(func(s *script) { s.Record(capture.Record{Kind: capture.KindAuth, Error: "cancelled"}) })},
	},
	outputMismatch: {
		[]scenario{returns(`{"content":[]}`), returns(`{"content":[],"structuredContent":{}}`)},
		[]scenario{returns(`{"content":[],"isError":true}`), returns(`{"content":[],"structuredContent":{"n":1}}`)},
	},
	unknownAccepted: {[]scenario{probed(noSuchMethod, `"result":{}`)}, []scenario{replies("vendor/method", `"result":{}`)}},
	noReply: {
		[]scenario{probed(noSuchMethod, "silence"), probed("resources/subscribe", "silence")},
		[]scenario{played(func(s *script) {
			asked := s.Observe(capture.ToServer, wire.Packet{Raw: []byte(`{"jsonrpc":"2.0","id":9,"method":"tools/list"}`)})
			s.Abandon(capture.ToServer, asked.Messages[0], capture.OutcomeTimeout, "an impatient client")
		})},
	},
	brokenCapability: {
		[]scenario{
			probed("tools/list", failure(-32603)), probed("resources/read", failure(-32002)), probed("resources/unsubscribe", failure(-32601)),
			probed("ping", failure(-32601)), refusedOverHTTP("resources/list", 500), replies("logging/setLevel", failure(-32601)),
		},
		[]scenario{
			replies("prompts/list", failure(-32601)), replies("tools/list", failure(-32602)), replies("tools/call", failure(-32601)),
			probed("resources/templates/list", failure(-32601)), probed("resources/subscribe", failure(-32002)),
		},
	},
	cursorLoop: {[]scenario{pages(`,"nextCursor":"a"`)}, []scenario{pages(""), pages(`,"nextCursor":""`)}},
	malformedEntry: {
		[]scenario{
			lists("tools/list", `3`), lists("tools/list", `{"name":"a","description":"d"}`), named(""), lists("resources/list", `{"name":"a","uri":"notes.txt"}`),
			lists("resources/templates/list", `{"name":"a","uriTemplate":"a:{b"}`),
			stateless(`{` + cacheable + `,"tools":[` + tool("a", "d", `,"properties":{"p":{"type":"string","x-mcp-header":"a b"}}`) + `]}`),
		},
		[]scenario{lists("resources/list", `{"name":"a","uri":"a:b","extra":1}`), lists("resources/templates/list", `{"name":"a","uriTemplate":"a:{b}"}`)},
	},
	duplicateEntry: {
		[]scenario{lists("tools/list", tool("a", "d", "")+","+tool("a", "d", "")), lists("prompts/list", `{"name":"a","description":"d","arguments":[{"name":"x"},{"name":"x"}]}`)},
		[]scenario{lists("resources/list", `{"name":"a","uri":"a:1"},{"name":"a","uri":"a:2"}`)},
	},
	invalidSchema: {
		[]scenario{takes(`"properties":{"p":{"type":"text"}}`), takes(`"properties":{"p":{"$ref":"#/$defs/none"}}`), lists("tools/list", `{"name":"a","description":"d","inputSchema":{}}`)},
		[]scenario{
			takes(`"$schema":"http://json-schema.org/draft-07/schema#","properties":{"p":{"items":[{}]}}`),
			stateless(`{` + cacheable + `,"tools":[{"name":"a","description":"d","inputSchema":{"type":"object"},"outputSchema":{"type":"array"}}]}`),
		},
	},
	unknownCode:      {[]scenario{probed(noSuchMethod, failure(-32602)), refusedOverHTTP(noSuchMethod, 400)}, []scenario{probed(noSuchMethod, failure(-32601))}},
	incompleteResult: {[]scenario{stateless(`{"resultType":"complete","tools":[]}`)}, []scenario{stateless(`{` + cacheable + `,"tools":[]}`)}},
	refusedName: {
		[]scenario{named("a.b"), named(strings.Repeat("a", 60)), takes(`"properties":{"a[]":{}}`)},
		[]scenario{named("Get_user-2"), takes(`"properties":{"a.b":{}}`)},
	},
	refusedSchema: {
		[]scenario{takes(`"anyOf":[{}]`), takes(`"required":["p"]`), takes(`"properties":{"p":{"anyOf":[{"type":["array","null"]}]}}`)},
		[]scenario{takes(`"properties":{"p":{"anyOf":[{"type":"array","items":{}}],"default":{"type":"array"}}},"required":["p"]`)},
	},
	missingDescription: {[]scenario{described(" "), lists("prompts/list", `{"name":"a"}`)}, []scenario{described("Adds.")}},
	largeDefinition: {
		[]scenario{described(strings.Repeat("a", largeEntry)), played(func(s *script) {
			var tools []string
			for i := range 40 {
				tools = append(tools, tool(fmt.Sprint("t", i), strings.Repeat("a", largeToolList/40), ""))
			}
			s.call("tools/list", `{}`, `"result":{"tools":[`+strings.Join(tools, ",")+`]}`)
		})},
		[]scenario{lists("prompts/list", `{"name":"a","description":"d","icons":[{"src":"data:,`+strings.Repeat("a", largeEntry)+`"}]}`)},
	},
	hiddenCharacters: {
		[]scenario{
			described(`a\u200bb`), described(`a\u200db`), described(`a\u202eb`), described("a\U000E0041"), described(`\u001b[8m`), described("😀\ufe01\ufe02"),
			takes(`"properties":{"p":{"enum":["a\u2060"]}}`), takes(`"$defs":{"a\ufeff":{}}`),
		},
		[]scenario{
			described("👩🏽\u200d💻 ❤\ufe0f\u200d🔥 1\ufe0f\u20e3"), described("می\u200cخواهم क्\u200dष שלום\u200f"), described(`a\r\n\tb`),
			described("🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F"),
		},
	},
	cannotCheck: {
		[]scenario{
			takes(`"properties":{"p":{"pattern":"(?=a)"}}`), takes(`"$schema":"urn:draft:9"`), takes(`"properties":{"p":{"$ref":"other.json"}}`),
			refusedOverHTTP("tools/list", 403), refusedOverHTTP("tools/list", 429),
		},
		[]scenario{takes(`"properties":{"pattern":{"pattern":"^a$"}}`)},
	},
}

func TestEachRuleFiresAndStaysQuiet(t *testing.T) {
	manual := string(mcptest.Must(os.ReadFile("../../docs/check.md")))
	for _, rule := range rules {
		t.Run(rule.id, func(t *testing.T) {
			mcptest.Contains(t, manual, "| `"+rule.id+"` |")
			if len(cases[rule].fires) == 0 || len(cases[rule].quiet) == 0 {
				t.Error("it needs a scenario of each kind")
			}
			for i, scenario := range cases[rule].fires {
				if got := scenario(t); ruleIDs(got) != rule.id || got[0].Evidence == "" || got[0].Record == 0 {
					t.Errorf("scenario %d should fire it alone, with evidence: %+v", i, got)
				}
			}
			for i, scenario := range cases[rule].quiet {
				if got := scenario(t); len(got) > 0 {
					t.Errorf("scenario %d should be quiet: %+v", i, got)
				}
			}
		})
	}
}
